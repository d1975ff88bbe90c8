package io.fastload.it.sinks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.RedisClusterClient;

/** Every shape in a Redis Cluster, and the fence, which is the same for all sinks. */
class RedisSinkIT {
    @RegisterExtension
    final User user = new User();

    private Running start(String table, String value, String rows, String more) {
        user.write(table + ".csv", "id,v\n" + rows);
        user.write(
                table + ".yaml",
                "table: " + table + "\nsource: {files: " + table + ".csv, columns: \"v int\"}\nkey: \"${id}\"\nvalue: "
                        + value + "\nsinks: [cache]\n" + more);
        return user.start("submit", table + ".yaml");
    }

    private static String rows(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(id -> line.apply(id) + "\n").collect(Collectors.joining());
    }

    @Test
    void everyShapeReachesItsNodeOfAClusterAndExpiriesAreRenewed() {
        List<Integer> buses = List.of(User.freePort(), User.freePort());
        List<HostAndPort> nodes = buses.stream()
                .map(bus -> Servers.redis(
                        user,
                        "--cluster-enabled",
                        "yes",
                        "--cluster-port",
                        bus.toString(),
                        "--cluster-config-file",
                        bus + ".conf"))
                .toList();
        try (Jedis one = new Jedis(nodes.get(0));
                Jedis other = new Jedis(nodes.get(1))) {
            one.clusterAddSlotsRange(0, 8191);
            other.clusterAddSlotsRange(8192, 16_383);
            one.sendCommand(
                    Protocol.Command.CLUSTER,
                    "MEET",
                    "127.0.0.1",
                    String.valueOf(nodes.get(1).getPort()),
                    buses.get(1).toString());
            await().atMost(Running.PATIENCE)
                    .until(() -> Stream.of(one, other)
                            .allMatch(node -> node.clusterInfo().contains("cluster_state:ok")));
        }
        user.useSite("nodes: none\nsinks: {cache: {redis: \"redis://" + nodes.get(0) + "\"}}");
        try (RedisClusterClient cluster = RedisClusterClient.create(nodes.get(0))) {
            start("z", "{zset: \"m${v}\", score: v}", rows(5000, id -> "big," + id) + "small,-1\n", "")
                    .finish()
                    .succeeds();
            assertThat(cluster.zrange("z:big", 0, -1))
                    .isEqualTo(IntStream.range(0, 5000).mapToObj(id -> "m" + id).toList());
            start(
                            "z",
                            "{list: \"${v}\"}",
                            "big,2\nbig,1\nbig,2\n",
                            "checks: {allow_field_changes: true, max_shrink: 100%}")
                    .finish()
                    .succeeds();
            assertThat(cluster.lrange("z:big", 0, -1)).containsExactly("1", "2", "2");
            assertThat(cluster.exists("z:small")).isFalse();

            String indexed = "indexes: {by_v: {key: \"${v}\"}}\nttl: ";
            start("t", "{text: \"${v}\"}", rows(50, id -> id + "," + id / 25), indexed + "1h")
                    .finish()
                    .succeeds();
            start("t", "{text: \"${v}\"}", rows(50, id -> id + "," + id / 25), indexed + "3h")
                    .finish()
                    .succeeds();
            Map<String, JsonNode> dump = user.dump("t");
            assertThat(dump).hasSize(52).allSatisfy((key, value) -> {
                assertThat(cluster.ttl(key)).isBetween(7200L, 10_800L);
                assertThat(value.isArray() ? cluster.smembers(key) : Set.of(cluster.get(key)))
                        .isEqualTo(
                                value.isArray()
                                        ? Streams.stream(value)
                                                .map(JsonNode::asText)
                                                .collect(Collectors.toSet())
                                        : Set.of(value.asText()));
            });
        }
    }

    @Test
    void aSenderThatWasPausedAndReplacedLeavesNothingStale() throws Exception {
        HostAndPort cache = Servers.redis(user);
        String site = "sinks: {cache: {redis: \"redis://" + cache + "\", rate: %s}}";
        user.useSite(site.formatted("40/s"));
        try (Jedis redis = new Jedis(cache)) {
            Running paused = start("t", "{text: \"${v}\"}", rows(400, id -> id + ",1"), "");
            paused.until(() -> redis.dbSize() > 0).signal("STOP");
            user.run("sync", "t").exits(5, "by another process");
            // As a lease on HDFS runs out.
            Files.delete(user.home().resolve("repository/locks/sink.t.cache"));
            user.useSite(site.formatted("unlimited"));
            start("t", "{text: \"${v}\"}", rows(300, id -> id + ",2"), "")
                    .finish()
                    .succeeds();

            paused.signal("CONT");

            assertThat(paused.finish().succeeds().out()).contains("The sink cache of t is up to date");
            assertThat(redis.mget(redis.keys("*").toArray(String[]::new)))
                    .hasSize(300)
                    .containsOnly("2");
        }
    }

    @Test
    void aSinkThatComesBackLosesTheKeysThatWentMeanwhileAndNoOthers() {
        HostAndPort cache = Servers.redis(user);
        String site = "nodes: none\nsinks: {cache: {redis: \"redis://" + cache + "/%d\"}}";
        user.useSite(site.formatted(0));
        try (Jedis redis = new Jedis(cache)) {
            redis.set("session", "kept");
            start("t", "{text: \"${v}\"}", "1,1\n", "prefix: ''").finish().exits(2, "needs a prefix or a suffix");
            start("t", "{text: \"${v}\"}", rows(4, id -> id + ",1"), "")
                    .finish()
                    .succeeds();
            user.write("t.csv", "id,v\n0,1\n1,1\n2,1\n");
            user.write("t.yaml", "{table: t, source: {files: t.csv}, key: '${id}', value: {text: '${v}'}}");
            user.run("submit", "t.yaml").exits(0, "will no longer be sent there");
            start("t", "{text: \"${v}\"}", rows(3, id -> id + ",2"), "")
                    .finish()
                    .succeeds();
            assertThat(redis.keys("*")).containsExactlyInAnyOrder("session", "t:0", "t:1", "t:2");

            user.useSite(site.formatted(6));
            start("t", "{text: \"${v}\"}", rows(2, id -> id + ",2"), "")
                    .finish()
                    .succeeds();
            user.useSite(site.formatted(0));
            user.run("sync", "t").succeeds();

            assertThat(redis.keys("*")).containsExactlyInAnyOrder("session", "t:0", "t:1");
        }
    }
}
