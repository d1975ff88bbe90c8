package io.fastload.it.shapes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/** Several tables in the same hashes, on a node and in a Redis sink, which must agree. */
class SharedKeysIT {
    @RegisterExtension
    final User user = new User();

    private Result submit(String table, String rows, String more) {
        user.write(table + ".csv", rows);
        user.write(
                table + ".yaml",
                "table: " + table + "\nprefix: 'p:'\nshare_keys: true\nsource: {files: " + table
                        + ".csv}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\nsinks: cache\n" + more);
        return user.run("submit", table + ".yaml");
    }

    @Test
    void eachTableLoadsAndRollsBackAloneAndClientsSeeOneHash() {
        HostAndPort cache = Servers.redis(user);
        user.useSite("sinks: {cache: {redis: \"redis://" + cache + "\"}}");
        try (Jedis node = new Jedis(user.startAgent());
                Jedis redis = new Jedis(cache)) {
            submit("ratings", "id,rating\n1,4.5\n2,3\n", "").succeeds();
            submit("homes", "id,city,zip\n2,Lima,15\n3,Oslo,1\n", "ttl: 1h").succeeds();
            for (Jedis client : List.of(node, redis)) {
                assertThat(client.hgetAll("p:2")).isEqualTo(Map.of("rating", "3", "city", "Lima", "zip", "15"));
                assertThat(client.hmget("p:1", "city", "rating", "id")).containsExactly(null, "4.5", null);
                assertThat(List.of(client.hlen("p:2"), client.exists("p:1", "p:2", "p:3", "p:4"), client.ttl("p:2")))
                        .containsExactly(3L, 3L, -1L);
                assertThat(scan(client)).containsExactlyInAnyOrder("p:1", "p:2", "p:3");
            }
            assertThat(node.ttl("p:3")).isBetween(3000L, 3600L);
            assertThat(redis.httl("p:2", "rating", "city"))
                    .satisfiesExactly(
                            ttl -> assertThat(ttl).isEqualTo(-1),
                            ttl -> assertThat(ttl).isBetween(3000L, 3600L));
            assertThat(node.dbSize()).as("each table's part counts").isEqualTo(4);
            assertThat(user.run("get", "p:2", "--json").succeeds().json().path("value"))
                    .isEqualTo(Result.parse("{\"city\":\"Lima\",\"zip\":\"15\",\"rating\":\"3\"}"));

            submit("homes", "id,city,rating\n2,Lima,1\n", "")
                    .exits(2, "cannot have the field \"rating\"", "table ratings has it");
            submit("homes", "id,city\n1,Rome\n3,Oslo\n", "checks: {allow_field_changes: true}")
                    .succeeds();
            submit("ratings", "id,rating,zip\n1,1,1\n", "").exits(2, "\"zip\"", "could be served again");
            assertThat(List.of(node, redis))
                    .allSatisfy(
                            client -> assertThat(Stream.of("p:1", "p:2", "p:3").map(client::hgetAll))
                                    .containsExactly(
                                            Map.of("rating", "4.5", "city", "Rome"),
                                            Map.of("rating", "3"),
                                            Map.of("city", "Oslo")));

            user.run("rollback", "homes").succeeds();
            assertThat(List.of(node, redis))
                    .allSatisfy(client -> assertThat(Stream.of("p:1", "p:2").map(client::hgetAll))
                            .containsExactly(
                                    Map.of("rating", "4.5"), Map.of("rating", "3", "city", "Lima", "zip", "15")));

            redis.hset("p:9", Map.of("city", "stray", "online", "kept"));
            user.run("sync", "homes", "--full").succeeds();
            assertThat(Stream.of("p:1", "p:9").map(redis::hgetAll))
                    .containsExactly(Map.of("rating", "4.5"), Map.of("online", "kept"));

            submit("homes", "id,city,zip\n2,Lima,16\n3,Oslo,1\n", "ttl: 20s").succeeds();
            await().atMost(Running.PATIENCE)
                    .untilAsserted(() -> assertThat(List.of(node, redis))
                            .allSatisfy(
                                    client -> assertThat(Stream.of("p:2", "p:3").map(client::hgetAll))
                                            .containsExactly(Map.of("rating", "3"), Map.of())));
            assertThat(scan(node)).containsExactlyInAnyOrder("p:1", "p:2");
        }
    }

    private static List<String> scan(Jedis client) {
        List<String> keys = new ArrayList<>();
        String cursor = ScanParams.SCAN_POINTER_START;
        do {
            ScanResult<String> page = client.scan(cursor, new ScanParams().count(1));
            keys.addAll(page.getResult());
            cursor = page.getCursor();
        } while (!cursor.equals(ScanParams.SCAN_POINTER_START));
        return keys;
    }
}
