package io.fastload.mr.source.hive;

import com.google.common.collect.Lists;
import io.fastload.mr.source.internal.lake.LakeCatalog;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.rules.RuleException;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** What there is to pick from in Hive. Each call has a connection of its own. */
public record HiveCatalog(HiveServer server) implements LakeCatalog {
    private static final int MOST_VALUES = 50;

    public List<String> databases() {
        return ask(Metadata::databases);
    }

    public List<String> tables(String database) {
        return ask(metadata -> metadata.tables(database));
    }

    /** The values that each partition column has in the table's last partitions, the last first. */
    public Map<String, List<String>> partitions(String name) {
        try (Warehouse warehouse = new Warehouse(server)) {
            HiveTable table = new HiveTable(warehouse.metadata(), name);
            List<Column> columns = table.description().partitionColumns();
            List<Partition> all = columns.isEmpty() ? List.of() : Lists.reverse(table.partitions());
            Map<String, List<String>> values = new LinkedHashMap<>();
            IntStream.range(0, columns.size())
                    .forEach(i -> values.put(
                            columns.get(i).name(),
                            all.stream()
                                    .map(partition -> partition.values().get(i))
                                    .distinct()
                                    .limit(MOST_VALUES)
                                    .toList()));
            return values;
        }
    }

    /** As {@link #columns(HiveSpec)}, and those of an Iceberg or Delta table are its own. */
    public Schema columns(HiveSpec spec, Configuration configuration) {
        return spec.isQuery() || spec.alwaysExport()
                ? columns(spec)
                : HiveSource.outline(spec.text(), server, configuration).schema();
    }

    /** The columns that a job's rules may use. No row is read. */
    public Schema columns(HiveSpec spec) {
        if (!spec.isQuery()) {
            return HiveSource.outline(spec.text(), server).schema();
        }
        try (HiveSession session = new HiveSession(server)) {
            return session.columnsOf(spec.subquery());
        }
    }

    @Override
    public List<String> databases(Configuration configuration) {
        return databases();
    }

    @Override
    public List<String> tables(String database, Configuration configuration) {
        return tables(database);
    }

    @Override
    public String locate(LakeFormat format, String name, Configuration configuration) {
        try (Warehouse warehouse = new Warehouse(server)) {
            return HiveLake.of(new HiveTable(warehouse.metadata(), name).description())
                    .filter(lake -> lake.format() == format)
                    .orElseThrow(() -> new RuleException(
                            name + " is no " + format.selector() + " table. Read it with source.hive"))
                    .location();
        }
    }

    /** Runs a statement that has no result. */
    public void execute(String sql) {
        try (HiveSession session = new HiveSession(server)) {
            session.execute(sql);
        }
    }

    public List<List<String>> rows(String sql) {
        try (HiveSession session = new HiveSession(server)) {
            return session.rows(sql);
        }
    }

    private List<String> ask(Function<Metadata, List<String>> question) {
        try (Warehouse warehouse = new Warehouse(server)) {
            return question.apply(warehouse.metadata());
        }
    }
}
