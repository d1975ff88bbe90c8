package io.fastload.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.it.harness.Result;
import io.fastload.it.harness.Stored;
import io.fastload.it.harness.User;
import io.fastload.sst.Json;
import io.fastload.sst.log.LogEntry;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Run;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.Jedis;

/** Homes that earlier releases wrote. An archive in src/test/stored never changes, and a new format adds one. */
class StoredFormatsIT {
    @RegisterExtension
    final User user = new User();

    static IntStream formats() {
        return IntStream.rangeClosed(1, Manifest.NEWEST_FORMAT);
    }

    static Stream<String> homes() {
        return Stream.concat(formats().mapToObj(format -> "format-" + format), Stream.of(Stored.RELEASE_0_1));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aStoredHomeOpensWholeAndTakesNewLoads(int format) throws IOException {
        unpack(format);
        try (Jedis client = new Jedis(user.startAgent())) {
            assertThat(client.hgetAll("t:1")).isEqualTo(Map.of("name", "Ann", "city", "Rome"));
            assertThat(client.get("s:3")).isEqualTo("Cy");
            assertThat(client.dbSize()).isEqualTo(6);
            user.run("verify", "t").succeeds();
            assertThat(user.run("runs", "t").succeeds().out()).contains("succeeded");

            user.write("t.csv", "id,name,city\n4,Di,Kyiv\n");
            user.write(
                    "t.yaml",
                    "table: t\nmode: merge\nsource: {files: t.csv}\nkey: \"${id}\"\nvalue: {hash: [name, city]}\n");
            assertThat(user.submit("t.yaml").path("table_keys").asInt()).isEqualTo(4);
            assertThat(client.hget("t:2", "city")).isEqualTo("北京");
            user.run("rollback", "t").succeeds();
            user.run("rollback", "t").succeeds();
            assertThat(client.hget("t:1", "city")).isEqualTo("Oslo");
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aStoredNodeFolderServesWithoutItsRepository(int format) throws IOException {
        unpack(format);
        DurableFiles.deleteTree(user.home().resolve("repository"));

        try (Jedis client = new Jedis(user.startAgent())) {
            assertThat(client.hget("t:3", "city")).isEqualTo("Lima");
        }
        user.run("status").exits(5, "empty or missing");
    }

    /** A field that was added after a file was written needs a default, or some command that is seldom run would trip over it. */
    @ParameterizedTest
    @MethodSource("homes")
    void nothingIsNullUnawaresInAStoredRecord(String archive) throws IOException, ReflectiveOperationException {
        Stored.unpack(archive, user);
        Map<String, Class<?>> types = Map.of(
                "/log/",
                LogEntry.class,
                "/runs/",
                Run.class,
                "/manifest.json",
                Manifest.class,
                "/shard.json",
                Class.forName("io.fastload.ingest.disk.ShardMetadata"));
        for (Map.Entry<String, Class<?>> type : types.entrySet()) {
            List<Path> files = user.files(user.home(), ".json").stream()
                    .filter(file -> ("/" + user.home().relativize(file)).contains(type.getKey()))
                    .toList();
            assertThat(files).isNotEmpty();
            for (Path file : files) {
                assertFilled(Json.readStored(Files.readAllBytes(file), type.getValue(), file.toString()));
            }
        }
    }

    private static void assertFilled(@Nullable Object stored) throws ReflectiveOperationException {
        if (stored instanceof Map<?, ?> map) {
            assertFilled(map.values());
        } else if (stored instanceof Collection<?> elements) {
            for (Object element : elements) {
                assertFilled(element);
            }
        } else if (stored instanceof Record) {
            for (RecordComponent field : stored.getClass().getRecordComponents()) {
                Method accessor = field.getAccessor();
                accessor.setAccessible(true);
                if (!field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    assertThat(accessor.invoke(stored)).as("%s", accessor).isNotNull();
                }
                assertFilled(accessor.invoke(stored));
            }
        }
    }

    @Test
    void storedTypedRowsAndDifferencesAreServed() throws IOException {
        unpack(3);
        try (Jedis client = new Jedis(user.startAgent())) {
            assertThat(client.get("s:1"))
                    .isEqualTo(
                            "{\"b\":true,\"i\":-9007199254740993,\"m\":12.50,\"f\":0.1,\"d\":1.9999999999999998E23,\"day\":\"2024-02-29\",\"at\":\"2024-02-29 12:34:56.5\",\"name\":\"A \\\"n\\\"\",\"x\":\"AP8=\",\"z\":0}");
            assertThat(client.get("s:4")).isNull();
        }
        assertThat(user.run("diff", "t", "--json").succeeds().out()).contains("\"changed\":1");
    }

    @Test
    void storedCollectionsAndIndexesAreServed() throws IOException {
        Stored.unpack("shapes-2", user);
        try (Jedis client = new Jedis(user.startAgent())) {
            assertThat(client.get("people.by_name:Ann")).isEqualTo("people:1");
            assertThat(client.smembers("people.by_city:Rome")).containsOnly("people:1", "people:3");
            assertThat(client.lrange("lists:1", 998, -1)).containsExactly("member-999", "member-1000");
            assertThat(client.sismember("sets:1", "member-777")).isTrue();
            assertThat(client.scard("sets:1")).isEqualTo(1000);
            assertThat(client.zscore("zsets:1", "member-500")).isEqualTo(500);
            assertThat(client.zrevrange("zsets:1", 0, 0)).containsExactly("member-1000");
        }
    }

    /**
     * It was killed with the user 2 in its spool, after it had landed the user 1 and quarantined one packet. Its clock was set to 2099, so that
     * the hours which it has to finish do not grow with the calendar.
     */
    @Test
    void aStoredCollectorLandsWhatItHad() throws IOException {
        Stored.unpack("collector-2", user);
        assertThat(user.run("topic", "list").succeeds().out()).contains("login_users");
        assertThat(user.run("collect", "--retire").succeeds().out()).contains("quarantine");
        user.write(
                "t.yaml",
                "table: t\nsource: {files: home/warehouse/default/login_users, format: orc}\nkey: \"${uin}\"\nvalue: {hash: [ip, id]}\n");
        user.submit("t.yaml");
        assertThat(user.dump("t"))
                .isEqualTo(Map.of(
                        "t:1", Result.parse("{\"ip\": \"10.0.0.1\", \"id\": \"7\"}"),
                        "t:2", Result.parse("{\"ip\": \"10.0.0.1\", \"id\": \"8\"}")));
    }

    /** Both other sites took two copies and rolled the second back. A third has reached only the canary, and a range has loaded its first day. */
    @Test
    void aStoredRolloutAndRangeGoOn() throws IOException {
        Stored.unpack("sites-3", user);
        user.setEnvironment("FASTLOAD_CONF", user.home().resolve("site.yaml"));
        String[] getAtEu = {"get", "t:1", "--conf", "home/eu.yaml", "--home", "home/eu"};
        assertThat(user.run(getAtEu).succeeds().out()).isEqualTo("one\n");
        assertThat(user.run("rollout", "t").succeeds().out()).contains("has reached canary, eu");
        assertThat(user.run(getAtEu).succeeds().out()).isEqualTo("two\n");

        user.write("home/2024-02-29.csv", "id,v\n2,second\n");
        assertThat(user.submit("home/r.yaml", "--from", "2024-02-28", "--to", "2024-02-29")
                        .at("/runs/0/table_keys")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aNewerFormatIsRefusedAndLeftAlone() throws IOException {
        unpack(Json.FORMAT);
        Path entry = user.home().resolve("repository/log/000000000002.json");
        Files.writeString(entry, Files.readString(entry).replace("\"format\":" + Json.FORMAT, "\"format\":99"));
        List<Path> files = user.files(user.home(), ".sst");

        user.run("gc").exits(1, "format 99", "Upgrade FastLoad");
        assertThat(user.files(user.home(), ".sst")).isEqualTo(files);
    }

    private void unpack(int format) throws IOException {
        Stored.unpack("format-" + format, user);
    }
}
