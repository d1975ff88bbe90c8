package io.fastload.cli.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.mr.merge.Layers;
import io.fastload.sst.TableName;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.read.FileCursor;
import io.fastload.sst.routing.Slots;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a full load stores its difference, and what it says when it does not. */
class DifferenceIT {
    private static final TableName TABLE = new TableName("t");

    @TempDir
    Path root;

    private Home home;

    @BeforeEach
    void open() {
        home = new Home(root.resolve("home"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|ttl: 1d|-Dx=y|ttl gives",
                "ttl: 1d|''|-Dx=y|keys expire",
                "''|''|--rebuild|--rebuild",
                "''|''|-Dfastload.format=2|fastload.format",
                "''|checks: {max_bytes: 3kB}|-Dx=y|max_bytes",
                "''|compression: zstd|-Dx=y|compression",
                "''|prefix: 'u:'|--change-prefix|prefix"
            })
    void aLoadThatCanShareNothingSaysWhy(String before, String settings, String option, String reason)
            throws IOException {
        home.submit(job(100, id -> 1, before));
        JsonNode summary = home.submit(job(100, id -> id == 5 ? 2 : 1, settings), option);

        assertThat(summary.path("whole_because").asText()).contains(reason);
        assertThat(live().format()).isEqualTo(reason.equals("fastload.format") ? 2 : 3);
        assertThat(summary.path("bytes_written")).isEqualTo(summary.path("bytes"));
        assertThat(counts(summary)).isEqualTo(reason.equals("prefix") ? List.of(100, 0, 100) : List.of(0, 1, 0));
    }

    @Test
    void aDayOnWhichEveryRatingBecameZeroIsRefused() throws IOException {
        String check = "checks: {max_changed: 10%}";
        home.submit(job(100, id -> 5, check));
        home.submit(job(100, id -> id < 10 ? 4 : 5, check));

        home.run("submit", job(100, id -> 0, check)).exits(3, "100 keys of 100", "checks.max_changed is 10%");
        home.run("submit", job(100, id -> 0, check + "\nmode: merge")).exits(3, "100 keys of 100");
        assertThat(home.get("t:50")).isEqualTo("{\"rating\":5}");
    }

    @ParameterizedTest
    @CsvSource({"flipped", "missing", "unreadable"})
    void damageToTheLiveVersionMakesTheNextLoadWhole(String damage) throws IOException {
        home.submit(job(100, id -> 1, ""));
        Path file = home.stored(
                "tables/t/" + live().version() + "/" + live().files().get(0).name());
        byte[] bytes = Files.readAllBytes(file);
        bytes[20] ^= 1;
        Files.delete(file);
        if (damage.equals("flipped")) {
            Files.write(file, bytes);
        } else if (damage.equals("unreadable")) {
            Files.createDirectory(file);
        }

        JsonNode summary = home.submit(job(100, id -> id == 5 ? 2 : 1, ""));

        assertThat(summary.path("whole_because").asText()).contains("damaged");
        assertThat(summary.has("changed")).isFalse();
        assertThat(live().bytesWritten()).isEqualTo(live().bytes());
        assertThat(home.get("t:5")).isEqualTo("{\"rating\":2}");
    }

    @Test
    void tasksThatDecideDifferentlyStillGiveOneWholeLoad() throws IOException {
        IntPredicate inFirstTask = id -> Slots.of(("t:" + id).getBytes(StandardCharsets.UTF_8)) < Slots.COUNT / 3;
        home.submit(job(15_000, id -> 1, ""));

        JsonNode summary =
                home.submit(job(14_000, id -> inFirstTask.test(id) ? 2 : 1, ""), "-Dmapreduce.job.reduces=2");

        assertThat(live().runs()).hasSize(1);
        assertThat(live().files())
                .extracting(file -> file.name().substring(0, 4))
                .contains("part", "fold");
        assertThat(counts(summary))
                .containsExactly(
                        0, (int) IntStream.range(0, 14_000).filter(inFirstTask).count(), 1000);
        assertThat(home.run("dump", "t").out().lines())
                .hasSize(14_000)
                .filteredOn(line -> line.contains("\":2}"))
                .hasSize(counts(summary).get(1));
    }

    @Test
    void layersAndBytesStayBoundedNightAfterNight() throws IOException {
        long whole = home.submit(job(2000, id -> id * 7919, "")).path("bytes").asLong();
        List<Integer> runs = new ArrayList<>();
        for (int night = 1; night <= 16; night++) {
            int changed = night;
            home.submit(job(2000, id -> id * (id % 20 < changed ? 104_729 : 7919), ""));
            runs.add(live().runs().size());
            assertThat(live().bytes()).isLessThan(2 * whole);
        }
        assertThat(runs).startsWith(2, 3, 4, 5, 6, 7, 2).contains(1).allMatch(count -> count < Layers.MOST_RUNS);
    }

    @Test
    void heldLoadsEachDifferFromTheLiveVersionAndOutliveIt() throws IOException {
        home.submit(job(100, id -> 1, "keep_versions: 1"));
        home.run("hold", "t").exits(0);
        home.submit(job(100, id -> id == 1 ? 2 : 1, "keep_versions: 1"));
        assertThat(counts(home.submit(job(99, id -> id == 2 ? 2 : 1, "keep_versions: 1"))))
                .containsExactly(0, 1, 1);
        home.run("release", "t").exits(0);
        home.run("switch", "t").exits(0);
        home.run("gc").exits(0);
        DurableFiles.deleteTree(home.folder().resolve("node"));

        assertThat(List.of(home.get("t:1"), home.get("t:2"))).containsExactly("{\"rating\":1}", "{\"rating\":2}");
        home.run("get", "t:99").exits(1);
        try (FileCursor base = new FileCursor(
                home.repository().localPath(TABLE, live().files().get(0)).orElseThrow(), new byte[0])) {
            assertThat(base.next()).isTrue();
            assertThat(base.value()).hasToString("{\"rating\":1}");
        }
    }

    @Test
    void countsFromAVersionThatIsNoLongerLivePassNoCheck() throws IOException {
        home.submit(job(100, id -> 5, ""));
        home.submit(job(100, id -> 0, ""));
        home.run("hold", "t").exits(0);
        String job = job(101, id -> 0, "checks: {max_changed: 10%}");
        assertThat(counts(home.submit(job))).containsExactly(1, 0, 0);
        home.run("rollback", "t").exits(0);

        home.run("submit", job).exits(3, "could not be compared", "--rebuild");
    }

    @Test
    void aBuildForAnotherDateIsCountedWithTheMergesThatThenStay() throws IOException {
        home.submit(job(100, id -> 5, ""), "--date", "2024-03-06");
        home.submit(job(30, id -> 0, "mode: merge"), "--date", "2024-03-07", "--hour", "2");
        String job = job(100, id -> 5, "checks: {max_changed: 10%}");
        home.run("submit", job, "--date", "2024-03-08").exits(3, "30 keys");

        assertThat(counts(home.submit(job, "--date", "2024-03-06"))).containsExactly(0, 0, 0);
    }

    @Test
    void aBuildIsNotReusedForAnotherFormat() throws IOException {
        String job = job(100, id -> 1, "");
        home.submit(job);
        assertThat(home.submit(job, "-Dfastload.format=2").path("reused").asBoolean())
                .isFalse();
        assertThat(live().format()).isEqualTo(2);
    }

    @Test
    void aRollbackKeepsItsRowsOutHoweverTheyAreStored() throws IOException {
        home.submit(job(100, id -> 1, ""));
        home.submit(job(100, id -> id == 5 ? 2 : 1, ""));
        home.run("rollback", "t").exits(0);
        Path job = Path.of(job(100, id -> id == 5 ? 2 : 1, ""));

        assertThat(home.submit(job.toString(), "--rebuild").path("state").asText())
                .isEqualTo("rolled_back");
        Files.writeString(job, Files.readString(job).replace("json: [rating]", "text: '{\"rating\":${rating}}'"));
        assertThat(home.submit(job.toString()).path("state").asText()).isEqualTo("rolled_back");
    }

    private String job(int keys, IntUnaryOperator rating, String settings) throws IOException {
        Files.writeString(
                root.resolve("t.csv"),
                IntStream.range(0, keys)
                        .mapToObj(id -> id + "," + rating.applyAsInt(id))
                        .collect(joining("\n", "id,rating\n", "\n")));
        return Files.writeString(
                        root.resolve("t.yaml"),
                        "table: t\nsource: {files: t.csv, columns: 'rating int'}\nkey: '${id}'\nvalue: {json: [rating]}\n"
                                + settings)
                .toString();
    }

    private Manifest live() {
        return home.repository()
                .manifest(
                        TABLE,
                        home.repository().log().read().require(TABLE).live().orElseThrow());
    }

    private static List<Integer> counts(JsonNode summary) {
        return Stream.of("added", "changed", "removed")
                .map(name -> summary.required(name).asInt())
                .toList();
    }
}
