package io.fastload.it.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import redis.clients.jedis.Jedis;

/** One table in Kafka, OpenSearch and Redis, through random loads, merges and rollbacks, and the death of senders and servers. */
@Tag("long")
@Isolated("its servers need the processors, or they pass for dead")
class SinksIT {
    private static final int KEYS = 1500;

    @RegisterExtension
    final User user = new User();

    private final Random random = new Random(Long.getLong("seed", 1));
    private final Map<Integer, Integer> rows = new TreeMap<>();
    private SinkServers servers;
    private String fields = "[n, name]";

    @Test
    void everySinkEndsEqualToDump() throws Exception {
        try (SinkServers started = new SinkServers(user)) {
            servers = started;
            user.setEnvironment("FASTLOAD_TIMEOUT", 8);
            user.useSite(servers.siteFile("unlimited"));
            try (Jedis redis = servers.redis()) {
                redis.set("other", "kept");
            }
            firstLoadAndTwoPercent();
            for (int step = 0; step < Integer.getInteger("steps", 3); step++) {
                user.run(random.nextBoolean() ? merge() : load(random.nextInt(KEYS / 4)))
                        .succeeds();
                if (random.nextInt(3) == 0) {
                    user.run("rollback", "t").succeeds();
                }
            }
            assertEqualToDump();
            halfSentVersionIsRolledBack();
            serversDiePartWay();
            newSchemaAndFullResync();
        }
    }

    private void firstLoadAndTwoPercent() throws IOException {
        IntStream.range(0, KEYS).forEach(id -> rows.put(id, random.nextInt()));
        servers.front.refusals.set(2);
        JsonNode first = user.submit(load(0)[1], "-Dfastload.sink.tasks.from=0");
        assertThat(first.path("sinks").findValuesAsText("written"))
                .as(first.toString())
                .containsExactly("1500", "1500", "1500");
        assertThat(servers.front.refusals).hasValue(0);
        assertThat(servers.search("/t/_mapping").findValue("n").path("type").asText())
                .isEqualTo("integer");
        IntStream.range(0, 27).forEach(id -> rows.put(id, random.nextInt()));
        IntStream.range(27, 30).forEach(rows::remove);

        JsonNode next = user.submit(load(0)[1]);

        assertThat(next.path("sinks"))
                .hasSize(3)
                .allSatisfy(sink -> assertThat(sink.path("written") + " " + sink.path("removed"))
                        .isEqualTo("27 3"));
        assertThat(servers.records("t").stream()
                        .filter(record -> new String(
                                        record.headers()
                                                .lastHeader("fastload-version")
                                                .value(),
                                        UTF_8)
                                .equals(next.path("version").asText())))
                .hasSize(30);
        assertEqualToDump();
    }

    /** The rollback's version is the one that each sink last had whole, so only the record of the target tells that anything must be sent. */
    private void halfSentVersionIsRolledBack() throws IOException {
        Map<String, JsonNode> before = user.dump("t");
        user.useSite(servers.siteFile("100/s"));
        Running submit = user.start(load(KEYS));
        try (Jedis redis = servers.redis()) {
            submit.until(() -> !inRedis(redis).equals(inRedisForm(before)));
            submit.kill();
            assertThat(inRedis(redis)).isNotEqualTo(inRedisForm(user.dump("t")));
        }
        user.useSite(servers.siteFile("unlimited"));
        user.run("rollback", "t").succeeds();
        assertEqualToDump();
    }

    private void serversDiePartWay() throws IOException {
        user.useSite(servers.siteFile("100/s").replace("user: loader", "user: loader, rate: 100/s"));
        int records = servers.records("t").size();
        servers.front.afterBulk = () -> servers.kill("search");
        Running submit = user.start(load(KEYS));
        submit.until(() -> servers.records("t").size() > records);
        servers.kill("changes");
        servers.kill("cache");
        submit.finish()
                .exits(
                        0,
                        "The sink changes of t is behind",
                        "The sink search of t is behind",
                        "The sink cache of t is behind",
                        "sync t");
        servers.front.afterBulk = () -> {};
        user.useSite(servers.siteFile("unlimited"));
        user.run("sync", "t", "cache").exits(5, "is behind");
        assertThat(user.run("status", "--json")
                        .succeeds()
                        .json()
                        .at("/tables/0/sinks")
                        .findValuesAsText("current"))
                .containsExactly("false", "false", "false");
        SinkServers.NAMES.forEach(servers::restart);
        user.run(merge()).succeeds();
        user.run("sync", "t").succeeds();
        assertEqualToDump();
    }

