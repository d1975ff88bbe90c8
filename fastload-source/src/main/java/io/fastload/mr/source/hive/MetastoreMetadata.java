package io.fastload.mr.source.hive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Asks the metastore, with only the calls that Hive 2.3, 3.1 and 4.0 all have. */
final class MetastoreMetadata implements Metadata {
    /** The size that Hive's own client asks for, so a metastore that limits requests allows it. */
    private static final int PARTITIONS_PER_CALL = 300;

    private static final short ALL = -1;

    private final MetastoreConnection connection;
    private final String defaultDatabase;

    /** The metastore's own spelling of each partition that was listed. */
    private final Map<Partition, String> names = new LinkedHashMap<>();

    MetastoreMetadata(MetastoreConnection connection, String defaultDatabase) {
        this.connection = connection;
        this.defaultDatabase = defaultDatabase;
    }

    @Override
    public List<String> databases() {
        return connection.call(client -> client.get_all_databases());
    }

    @Override
    public List<String> tables(@Nullable String database) {
        return connection.call(client -> client.get_all_tables(requireNonNullElse(database, defaultDatabase)));
    }

    @Override
    public Description describe(TableName name) {
        GetTableRequest request = new GetTableRequest(databaseOf(name), name.table());
        // Without this, the metastore refuses to describe such a table. It is transactional, and so is exported.
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        Table table = connection.call(client -> client.get_table_req(request)).getTable();
        return Description.of(table);
    }

    @Override
    public List<Partition> partitions(TableName table) {
        names.clear();
        connection
                .call(client -> client.get_partition_names(databaseOf(table), table.table(), ALL))
                .forEach(name -> names.put(Partition.named(name), name));
        return List.copyOf(names.keySet());
    }

    @Override
    public List<Description> describe(TableName table, List<Column> keys, List<Partition> partitions) {
        List<Description> descriptions = new ArrayList<>();
        for (List<Partition> batch : Lists.partition(partitions, PARTITIONS_PER_CALL)) {
            List<String> wanted = Lists.transform(batch, partition -> requireNonNull(names.get(partition)));
            Map<List<String>, Description> found = new HashMap<>();
            connection
                    .call(client -> client.get_partitions_by_names(databaseOf(table), table.table(), wanted))
                    .forEach(partition -> found.put(partition.getValues(), Description.of(partition)));
            for (Partition partition : batch) {
                Description description = found.get(partition.values());
                if (description == null) {
                    throw new FastLoadException(
                            Fault.NOT_READY, table + " no longer has the partition " + partition.show(keys));
                }
                descriptions.add(description);
            }
        }
        return descriptions;
    }

    private String databaseOf(TableName name) {
        return requireNonNullElse(name.database(), defaultDatabase);
    }
}
