package io.fastload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.fastload.it.harness.Jobs;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands on the embedded default, with no agent. */
class CommandsIT {
    @RegisterExtension
    final User user = new User();

    @Test
    void theExampleLoadsAndItsSummaryEndsInALineThatReadsAKey() {
        Result submit = user.run(
                        "submit",
                        User.CHECKOUT.resolve("conf/example/passenger.yaml").toString(),
                        "--home",
                        "other home")
                .succeeds();

        assertThat(submit.out())
                .containsPattern(
                        "rows +5\n +keys +5\n +changes +5 added, 0 changed, 0 removed\n +duplicates +0\n +bad rows +0\n"
                                + " +bytes .*\n +written .*\n +seconds +plan");
        assertThat(submit.err()).contains("map", "ingest").doesNotContain("\r", "\033");
        assertThat(user.shell(Iterables.getLast(submit.out().lines().toList()))
                        .succeeds()
                        .out())
                .contains("rides_30d\t");
        assertThat(user.run("get", "passenger:1004", "--home", "other home").out())
                .isEqualTo("city\tSão Paulo\nrides_30d\t18\nrating\t5.0\nlast_ride\t2024-02-29\n");
        user.run("get", "passenger:9", "--home", "other home").exits(1, "not found");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "init",
                "preview",
                "submit",
                "get",
                "dump",
                "status",
                "versions",
                "runs",
                "switch",
                "rollback",
                "verify",
                "drop",
                "doctor",
                "agent"
            })
    void helpHasAnExample(String command) {
        assertThat(user.run(command, "--help").succeeds().out())
                .contains("Example:\n  fastload " + command, "--home", "--conf", "--json");
    }

    @Test
    void aWrongNameGetsTheNearestValidOne() {
        Jobs.load(user, "a");
        user.write("wrong.yaml", "table: t\nsource: {files: t.csv}\nkey: \"${idd}\"\nvalue: {hash: [v]}\n");

        user.run("sumbit").exits(2, "\"submit\"");
        user.run("submit", Jobs.FILE, "--no-swich").exits(2, "\"--no-switch\"");
        user.run("versions", "tt").exits(2, "\"t\"");
        JsonNode failure = user.run("submit", "wrong.yaml", "--json")
                .exits(2, "wrong.yaml line 3", "\"id\"")
                .json();
        assertThat(failure.path("exit_code").asInt()).isEqualTo(2);
    }

    @Test
    void previewShowsWhatASubmitLoadsAndChangesNothing() {
        Jobs.write(user, 3, "a");

        JsonNode rows = user.run("preview", Jobs.FILE, "-n", "2", "--json")
                .succeeds()
                .json()
                .path("rows");

        assertThat(rows.findValuesAsText("value")).containsExactly("a-0", "a-1");
        assertThat(rows.get(0).path("slot").asInt())
                .isEqualTo(redis.clients.jedis.util.JedisClusterCRC16.getSlot("t:0"));
        assertThat(user.home()).doesNotExist();
    }

    @Test
    void threeVersionsAreKeptForSwitchAndRollback() throws IOException {
        Jobs.load(user, "a");
        String second = Jobs.load(user, "b");
        String third = Jobs.load(user, "c");
        String fourth = Jobs.load(user, "d", "--no-switch");
        assertThat(Jobs.served(user)).isEqualTo("c");

        user.run("switch", "t").succeeds();
        assertThat(Jobs.served(user)).isEqualTo("d");
        assertThat(user.run("versions", "t", "--json").json().findValuesAsText("version"))
                .containsExactly(fourth, third, second);
        assertThat(user.files(user.home().resolve("repository"), ".sst")).hasSize(3);

        user.run("rollback", "t").succeeds();
        user.run("rollback", "t").succeeds();
        user.run("rollback", "t").exits(1, "no earlier version");
        assertThat(Files.readSymbolicLink(user.home().resolve("node/t/current")))
                .hasToString(second);
        assertThat(user.run("status", "--json")
                        .json()
                        .at("/tables/0/nodes/local")
                        .asText())
                .isEqualTo(second);

        user.run("switch", "t", fourth).succeeds();
        Jobs.assertWhole(user, 10, "d");
    }

    @Test
    void refusedDataLeavesTheOldVersionServing() throws IOException {
        Jobs.load(user, "a");

        user.write("t.csv", "id,v\n1,x\n1,y\n");
        user.run("submit", Jobs.FILE).exits(3, "duplicate keys", "t:1");
        user.write("t.csv", "id,v\n1,x\n2,x\n3,x\n4,x\n5,x\nsix,x\n");
        user.run("submit", Jobs.FILE).exits(3, "t.csv line 7", "\"six\"", "max_bad_rows");
        Jobs.write(user, 4, "b");
        user.run("submit", Jobs.FILE).exits(3, "shrink from 10 keys to 4");
        user.run("switch", "t").exits(3, "--force");
        Files.delete(user.folder().resolve("t.csv"));
        user.run("submit", Jobs.FILE).exits(4, "t.csv");

        Jobs.assertWhole(user, 10, "a");
        assertThat(user.run("runs", "t", "--json").json().findValuesAsText("exit_code"))
                .containsExactly("4", "3", "3", "3", "0");
    }

    @Test
    void verifyFindsADamagedFileAndDropRemovesEverything() throws IOException {
        Jobs.load(user, "a");
        user.run("verify", "t").succeeds();
        user.run("doctor").succeeds();

        damage(user.files(user.home().resolve("node"), ".sst").get(0));
        assertThat(user.run("verify", "t").exits(3).out()).contains("corrupt");

        user.run("drop", "t").exits(2, "--yes");
        user.run("drop", "t", "--yes").succeeds();
        assertThat(user.files(user.home(), ".sst")).isEmpty();
        user.run("get", "t:0").exits(1);
    }

    @Test
    void initWritesAJobThatRuns() {
        user.write("Price List.csv", "Item ID;Price: net;#\n007;1,50;x\n");

        user.run("init", "Price List.csv", "--output", "job.yaml").succeeds();
        user.submit("job.yaml");

        assertThat(user.dump("Price_List"))
                .isEqualTo(Map.of(
                        "Price_List:007", Result.parse("{\"item id\":\"007\",\"price: net\":\"1,50\",\"#\":\"x\"}")));
        user.run("init", "Price List.csv", "--output", "job.yaml").exits(2, "exists");
    }

    @Test
    void rocksDbsOwnToolAcceptsEveryFile() throws IOException {
        assumeTrue(
                System.getenv("CI") != null || user.shell("command -v sst_dump").exitCode() == 0,
                "sst_dump is not installed");
        Jobs.write(user, 50_000, "a");
        JsonNode summary = user.submit(Jobs.FILE, "-Dmapreduce.job.reduces=3", "-Dfastload.file.bytes=100k");

        List<Path> files = user.files(user.home().resolve("repository"), ".sst");
        assertThat(files).hasSize(summary.path("files").asInt()).hasSizeGreaterThan(3);
        for (Path file : files) {
            assertThat(sstDump("verify", file)).contains("The file is ok");
            assertThat(sstDump("check", file))
                    .contains("SST file compression algo: LZ4", "filter policy name: bloomfilter");
        }
        damage(files.get(0));
        assertThat(sstDump("verify", files.get(0))).doesNotContain("The file is ok");
    }

    /** Without --verify_checksum, some versions accept a damaged file. */
    private String sstDump(String command, Path file) {
        return user.shell("sst_dump --verify_checksum --command=" + command
                        + (command.equals("check") ? " --show_properties" : "") + " --file="
                        + user.folder().relativize(file))
                .out();
    }

    private static void damage(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[10] ^= 1;
        Files.write(file, bytes);
    }
}