    private void newSchemaAndFullResync() throws IOException {
        String index = servers.search("/_alias/t").fieldNames().next();
        fields = "[n, name, {twice: \"${name}${name}\"}]";
        user.run(load(10)).succeeds();
        assertThat(ImmutableList.copyOf(servers.search("/t-*").fieldNames()))
                .hasSize(1)
                .doesNotContain(index);
        user.run("drop", "t", "--yes").exits(0, "The sink search (t) keeps what it has of t");
        rows.keySet().removeIf(id -> id % 2 == 0);
        user.run(load(0)).succeeds();

        assertThat(user.run("sync", "t", "--full", "--json")
                        .succeeds()
                        .json()
                        .path("sinks")
                        .findValuesAsText("removed"))
                .filteredOn(count -> !count.equals("0"))
                .hasSize(2);

        assertEqualToDump();
        user.write("t.csv", "id,n,name,gone\n" + "7".repeat(600) + ",1,a,0\n");
        user.write("t.yaml", job("merge"));
        user.run("submit", "t.yaml").exits(0, "The sink search of t is behind: it rejected 1 key", "\"t:777");
        user.write("t.yaml", job("replace").replace("twice", "_id"));
        user.run("submit", "t.yaml").exits(2, "keeps the name \"_id\" for itself");
        user.write("t.yaml", job("merge") + "ttl: 1d");
        user.run("submit", "t.yaml").exits(2, "keys with a ttl cannot go to the sink changes");
    }

    private String job(String mode) {
        return "table: t\nmode: " + mode
                + "\nsource: {files: t.csv, columns: \"n int, gone int\"}\nkey: \"${id}\"\nvalue: {hash: " + fields
                + "}\nchecks: {max_shrink: 100%}\n"
                + (mode.equals("merge")
                        ? "delete_when: gone == 1\n"
                        : "sinks: [{changes: {topic: t}}, search, cache]\n");
    }

    private String[] load(int changes) {
        random.ints(changes, 0, KEYS + 200)
                .boxed()
                .toList()
                .forEach(id -> rows.compute(id, (same, old) -> random.nextInt(8) == 0 ? null : random.nextInt()));
        user.write(
                "t.csv",
                rows.entrySet().stream()
                        .map(row -> line(row.getKey(), row.getValue(), 0))
                        .collect(Collectors.joining("", "id,n,name,gone\n", "")));
        user.write("t.yaml", job("replace"));
        return new String[] {"submit", "t.yaml"};
    }

    private String[] merge() {
        user.write(
                "t.csv",
                random.ints(60, 0, KEYS + 200).distinct().boxed().toList().stream()
                        .map(id -> line(id, random.nextInt(), random.nextInt(2)))
                        .collect(Collectors.joining("", "id,n,name,gone\n", "")));
        user.write("t.yaml", job("merge"));
        return new String[] {"submit", "t.yaml"};
    }

    private static String line(int id, int number, int gone) {
        return id + "," + (number % 7 == 0 ? "" : number) + ",\"Zoë \"\"\n" + number + "\"," + gone + "\n";
    }

    private void assertEqualToDump() throws IOException {
        Map<String, JsonNode> dump = user.dump("t");
        Map<String, JsonNode> compacted = new HashMap<>();
        servers.records("t")
                .forEach(record -> compacted.compute(
                        record.key(), (key, old) -> record.value() == null ? null : Result.parse(record.value())));
        assertThat(compacted).as("Kafka").isNotEmpty().isEqualTo(dump);
        Map<String, JsonNode> documents = new HashMap<>();
        servers.search("/t/_search?size=10000")
                .at("/hits/hits")
                .forEach(hit -> documents.put(hit.path("_id").asText(), hit.path("_source")));
        assertThat(inRedisForm(documents)).as("OpenSearch").isEqualTo(inRedisForm(dump));
        try (Jedis redis = servers.redis()) {
            assertThat(inRedis(redis)).as("Redis").isEqualTo(inRedisForm(dump));
            assertThat(redis.get("other")).isEqualTo("kept");
        }
    }

    private static Map<String, Map<String, String>> inRedis(Jedis redis) {
        return Maps.toMap(redis.keys("t:*"), redis::hgetAll);
    }

    private static Map<String, Map<String, String>> inRedisForm(Map<String, JsonNode> hashes) {
        return ImmutableMap.copyOf(Maps.transformValues(
                hashes,
                hash -> hash.properties().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, field -> field.getValue().asText()))));
    }
}
