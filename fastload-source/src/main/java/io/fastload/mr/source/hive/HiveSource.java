package io.fastload.mr.source.hive;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.Detour;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.FileFormat;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.PartitionValues;
import io.fastload.mr.source.Source;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.internal.Snapshot;
import io.fastload.mr.source.internal.lake.LakeSource;
import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.mr.source.internal.partition.PartitionChoice;
import io.fastload.mr.source.orc.OrcFormat;
import io.fastload.rules.RuleException;
import io.fastload.rules.mapping.Rules;
import io.fastload.rules.template.Quoting;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Schema;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Parallel;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A Hive table or query. A table's own files are read where that gives what SELECT would; otherwise Hive exports the rows. */
public final class HiveSource implements Source {
    private static final int GLIMPSED_ROWS = 10_000;
    private static final int GLIMPSED_PARTITIONS = 20;
    private static final int MOST_VIEW_PARTITIONS = 100_000;
    private static final int LISTING_THREADS = 16;

    /**
     * The rows to export: a table or subquery, and conditions on it.
     *
     * @param partitioning whether a column's values may be those of a partition
     */
    private record Relation(String description, String sql, List<String> conditions, Predicate<Column> partitioning) {
        /** Nothing says where the columns of a view or a query come from. */
        static Relation derived(String description, String sql, List<String> conditions) {
            return new Relation(
                    description, sql, conditions, column -> column.type().equals(ColumnType.STRING));
        }

        /**
         * The driver calls the type of a bare NULL a string, and ORC cannot hold it uncast. Times travel as text,
         * because ORC moves the last second of 1969 into 1970, and each Hive has its own calendar. So does a varchar,
         * which Hive 2 would cut to its length in bytes.
         */
        String select(Column column) {
            String name = Quoting.name(column.name());
            String value = travelsAsText(column) ? "CAST(" + name + " AS string)" : name;
            return column.type().kind().isString() && partitioning.test(column)
                    ? "NULLIF(" + value + ", CAST(" + Quoting.literal(PartitionValues.NULL) + " AS " + column.type()
                            + "))"
                    : value;
        }
    }

    private final HiveSpec spec;
    private final HiveServer server;
    private final Configuration configuration;
    private final Export export;
    private Supplier<List<FileStatus>> listing = List::of;

    /** Null unless the latest plan is that of an Iceberg or Delta table. */
    private @Nullable LakeSource lake;

    /** @param stagingName the folder, under the server's staging folder, that this source may use */
    public HiveSource(HiveSpec spec, HiveServer server, String stagingName, Configuration configuration) {
        this.spec = spec;
        this.server = server;
        this.configuration = configuration;
        this.export = new Export(server, stagingName, configuration);
    }

    /** Connects, and has Hive export one row to the staging folder. */
    public static void probe(HiveServer server, Configuration configuration) {
        check(server, configuration);
    }

    /** As {@link #probe}, and says what the site's Hive can be used for. */
    @CanIgnoreReturnValue
    public static String check(HiveServer server, Configuration configuration) {
        return HiveProbe.run(server, configuration);
    }

    /** A table's columns, without a look at its rows. */
    public static Input outline(String name, HiveServer server) {
        try (Warehouse warehouse = new Warehouse(server)) {
            return outline(new HiveTable(warehouse.metadata(), name), server, warehouse);
        }
    }

    /** As {@link #outline(String, HiveServer)}, and those of an Iceberg or Delta table are its own. */
    public static Input outline(String name, HiveServer server, Configuration configuration) {
        try (Warehouse warehouse = new Warehouse(server)) {
            HiveTable table = new HiveTable(warehouse.metadata(), name);
            try {
                return HiveLake.of(table.description())
                        .map(found ->
                                found.source(name, Map.of(), configuration).outline())
                        .orElseGet(() -> outline(table, server, warehouse));
            } catch (DetourException e) {
                return outline(table, server, warehouse);
            }
        }
    }

