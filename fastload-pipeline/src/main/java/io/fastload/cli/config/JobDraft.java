package io.fastload.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.csv.CsvFormat;
import io.fastload.mr.source.files.FilesDraft;
import io.fastload.mr.source.files.FilesSpec;
import io.fastload.mr.source.internal.lake.LakeSpec;
import io.fastload.mr.source.jsonl.JsonLinesFormat;
import io.fastload.rules.Spelling;
import io.fastload.rules.template.Quoting;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Kind;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A job file to start from. It runs as it is if its guess at the key is right. */
public final class JobDraft {
    private JobDraft() {}

    public static String forHive(String name, Input input) {
        return forHive(name, input, Map.of());
    }

    /** @param partitions the last values of each partition column */
    public static String forHive(String name, Input input, Map<String, List<String>> partitions) {
        return forTable("hive", name, input, partitions);
    }

    /** For an Iceberg or Delta table. */
    public static String forLake(LakeSpec spec, Input input) {
        return forTable(spec.format().selector(), spec.table(), input, Map.of());
    }

    private static String forTable(String selector, String name, Input input, Map<String, List<String>> partitions) {
        List<String> source = new ArrayList<>(List.of(selector + ": " + quote(name)));
        if (!input.partitionColumns().isEmpty()) {
            source.add(
                    "# A value such as \"${date}\", a list of values, or latest. Partition columns left out here are read whole.");
            Optional<Column> dated = input.partitionColumns().stream()
                    .filter(column -> isDate(column, partitions.getOrDefault(column.name(), List.of())))
                    .findFirst();
            source.add(dated.map(column -> "partition: {" + quote(column.name()) + ": latest}")
                    .orElse("# partition: {"
                            + quote(input.partitionColumns().get(0).name()) + ": VALUE}"));
        }
        return draft(name.replaceFirst("(/metadata/[^/]*\\.json|/+)$", "").replaceFirst(".*[./]", ""), source, input);
    }

    public static String forFiles(String location, String encoding, Input input) {
        return forFiles(new FilesSpec(location, null, null, null, null, encoding, Map.of()), input);
    }

    public static String forFiles(FilesSpec files, Input input) {
        String location = files.location();
        List<String> source = new ArrayList<>(List.of("files: " + quote(location)));
        BiConsumer<String, @Nullable String> setting = (name, value) -> {
            if (value != null) {
                source.add(name + ": "
                        + (value.contains("\\") && !value.contains("'") ? "'" + value + "'" : quote(value)));
            }
        };
        setting.accept(
                "format",
                files.format() == null ? null : Ascii.toLowerCase(files.format().name()));
        setting.accept("encoding", Charset.forName(files.encoding()).equals(UTF_8) ? null : files.encoding());
        if (files.header() != null) {
            source.add("# A guess: the first line looks like a row. Give the columns their names below.");
            source.add("header: " + files.header());
        } else if (input.files().stream().anyMatch(file -> file.format() instanceof CsvFormat)) {
            source.add(
                    "# A guess: the first line names the columns. If it is a row, add header: false, and name them in columns.");
        }
        setting.accept("delimiter", files.delimiter());
        setting.accept("quote", files.dialect().quote());
        setting.accept("escape", files.dialect().escape());
        if (files.dialect().nullText() != null) {
            source.add("# A guess: this is NULL in every column, wherever it is not in quotes.");
            source.add("null_text: '" + files.dialect().nullText() + "'");
        }
        setting.accept("types", files.types() == FilesSpec.Types.INFER ? "infer" : null);
        if (files.columns() != null) {
            source.add("columns: "
                    + quote(files.columns().columns().stream()
                            .map(JobDraft::declaration)
                            .collect(joining(", "))));
        } else if (input.files().stream().anyMatch(file -> file.format() instanceof CsvFormat)) {
            source.add("# A column is a string, exactly as typed, unless it is given a type here or by types: infer.");
            source.add("# columns: \"id bigint, price decimal(10,2), day date\"");
        }
        return draft(location.substring(location.lastIndexOf('/') + 1).replaceFirst("\\..*", ""), source, input);
    }

    /** Of any other column, the latest value is only a part of the table. With no values, its type or its name tells. */
    private static boolean isDate(Column column, List<String> values) {
        return values.isEmpty()
                ? column.type().kind() == Kind.DATE || column.name().matches("(?i)dt|ds|day|.*date")
                : values.stream().anyMatch(value -> value.matches("(19|20)\\d\\d([-/]?)(0[1-9]|1[0-2])\\2[0-3]\\d.*"));
    }

    private static String declaration(Column column) {
        return (column.name().matches("\\w+") ? column.name() : Quoting.name(column.name())) + " " + column.type();
    }

    private static String draft(String name, List<String> source, Input input) {
        List<Column> usable = input.schema().columns().stream()
                .filter(column -> column.type().kind() != Kind.UNSUPPORTED)
                .toList();
        Column key = usable.stream()
                .filter(column -> CharMatcher.anyOf("|}").matchesNoneOf(column.name()))
                .min(comparingInt(JobDraft::unlikelinessAsKey))
                .orElseThrow(() -> new FastLoadException(
                        Fault.DATA,
                        input.description() + " has no column that could be a key"
                                + (input.files().stream().anyMatch(file -> file.format() instanceof JsonLinesFormat)
                                        ? ". JSON Lines has one whole object on each line, and no array around them"
                                        : "")));
        String table = Ascii.truncate(name.replaceAll("\\W+", "_").replaceAll("^_|_$", ""), 64, "");
        table = table.isEmpty() ? "data" : table;
        List<String> lines = new ArrayList<>(List.of(
                "# Clients read this table's keys as " + table + ":<key>.", "table: " + quote(table), "", "source:"));
        source.forEach(line -> lines.add("  " + line));
        lines.addAll(List.of(
                "  # where: \"status == 'active'\"",
                "",
                "# A guess: make sure that it is unique. Columns can be joined and filtered, as in \"${city}:${id|pad:10}\".",
                "key: " + quote("${" + key.name() + "}"),
                "",
                "# Read a hash with HGETALL. For one JSON string, read with GET, write json in place of hash.",
                "value:",
                "  hash:"));
        for (Column column : input.schema().columns()) {
            lines.add((usable.contains(column) ? "    - " : "    # FastLoad cannot print ") + quote(column.name())
                    + "  # " + Spelling.printable(column.type().name()));
        }
        lines.addAll(List.of(
                "",
                "# Rows with one key and different values fail the load, unless a column picks the winner.",
                "# duplicates: {keep: highest, by: updated_at}",
                "",
                "# A load that fails one of these leaves the old version serving.",
                "checks: {min_rows: 1, max_bad_rows: 0, max_shrink: 50%}",
                ""));
        return String.join("\n", lines);
    }

    private static int unlikelinessAsKey(Column column) {
        if (column.type().kind().isNested()) {
            return 4;
        }
        if (FilesDraft.isId(column)) {
            return column.hasName("id") ? 0 : 1;
        }
        return column.type().kind().isFloatingPoint() ? 3 : 2;
    }

    /** A JSON string is also a YAML string. */
    private static String quote(String text) {
        return text.matches("[a-zA-Z_][\\w.]*") ? text : new String(Json.write(text), UTF_8);
    }
}
