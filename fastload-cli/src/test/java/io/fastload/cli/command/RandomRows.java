package io.fastload.cli.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import io.fastload.sst.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A source of some dozen keys, which writes its jobs and says what they must give. A key's row follows from one number. */
final class RandomRows {
    enum Shape {
        HASH,
        JSON,
        TEXT,
        LIST,
        INDEXED
    }

    private static final int MEMBERS_OF_PAGES = 700;

    private final Shape shape;
    private final Path folder;
    private final SplittableRandom random;
    private final SortedMap<Integer, Integer> rows = new TreeMap<>();
    private int loads;
    private boolean wide;

    RandomRows(Shape shape, Path folder, SplittableRandom random) {
        this.shape = shape;
        this.folder = folder;
        this.random = random;
        IntStream.range(0, 60).forEach(id -> rows.put(id, random.nextInt(1000)));
    }

    /** Changes a few rows, and now and then most of them or the fields. Returns the table. */
    Map<Integer, Integer> nextNight() {
        wide ^= random.nextInt(12) == 0;
        changes(random.nextInt(8) == 0 ? 100 : 2).forEach((id, number) -> rows.compute(id, (same, old) -> number));
        // So that no night has the rows of one that was rolled back.
        rows.put(0, 1000 + ++loads);
        return rows;
    }

    /** Null deletes a key. */
    Map<Integer, Integer> changes(int count) {
        Map<Integer, Integer> changes = new TreeMap<>(Map.of(0, 1000 + ++loads));
        random.ints(count, 1, 70).forEach(id -> changes.put(id, random.nextInt(4) == 0 ? null : random.nextInt(6)));
        return changes;
    }

    /** Returns the job's file. The integer's type varies, which changes the schema and not what is printed. */
    String write(Map<Integer, Integer> table, boolean merge, boolean dated) throws IOException {
        Files.writeString(
                folder.resolve("t.csv"),
                table.entrySet().stream()
                        .flatMap(row -> row.getValue() == null
                                ? Stream.of(row.getKey() + ",0,,x,true")
                                : members(row.getValue())
                                        .mapToObj(n -> row.getKey() + "," + n + "," + (n % 3 == 0 ? "" : n / 8.0) + ",w"
                                                + n % 5 + ",false"))
                        .collect(joining("\n", "id,n,share,word,gone\n", "\n")));
        String fields = wide ? "[n, share, word]" : "[n, share]";
        return Files.writeString(
                        folder.resolve("t.yaml"),
                        "table: t\nkey: '${id}'\nchecks: {allow_field_changes: true, max_shrink: 100%}\n"
                                + "source: {files: t.csv, columns: 'id int, n "
                                + (random.nextBoolean() ? "int" : "decimal(30,0)") + ", share double, gone boolean'"
                                // A date in the future is refused unless the source uses it.
                                + (dated ? ", where: \"word != '${date}'\"}\n" : "}\n")
                                + (merge ? "mode: merge\ndelete_when: gone\n" : "")
                                + switch (shape) {
                                    case HASH -> "value: {hash: " + fields + "}";
                                    case JSON -> "value: {json: " + fields + "}";
                                    case TEXT -> "value: {text: '${n} ${word}'}";
                                    case LIST -> "value: {list: '${n}', order_by: n}";
                                    case INDEXED ->
                                        "value: {hash: " + fields + "}\nindexes: {by_n: {key: '${n}', prefix: 'n:'}}";
                                })
                .toString();
    }

    /** As dump prints them. */
    Map<String, JsonNode> values(Map<Integer, Integer> table) {
        Map<String, JsonNode> values = new HashMap<>();
        table.forEach((id, number) -> values.put("t:" + id, number == null ? null : Json.tree(value(number))));
        if (shape == Shape.INDEXED) {
            Multimaps.invertFrom(Multimaps.forMap(table), HashMultimap.<Integer, Integer>create())
                    .asMap()
                    .forEach((n, ids) -> values.put(
                            "n:" + n,
                            Json.tree(ids.stream().map(id -> "t:" + id).sorted().toList())));
        }
        return values;
    }

    private Object value(int n) {
        String share = n % 3 == 0 ? null : String.valueOf(n / 8.0);
        Map<String, String> hash = new LinkedHashMap<>(Map.of("n", String.valueOf(n)));
        hash.compute("share", (name, none) -> share);
        hash.compute("word", (name, none) -> wide ? "w" + n % 5 : null);
        return switch (shape) {
            case HASH, INDEXED -> hash;
            case JSON -> "{\"n\":" + n + ",\"share\":" + share + (wide ? ",\"word\":\"w" + n % 5 + "\"}" : "}");
            case TEXT -> n + " w" + n % 5;
            case LIST -> members(n).mapToObj(String::valueOf).toList();
        };
    }

    private IntStream members(int number) {
        return shape != Shape.LIST
                ? IntStream.of(number)
                : IntStream.range(0, number % 2 == 0 && number < 1000 ? MEMBERS_OF_PAGES : 3)
                        .map(i -> 100_000 + number + i);
    }
}