    private static Input outline(HiveTable table, HiveServer server, Warehouse warehouse) {
        Schema partitioning = new Schema(table.description().partitionColumns());
        Schema selected = server.url() == null
                ? table.description().columns()
                : warehouse.session().columnsOf(table.quoted());
        List<Column> stored = selected.columns().stream()
                .filter(column -> partitioning.indexOf(column.name()) < 0)
                .map(column -> table.description().columns().find(column.name()).orElse(column))
                .toList();
        return new Input(table.toString(), null, new Schema(stored), partitioning.columns(), List.of());
    }

    @Override
    public Input plan(Demand demand) {
        try (Warehouse warehouse = new Warehouse(server)) {
            if (spec.isQuery()) {
                return exported(
                        Relation.derived("a query", spec.subquery(), List.of()), "it is a query", demand, warehouse);
            }
            HiveTable table = new HiveTable(warehouse.metadata(), spec.text());
            Optional<HiveLake> found = HiveLake.of(table.description());
            lake = found.filter(any -> !spec.alwaysExport() && !demand.detours().containsKey(Detour.EXPORT))
                    .map(own -> own.source(table.toString(), spec.partition(), configuration))
                    .orElse(null);
            if (lake != null) {
                return lake.plan(demand);
            }
            if (found.isPresent()) {
                return byValues(
                        table, demand.detours().getOrDefault(Detour.EXPORT, "source.read says so"), demand, warehouse);
            }
            return table.description().isView()
                    ? byValues(table, "it is a view", demand, warehouse)
                    : table(table, demand, warehouse);
        } catch (FastLoadException e) {
            throw e.fault() == Fault.USAGE ? RuleException.at(spec.setting(), e.problem()) : e;
        }
    }

