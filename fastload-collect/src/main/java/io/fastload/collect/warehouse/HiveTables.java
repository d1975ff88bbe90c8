package io.fastload.collect.warehouse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.fastload.collect.registry.Hour;
import io.fastload.rules.template.Quoting;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells Hive of tables and partitions. All of it can be done twice, and by two collectors at once. */
public final class HiveTables {
    private static final String OURS = "fastload.collected";
    /** The revision whose types a table was made anew with. */
    private static final String RETYPED = "fastload.retyped";

    private static final int PARTITIONS_AT_ONCE = 100;

    private final Sql sql;
    private final String database;
    private final Map<String, Schema> described = new HashMap<>();

    public HiveTables(Sql sql, String database) {
        this.sql = sql;
        this.database = database;
    }

    /** Creates a table, or adds the columns that it lacks. Returns why the table that Hive has cannot take the files, if it cannot. */
    Optional<String> describe(String table, Schema schema, int retypedAt, String location) {
        if (schema.equals(described.get(table))) {
            return Optional.empty();
        }
        String name = nameOf(table);
        if (sql.query().apply("SHOW DATABASES").stream()
                .noneMatch(row -> row.get(0).equals(database))) {
            sql.statement().accept("CREATE DATABASE IF NOT EXISTS " + Quoting.name(database));
        }
        // Discovery would give Hive the hours that are still open.
        sql.statement()
                .accept("CREATE EXTERNAL TABLE IF NOT EXISTS " + name + declare(schema.columns())
                        + " PARTITIONED BY (`dt` string, `hour` string) STORED AS ORC LOCATION "
                        + Quoting.literal(location) + " TBLPROPERTIES ('" + OURS
                        + "'='true', '" + RETYPED + "'='" + retypedAt + "', 'discover.partitions'='false')");
        Map<String, String> properties = sql.query().apply("SHOW TBLPROPERTIES " + name).stream()
                .collect(toMap(
                        row -> Strings.nullToEmpty(row.get(0)).strip(),
                        row -> Strings.nullToEmpty(row.get(1)).strip(),
                        (first, next) -> first));
        if (!properties.containsKey(OURS)) {
            return Optional.of("Hive has a table " + database + "." + table
                    + " that no collector made. Give the topic's table another name");
        }
        if (requireNonNullElse(Ints.tryParse(properties.getOrDefault(RETYPED, "")), 0) < retypedAt) {
            // It had no rows, and Hive refuses most changes of a type. The files of an external table stay.
            sql.statement().accept("DROP TABLE IF EXISTS " + name);
            return describe(table, schema, retypedAt, location);
        }
        List<String> known = sql.query().apply("DESCRIBE " + name).stream()
                .map(row -> row.get(0).strip() + " "
                        + Strings.nullToEmpty(row.get(1)).strip())
                .takeWhile(column -> !column.startsWith("dt "))
                .toList();
        // Hive finds a file's columns by their places.
        for (int i = 0; i < Math.min(known.size(), schema.size()); i++) {
            String filed = schema.column(i).name() + " " + schema.column(i).type();
            if (!known.get(i).equals(filed)) {
                return Optional.of("in Hive, column " + (i + 1) + " is " + known.get(i) + ", and in the files " + filed
                        + ". Undo the change in Hive, or give the topic's table another name");
            }
        }
        List<Column> lacking = schema.columns().stream().skip(known.size()).toList();
        if (!lacking.isEmpty()) {
            sql.statement().accept("ALTER TABLE " + name + " ADD COLUMNS" + declare(lacking) + " CASCADE");
        }
        described.put(table, schema);
        return Optional.empty();
    }

    void addPartitions(String table, List<Long> hours, String location) {
        // If it fails, the table may have been dropped.
        Schema schema = described.remove(table);
        for (List<Long> some : Lists.partition(hours, PARTITIONS_AT_ONCE)) {
            sql.statement()
                    .accept(some.stream()
                            .map(hour -> " PARTITION (`dt`='" + Hour.date(hour) + "', `hour`='" + Hour.ofDay(hour)
                                    + "') LOCATION " + Quoting.literal(location + "/" + Warehouse.partition(hour)))
                            .collect(joining("", "ALTER TABLE " + nameOf(table) + " ADD IF NOT EXISTS", "")));
        }
        described.put(table, requireNonNull(schema));
    }

    private String nameOf(String table) {
        return Quoting.name(database) + "." + Quoting.name(table);
    }

    private static String declare(List<Column> columns) {
        return columns.stream()
                .map(column -> Quoting.name(column.name()) + " " + column.type())
                .collect(joining(", ", " (", ")"));
    }
}
