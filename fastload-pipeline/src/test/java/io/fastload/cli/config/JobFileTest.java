package io.fastload.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import io.fastload.mr.source.csv.Dialect;
import io.fastload.rules.mapping.SortColumn;
import io.fastload.rules.template.Variables;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
    private static final String JOB = """
            table: passenger
            source:
              hive: dw.features
              partition: {dt: "${date}", shop: 007, day: 2024-02-29}
            key: "${id}"
            value:
              hash: [rides, {stars: "${rating}"}]
            duplicates: {keep: highest, by: updated_at}
            checks: {min_rows: 1000, max_bad_rows: 0.5%}
            """;

    @TempDir
    Path folder;

    @Test
    void valuesStayAsTheyWereTyped() throws IOException {
        Job job = read(JOB);

        assertThat(job.hive().partition())
                .isEqualTo(Map.of("dt", List.of("2024-03-01"), "shop", List.of("007"), "day", List.of("2024-02-29")));
        assertThat(job.dated()).isTrue();
        assertThat(job.checks().minRows()).isEqualTo(1000);
        assertThat(job.checks().maxBadRows()).hasToString("0.5%");
        assertThat(job.checks().maxShrink()).hasToString("50%");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\"at desc, id\"", "\"at DESC,id ASC\"", "[at desc, id]", "\"${at} descending, `id` nulls last\""
            })
    void anOrderMayBeSpelledInManyWays(String order) throws IOException {
        assertThat(read("table: t\nsource: {hive: a.b}\nkey: \"${k}\"\nvalue: {list: \"${id}\", order_by: " + order
                                + "}")
                        .rules()
                        .gather()
                        .orderBy())
                .containsExactly(new SortColumn("at", true, false), new SortColumn("id", false, false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    {list: id}                                  |                                   | such as "${id}"
    {list: "${id}", order_by: at dsc}           |                                   | "at dsc" is not one
    {list: "${id}", order_by: at desc, id}      |                                   | unknown setting "id"
    {list: "${id}", limit: 0}                   |                                   | value.limit is from 1
    {list: "${id}", score: at}                  |                                   | is for a zset
    {set: "${id}", order_by: at}                |                                   | A set has no order
    {zset: "${id}"}                             |                                   | needs the setting "score"
    {zset: "${id}", score: at, limit: 5}        |                                   | needs order_by
    {hash: "*", limit: 5}                       |                                   | is for a list, set or zset
    {set: "${id}"}                              | duplicates: {keep: lowest, by: a} | has nothing to decide
    {set: "${id}"}                              | indexes: {a: {key: "${a}"}}       | lead to one row each
    {hash: "*"}                                 | indexes: {a: "${a}"}              | an index takes settings
    {hash: "*"}                                 | indexes: {a b: {key: "${a}"}}     | an index's name has
    {hash: "*"}                                 | indexes: {a: {key: "${a}", prefix: t}} | because the table has t:*
    """)
    void aShapeThatCannotWorkIsRefused(String value, String more, String message) {
        assertThatThrownBy(() -> read("table: t\nsource: {hive: a.b}\nkey: \"${k}\"\nvalue: " + value + "\n"
                        + Strings.nullToEmpty(more)))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"36h", "36H", "36 hours", "1d12h", "1d 12h", "1.5d", "2160m", "129600s"})
    void aTimeMayBeSpelledInManyWays(String ttl) throws IOException {
        assertThat(read(JOB + "ttl: " + ttl).ttl()).isEqualTo(Duration.ofHours(36));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    ttl: 36              | is not a time with its unit
    ttl: 3 months        | is not a time with its unit
    ttl: 0               | ttl is at least 1s
    keep_versions: 0     | keep_versions is from 1
    delete_when: op == 1 | is for a job with mode: merge
    prefix: "${city}:"   | is plain text
    prefix:              | For none, write ""
    prefix: user:        | ends in a colon
    compression: snappy  | unknown compression
    """)
    void aSettingThatCannotWorkIsRefused(String line, String message) {
        assertThatThrownBy(() -> read(JOB + line + "\n"))
                .hasMessageContaining("job.yaml line 10")
                .hasMessageContaining(message);
    }

    static Stream<String> sameJobs() {
        return Stream.of(
                "\uFEFF" + JOB,
                JOB.replace("\n", "\r\n"),
                "---\n# A title\n\n" + JOB.strip(),
                JOB.replace("table:", "Table:").replace("highest", "HIGHEST"),
                JOB.replace("\"${id}\"", "${id}"),
                JOB.replace("1000", "\"1,000\""));
    }

    @ParameterizedTest
    @MethodSource("sameJobs")
    void howItWasSavedMakesNoDifference(String text) throws IOException {
        assertThat(read(text)).usingRecursiveComparison().ignoringFields("file").isEqualTo(read(JOB));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            duplicates:      | duplicate:          | line 8: unknown setting "duplicate". Did you mean "duplicates"?
            highest          | higest              | line 8: unknown keep "higest". Did you mean "highest"?
            key: "${id}"     | table: other        | line 5: "table" is already set on line 1
            "${id}"          | "${id"              | line 5: "${" is not closed
            "${id}"          | “${id}”             | line 5: key is in curly quotes
            "${date}"        | ${date}             | line 4: not valid YAML
            "${date}"        | "${hour}"           | line 4: ${hour} needs --hour
            table: passenger | table: ../passenger | line 1: a table's name
            0.5%             | 0.5                 | line 9: checks.max_bad_rows takes a whole number
            hive: dw         | files: dw           | line 4: source.partition is for tables
            """)
    void aMistakeIsNamedWithItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(JOB.replace(right, wrong)))
                .isInstanceOfSatisfying(
                        FastLoadException.class, e -> assertThat(e.fault()).isEqualTo(Fault.USAGE))
                .hasMessageContaining("job.yaml " + message);
    }

    @Test
    void aSpaceThatIsNoneIsNamed() {
        assertThatThrownBy(() -> read(JOB.replace("table: ", "table:\u00a0"))).hasMessageContaining("no-break space");
    }

    @Test
    void aRelativePathStartsAtTheJobFile() throws IOException {
        Job job = read("table: t\nsource: {files: \"in/${date|format:yyyyMMdd}/*.csv\"}\nkey: a\nvalue: {text: b}");

        assertThat(job.files().location()).isEqualTo("file:" + folder + "/in/20240301/*.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    quote: None      | none |    |
    quote: "'"       | '    |    |
    escape: \\\\     |      | \\ |
    escape: "\\\\"   |      | \\ |
    escape: none     |      |    |
    null_text: NULL  |      |    | NULL
    null_text: \\N   |      |    | \\N
    null_text: ""    |      |    | ~~
    """)
    void aDialectIsReadAsItWasTyped(
            String line, @Nullable String quote, @Nullable String escape, @Nullable String nullText)
            throws IOException {
        assertThat(read(withFiles(line)).files().dialect()).isEqualTo(new Dialect(quote, escape, nullText));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    quote: ""     | takes none, or one character
    quote: double | takes none, or one character
    quote: ","    | may be the delimiter
    null_text:    | needs a value
    types: yes    | The choices are: string, infer
    """)
    void aDialectThatCannotWorkIsRefused(String line, String message) {
        assertThatThrownBy(() -> read(withFiles(line)))
                .hasMessageContaining("job.yaml line 4")
                .hasMessageContaining(message);
    }

    private static String withFiles(String line) {
        return "table: t\nsource:\n  files: a.csv\n  " + line + "\nkey: a\nvalue: {text: b}";
    }

    @Test
    void aFilePastTheLimitsIsRefused() {
        assertThatThrownBy(() -> read("table: " + "[".repeat(100_000))).hasMessageContaining("nest at most 32");
        assertThatThrownBy(() -> read(JOB + "#".repeat(1 << 20))).hasMessageContaining("1 MiB");
    }

    private Job read(String text) throws IOException {
        return JobFile.read(
                Files.writeString(folder.resolve("job.yaml"), text), new Variables(LocalDate.of(2024, 3, 1), Map.of()));
    }
}
