package io.fastload.cli.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a load records of its columns, and the checks on that. */
class ProfileIT {
    @TempDir
    Path root;

    private Home home() {
        return new Home(root.resolve("home"));
    }

    private Home.Result submit(String columns, String settings, String rows, String... options) throws IOException {
        Files.writeString(root.resolve("t.csv"), rows);
        Path job = Files.writeString(
                root.resolve("t.yaml"),
                "table: t\nsource: {files: t.csv, columns: \"" + columns + "\"}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n"
                        + settings);
        return home().run(Stream.concat(Stream.of("submit", job.toString()), Stream.of(options))
                .toArray(String[]::new));
    }

    @Test
    void theFiguresOfSeveralTasksAreThoseOfAllTheRows() throws IOException {
        Random random = new Random(1);
        List<Long> numbers = random.longs(20_000).boxed().toList();
        String rows = IntStream.range(0, numbers.size())
                .mapToObj(i -> i + "," + numbers.get(i) + "," + (i % 4 == 0 ? "" : i % 100 + ".25") + ",name" + i % 700
                        + "," + LocalDate.of(2024, 1, 1).plusDays(i % 60) + "," + (i % 5 == 0) + ","
                        + (i == 7 ? "NaN" : i % 3) + "\n")
                .collect(joining("", "id,big,price,name,day,flag,score\n", ""));
        submit(
                        "big bigint, price decimal(30,2), day date, flag boolean, score double",
                        "",
                        rows,
                        "-Dfastload.split.bytes=300k")
                .exits(0);

        Map<String, JsonNode> columns = Maps.uniqueIndex(
                home().run("profile", "t", "--json").json().path("columns"),
                column -> column.path("name").asText());
        assertThat(Maps.transformValues(
                        columns,
                        column -> Stream.of("nulls", "not_finite", "least", "greatest")
                                .map(figure -> column.path(figure).asText())
                                .collect(joining(" "))))
                .containsAllEntriesOf(Map.of(
                        "big",
                        "0 0 " + Collections.min(numbers) + " " + Collections.max(numbers),
                        "price",
                        "5000 0 1.25 99.25",
                        "name",
                        "0 0 name0 name99",
                        "day",
                        "0 0 2024-01-01 2024-02-29",
                        "flag",
                        "0 0 false true",
                        "score",
                        "0 1 0.0 2.0"));
        assertThat(columns.get("big").path("mean").asDouble())
                .isCloseTo(
                        numbers.stream()
                                .mapToDouble(Long::doubleValue)
                                .average()
                                .orElseThrow(),
                        withinPercentage(1e-6));
        assertThat(List.of("price", "flag"))
                .map(name -> columns.get(name).path("mean").asDouble())
                .containsExactly(50.25, 0.2);
        Map.of("id", 20_000, "name", 700, "day", 60, "flag", 2)
                .forEach((name, distinct) -> assertThat(
                                columns.get(name).path("distinct").asInt())
                        .isCloseTo(distinct, withinPercentage(6)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4  | 1;5       | min: 1, max: 5 |
            4  | 0.99;5    | min: 1         | goes down to 0.99
            4  | 1;5.01    | max: 5         | goes up to 5.01
            4  | 3;NaN     | max: 5         | NaN or infinite in 1 row
            4  | 4.8;4.8   | max_drift: 20% |
            4  | 3.1;3.2   | max_drift: 20% | had a mean of 4, and would have 3.15
            -4 | -4.5;-4.5 | max_drift: 20% |
            0  | 0;0       | max_drift: 20% |
            0  | 0;0.001   | max_drift: 900% | had a mean of 0
            4  | ;         | max_drift: 20% | would have no values
            """)
    void aVersionIsRefusedByItsValues(String before, String after, String limits, String reason) throws IOException {
        submit("rating double", "", "id,rating\n1," + before + "\n2," + before + "\n")
                .exits(0);
        Home.Result result = submit(
                "rating double",
                "checks: {columns: {Rating: {" + limits + "}}}",
                "id,rating\n1," + after.replace(";", "\n2,") + "\n");
        result.exits(reason == null ? 0 : 3, Strings.nullToEmpty(reason));
    }

    @Test
    void driftIsFromTheLiveFullLoadAndNotFromAMergeOnIt() throws IOException {
        String checks = "checks: {columns: {rating: {max: 100, max_drift: 20%}}}\n";
        submit("rating int", checks, "id,rating\n1,4\n").exits(0);
        submit("rating int", checks + "mode: merge", "id,rating\n2,90\n").exits(0);
        submit("rating int", checks + "mode: merge", "id,rating\n2,101\n").exits(3, "goes up to 101");
        submit("rating int", checks, "id,rating\n1,90\n2,90\n").exits(3, "had a mean of 4");
        submit("rating int", checks, "id,rating\n1,4\n2,5\n").exits(0);
    }

    @Test
    void whatCannotBeMeantIsSaidBeforeItMisleads() throws IOException {
        String rows = "id,rating\n1,9\n1,10\n";
        submit("id int", "checks: {columns: {rating: {max: 5}}}", rows).exits(2, "is for numbers", "line 5");
        submit("id int", "checks: {columns: {ratnig: {max: 5}}}", rows).exits(2, "rating");
        submit("id int", "duplicates: {keep: highest, by: rating}", rows).exits(0, "9 beats 10");
        String wide = IntStream.range(0, 60)
                .mapToObj(i -> ",a_long_name_of_a_field_" + i)
                .collect(joining());
        submit("id int", "checks: {allow_field_changes: true}", "id" + wide + "\n1" + ",x".repeat(60) + "\n")
                .exits(0);
        assertThat(submit("id int", "mode: merge", "id\n1\n").exits(3).err()).hasSizeLessThan(700);
    }

    @Test
    void floatsThatCancelOutHaveAMeanOfZeroInAnyOrder() throws IOException {
        String check = "checks: {columns: {v: {max_drift: 20%}}}";
        submit("v double", check, "id,v\n1,0.1\n2,0.2\n3,-0.3\n").exits(0);
        submit("v double", check, "id,v\n1,-0.3\n2,0.2\n3,0.1\n").exits(0);
        submit("v double", check, "id,v\n1,-0.3\n2,0.2\n3,0.1001\n").exits(3, "had a mean of 0,");
    }
}