    private Input table(HiveTable table, Demand demand, Warehouse warehouse) {
        List<Column> keys = table.description().partitionColumns();
        PartitionChoice choice = new PartitionChoice(table.toString(), keys, spec.partition());
        String reason = spec.alwaysExport()
                ? "source.read says so"
                : table.whyStorageIsUnknown().orElse(demand.detours().get(Detour.EXPORT));
        List<Integer> used = List.of();
        if (reason == null) {
            DirectFormats.requirePlain(table.description());
            // Before the partitions, so that a wrong rule is not hidden behind a wait for one.
            Schema stored = table.description().columns();
            used = Arrays.stream(new Rules(demand.rules(), stored.with(keys)).columns())
                    .filter(column -> column < stored.size())
                    .boxed()
                    .toList();
        }
        boolean whole = keys.isEmpty() || (reason != null && spec.partition().isEmpty());
        List<Partition> all = whole ? List.of() : table.partitions();
        List<Partition> chosen = spec.partition().isEmpty() ? all : choice.from(all);
        String description = table
                + (whole
                        ? ""
                        : chosen.size() == 1 ? " " + chosen.get(0).show(keys) : ", " + chosen.size() + " partitions");
        if (reason != null) {
            return exported(
                    new Relation(
                            description,
                            table.quoted(),
                            choice.conditions(chosen),
                            column -> new Schema(keys).indexOf(column.name()) >= 0),
                    reason,
                    demand,
                    warehouse);
        }
        List<Partition> parts = keys.isEmpty()
                ? List.of(new Partition(List.of()))
                : chosen.subList(0, demand.glimpse() ? Math.min(chosen.size(), GLIMPSED_PARTITIONS) : chosen.size());
        parts.forEach(part -> part.requirePlain(keys));
        List<Description> descriptions = keys.isEmpty() ? List.of(table.description()) : table.describe(parts);
        List<FileFormat> formats = descriptions.stream()
                .map(new DirectFormats(table.description(), used, warehouse.readerSettings())::of)
                .toList();
        List<List<FileStatus>> listings = listEach(descriptions, table);
        listing = () ->
                listEach(descriptions, table).stream().flatMap(List::stream).toList();
        List<InputFile> files = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            List<@Nullable String> values = parts.get(i).printed(keys);
            for (FileStatus file : listings.get(i)) {
                files.add(InputFile.of(file, formats.get(i), values));
            }
        }
        return new Input(description, null, table.description().columns(), keys, files);
    }

    /** The metastore has no partitions of a view, or of an Iceberg or Delta table, so the values that its columns have stand in for them. */
    private Input byValues(HiveTable view, String reason, Demand demand, Warehouse warehouse) {
        HiveSession session = warehouse.sessionToExport(reason);
        List<String> conditions = List.of();
        if (!spec.partition().isEmpty()) {
            List<Column> keys = new PartitionChoice(
                            view.toString(), session.columnsOf(view.quoted()).columns(), spec.partition())
                    .columns();
            PartitionChoice choice = new PartitionChoice(view.toString(), keys, spec.partition());
            List<List<String>> values = session.rows(keys.stream()
                            .map(key -> "coalesce(CAST(" + Quoting.name(key.name()) + " AS string), "
                                    + Quoting.literal(PartitionValues.NULL) + ")")
                            .collect(joining(", ", "SELECT DISTINCT ", " FROM "))
                    + view.quoted() + where(choice.namedConditions()) + " LIMIT " + (MOST_VIEW_PARTITIONS + 1));
            if (values.size() > MOST_VIEW_PARTITIONS) {
                throw RuleException.at(
                        "source.partition",
                        "these columns of " + view + " have over " + MOST_VIEW_PARTITIONS
                                + " values. Use source.query");
            }
            conditions = choice.conditions(
                    choice.from(values.stream().map(Partition::new).toList()));
        }
        return exported(Relation.derived(view.toString(), view.quoted(), conditions), reason, demand, warehouse);
    }

    private Input exported(Relation relation, String reason, Demand demand, Warehouse warehouse) {
        HiveSession session = warehouse.sessionToExport(reason);
        Schema all = session.columnsOf(relation.sql());
        List<Column> used = Arrays.stream(new Rules(demand.rules(), all).columns())
                .mapToObj(all::column)
                .toList();
        String list = used.isEmpty() ? "1" : used.stream().map(relation::select).collect(joining(", "));
        List<FileStatus> files = export.of(
                list,
                relation.sql(),
                where(relation.conditions()) + (demand.glimpse() ? " LIMIT " + GLIMPSED_ROWS : ""),
                session);
        listing = () -> files;
        Schema written = files.isEmpty()
                ? new Schema(List.of())
                : OrcFormat.schemaOf(files.get(0).getPath().toString(), configuration);
        List<Column> columns = IntStream.range(0, used.size())
                .mapToObj(i -> i < written.size() && !travelsAsText(used.get(i))
                        ? new Column(used.get(i).name(), written.column(i).type())
                        : used.get(i))
                .toList();
        FileFormat format = new OrcFormat(Conversion.AS_DECLARED, true);
        return new Input(
                relation.description(),
                reason,
                new Schema(columns),
                List.of(),
                files.stream()
                        .map(file -> InputFile.of(file, format, List.of()))
                        .toList());
    }

    @Override
    public List<FileStatus> list() {
        return listing.get();
    }

    @Override
    public Snapshot snapshot(Input input) {
        return lake == null ? Source.super.snapshot(input) : lake.snapshot(input);
    }

    private List<List<FileStatus>> listEach(List<Description> parts, HiveTable table) {
        return Parallel.map(parts, LISTING_THREADS, part -> listFolder(part.location(), table));
    }

    private List<FileStatus> listFolder(String location, HiveTable table) {
        try {
            FileSystem fileSystem = new Path(location).getFileSystem(configuration);
            return SourceFiles.under(fileSystem.getFileStatus(new Path(location)), fileSystem);
        } catch (FileNotFoundException e) {
            throw new FastLoadException(
                    Fault.NOT_READY,
                    "Hive has " + table + " at " + SourceFiles.show(location)
                            + ", and there is no such folder. If only Hive can see it, set source.read to export",
                    e);
        } catch (IOException e) {
            throw SourceFiles.failure(location, e);
        }
    }

    private static boolean travelsAsText(Column column) {
        return column.type().kind().isString() || column.type().kind().isTime();
    }

    private static String where(List<String> conditions) {
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    @Override
    public void close() {
        export.close();
    }
}
