package io.fastload.it.shapes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.it.console.Api;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.storage.DurableFiles;
import io.fastload.sst.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Loads into real Kvrocks servers, through their agents. */
@Tag("long")
class KvrocksIT {
    @RegisterExtension
    final User user = new User();

    private final int port = User.freePort();

    @Test
    void everyShapeIsReadWrittenOnlineCompactedAndReadAgainAfterARestart() {
        Running server = Servers.kvrocks(user, port);
        startAgents(port);
        assertThat(user.run("doctor", "--job").succeeds().out()).contains("Kvrocks 2.14", "built a version");
        List<String> many = IntStream.range(0, 3000).mapToObj(String::valueOf).toList();
        try (Jedis client = client(port)) {
            client.mset("s:online", "stays", "s:a", "old", "s:gone", "x");
            client.hset("default:b", "online", "goes");
            load("s", "value: {text: '${v}'}\nttl: 1h\ndelete_when: w == 'D'", "a,é,\nb,2,\ngone,,D\n");
            // Keys of several lengths, whose fields Kvrocks sorts in another order than the keys. The table has a
            // column family's name.
            load("default", "value: {hash: [w, v]}\nsuffix: ''", "b,1,x\naa,2,y\n,3,z\nccc,4,w\n");
            String members = many.stream()
                            .map(member -> "many," + member + "," + Strings.padStart(member, 4, '0') + "\n")
                            .collect(joining())
                    + "few,b,1\nfew,a,2\nfew,b,3\n";
            load("l", "value: {list: '${v}', order_by: w}", members);
            load("e", "value: {set: '${v}'}\nttl: 2h", members);

            client.hset("default:aa", "extra", "1");
            client.rpush("l:many", "last");
            client.lpush("l:few", "first");
            client.srem("e:many", "7");
            compact(client);
        }
        server.stop();
        Servers.kvrocks(user, port);
        try (Jedis client = client(port)) {
            assertThat(client.mget("s:online", "s:a", "s:b", "s:gone")).containsExactly("stays", "é", "2", null);
            assertThat(client.ttl("s:a")).isBetween(3000L, 3600L);
            assertThat(client.ttl("e:few")).isBetween(6600L, 7200L);
            assertThat(client.ttl("l:few")).isEqualTo(-1);
            assertThat(client.hgetAll("default:b")).isEqualTo(Map.of("v", "1", "w", "x"));
            assertThat(client.hgetAll("default:aa")).isEqualTo(Map.of("v", "2", "w", "y", "extra", "1"));
            assertThat(client.hlen("default:")).isEqualTo(2);
            assertThat(client.lrange("l:few", 0, -1)).containsExactly("first", "b", "a", "b");
            assertThat(client.lrange("l:many", 0, -2)).isEqualTo(many);
            assertThat(client.lindex("l:many", 3000)).isEqualTo("last");
            assertThat(client.smembers("e:many")).hasSize(2999).doesNotContain("7");
            assertThat(client.scard("e:few")).isEqualTo(2);

            assertThat(user.submit("default.yaml").path("reused").asBoolean()).isTrue();
            assertThat(client.hlen("default:aa"))
                    .as("a rerun loads nothing twice")
                    .isEqualTo(3);
            user.submit("default.yaml", "--rebuild");
            assertThat(client.hgetAll("default:aa")).isEqualTo(Map.of("v", "2", "w", "y"));
        }
        assertThat(user.run("get", "l:few").succeeds().out()).isEqualTo("first\nb\na\nb\n");
        assertThat(user.dump("s")).containsOnlyKeys("s:online", "s:a", "s:b");
        assertThat(user.dump("l").get("l:many")).hasSize(3001);
        user.run("verify", "default").succeeds();
    }

    @Test
    void theConsoleLoadsIntoItAndTellsADeadAgentFromADeadServer() throws IOException {
        Running server = Servers.kvrocks(user, port);
        Running agent = startAgents(port).get(0);
        user.useSite(Files.readString(user.folder().resolve("site.yaml")) + "console: {folders: [.]}");
        write("s", "value: {text: '${v}'}", "a,1,\n");
        Api api = new Api(user);
        api.save(
                "s",
                0,
                Files.readString(user.folder().resolve("s.yaml")).replace("s.csv", "\"" + user.folder() + "/s.csv\""));
        api.end(api.start(Map.of("job", "s")), "succeeded");
        api.health("s", "ok");
        assertThat(api.get("/tables/s/key?key=s:a").path("value").asText()).isEqualTo("1");
        assertThat(api.get("/tables/s").path("previous").isNull()).isTrue();

        server.kill();
        assertThat(api.health("s", "unreadable")).contains("Kvrocks does not answer on node n0");
        agent.kill();
        assertThat(api.health("s", "degraded")).contains("The agent of node n0 is down");
    }

    @Test
    void hashesAreWholeAtEveryMomentWhileTheServerCompactsAndTakesWrites()
            throws InterruptedException, ExecutionException {
        Servers.kvrocks(user, port, "--rocksdb.level0_file_num_compaction_trigger", "1");
        startAgents(port);
        int keys = 20_000;
        AtomicBoolean loading = new AtomicBoolean(true);
        ExecutorService others = Executors.newFixedThreadPool(2);
        try (Jedis client = client(port)) {
            Future<?> compactor = others.submit(() -> {
                try (Jedis own = client(port)) {
                    while (loading.get()) {
                        compact(own);
                    }
                }
            });
            Future<Long> traffic = others.submit(() -> {
                try (Jedis own = client(port)) {
                    Random random = new Random(1);
                    long writes = 0;
                    for (boolean seen = false; loading.get(); writes++) {
                        own.hset("online", "field" + writes, "x".repeat(200));
                        Map<String, String> hash = own.hgetAll("h:" + random.nextInt(keys));
                        seen |= !hash.isEmpty();
                        assertThat(hash).hasSize(seen ? 2 : 0);
                        assertThat(hash.get("v")).isEqualTo(hash.get("w"));
                    }
                    return writes;
                }
            });
            for (int round = 0; round < 4; round++) {
                String value = "," + round + "," + round + "\n";
                load(
                        "h",
                        "value: {hash: [v, w]}",
                        IntStream.range(0, keys).mapToObj(key -> key + value).collect(joining()));
            }
            loading.set(false);
            compactor.get();
            long writes = traffic.get();
            compact(client);
            assertThat(client.hkeys("online")).hasSize((int) writes).isNotEmpty();
            assertThat(user.dump("h").values()).hasSize(keys).containsOnly(Result.parse("{\"v\":\"3\",\"w\":\"3\"}"));
        } finally {
            loading.set(false);
            others.shutdown();
        }
    }

    @Test
    void eachServerGetsItsSlotsAndOnlyFromVerifiedFiles() throws IOException {
        int second = User.freePort();
        Servers.kvrocks(user, port);
        Running other = Servers.kvrocks(user, second);
        startAgents(port, second);
        // The tags put a key in slot 3300 or 15495.
        write("h", "value: {hash: [v]}", "{b},1,\n{a},2,\n");
        user.submit("h.yaml", "--no-switch");
        try (Jedis low = client(port)) {
            assertThat(low.exists("h:{b}")).isFalse();
            other.stop();
            user.run("switch", "h").exits(5, "no answer from Kvrocks");
            assertThat(low.exists("h:{b}")).isFalse();
            Servers.kvrocks(user, second);
            user.run("switch", "h").succeeds();
            assertThat(low.keys("*")).containsOnly("h:{b}");
            try (Jedis high = client(second)) {
                assertThat(high.keys("*")).containsOnly("h:{a}");
            }

            write("h", "value: {hash: [v]}", "{b},3,\n");
            String version =
                    user.submit("h.yaml", "--no-switch").path("version").asText();
            Path file = user.files(user.home().resolve("repository/tables/h/" + version), ".sst")
                    .get(0);
            byte[] bytes = Files.readAllBytes(file);
            bytes[20] ^= 1;
            Files.write(file, bytes);
            user.run("switch", "h").exits(3, "corrupt");
            assertThat(low.hget("h:{b}", "v")).isEqualTo("1");
        }
    }

    @Test
    void anAgentFinishesALoadThatWasCommittedWhileItWasAway() throws IOException {
        Servers.kvrocks(user, port);
        Running agent = startAgents(port).get(0);
        write("h", "value: {hash: [v]}", "a,1,\n");
        VersionId version = new VersionId(
                user.submit("h.yaml", "--no-switch").path("version").asText());
        agent.kill();
        new Repository(new LocalStorage(user.home().resolve("repository")))
                .log()
                .commit(state -> List.of(new Change.Switch(
                        new TableName("h"), version, state.routing().number())));
        try (Jedis client = client(port)) {
            agent = user.start("agent").until(() -> "1".equals(client.hget("h:a", "v")));
            user.run("switch", "h", version.name()).succeeds();
            client.hset("h:a", "v", "online");

            agent.kill();
            DurableFiles.deleteTree(user.folder().resolve("node-0"));
            user.start("agent").untilOutputHas("is listening");
            user.run("submit", "h.yaml").exits(2, "not loaded a second time");
            assertThat(client.hget("h:a", "v")).isEqualTo("online");
        }
    }

    @Test
    void whatKvrocksCannotDoSafelyIsRefusedBeforeAnythingIsBuilt() throws IOException {
        Running server = Servers.kvrocks(user, port, "--cluster-enabled", "yes");
        startAgents(port);
        write("t", "value: {text: '${v}'}", "a,1,\n");
        assertUnfit("cluster mode");
        server.stop();
        DurableFiles.deleteTree(user.folder().resolve("kvrocks-" + port));

        Servers.kvrocks(user, port);
        int replicaPort = User.freePort();
        Running replica = Servers.kvrocks(user, replicaPort);
        try (Jedis client = client(port);
                Jedis follower = client(replicaPort)) {
            follower.replicaof("127.0.0.1", port);
            replica.until(() -> client.info("replication").contains("connected_slaves:1"));
            assertUnfit("has replicas");
            follower.replicaofNoOne();
            await().until(() -> client.set("poke", "").equals("OK")
                    && client.info("replication").contains("connected_slaves:0"));
            client.replicaof("127.0.0.1", replicaPort);
            assertUnfit("is a replica");
            client.replicaofNoOne();

            user.write("replace.yaml", "table: t\nsource: {files: t.csv}\nkey: '${k}'\nvalue: {text: '${v}'}\n");
            user.run("submit", "replace.yaml").exits(2, "Write mode: merge");
            write("z", "value: {zset: '${v}', score: '${v}'}", "a,1,\n");
            user.run("submit", "z.yaml").exits(2, "no sorted sets");
            write("s", "value: {text: '${v}'}\nchecks: {max_shrink: 50%}", "a,1,\n");
            user.run("submit", "s.yaml").exits(2, "checks.max_shrink cannot be checked");
            assertThat(user.files(user.home(), ".sst")).isEmpty();

            String first = user.submit("t.yaml", "--date", "2024-02-28")
                    .path("version")
                    .asText();
            write("t", "value: {text: '${v}'}", "a,2,\n");
            user.submit("t.yaml", "--date", "2024-02-29");
            user.run("submit", "t.yaml", "--date", "2024-02-27").exits(3, "--allow-older");
            user.run("rollback", "t").exits(2, "cannot go back");
            user.run("switch", "t", first, "--force").exits(2, "cannot go back");
            client.configSet("rocksdb.level0_stop_writes_trigger", "20");
            write(
                    "t",
                    "value: {text: '${v}'}",
                    IntStream.range(0, 100_000).mapToObj(key -> key + ",x,\n").collect(joining()));
            user.run("submit", "t.yaml", "-D", "fastload.file.bytes=1").exits(2, "could stop online writes");
            assertThat(client.get("t:a")).isEqualTo("2");
        }
        user.useSite("");
        user.run("status").exits(2, "repository of its own");
    }

    @Test
    void anotherServerOrAWrongPasswordIsNamed() {
        int redis = Servers.redis(user).getPort();
        Servers.kvrocks(user, port, "--requirepass", "secret");
        startAgents(port, redis);
        assertThat(user.run("doctor").exits(2).out()).contains("is not Kvrocks", "redis.password_file");
    }

    private void assertUnfit(String reason) throws IOException {
        user.run("submit", "t.yaml").exits(2, reason);
        assertThat(user.run("doctor").exits(2).out()).contains(reason);
        assertThat(user.files(user.home(), ".sst")).isEmpty();
    }

    @CanIgnoreReturnValue
    private List<Running> startAgents(int... ports) {
        List<String> slots = ports.length == 1 ? List.of("0-16383") : List.of("0-8191", "8192-16383");
        user.useSite(IntStream.range(0, ports.length)
                .mapToObj(i -> String.format(
                        Locale.ROOT,
                        "  - {id: n%d, address: '127.0.0.1:%d', admin: '127.0.0.1:%d', dir: node-%d, slots: %s}%n",
                        i,
                        ports[i],
                        User.freePort(),
                        i,
                        slots.get(i)))
                .collect(joining("", "store: kvrocks\nnodes:\n", "")));
        List<Running> agents = IntStream.range(0, ports.length)
                .mapToObj(i -> user.start("agent", "--node", "n" + i))
                .toList();
        agents.forEach(agent -> agent.untilOutputHas("is listening"));
        return agents;
    }

    private void write(String table, String rules, String rows) {
        user.write(table + ".csv", "k,v,w\n" + rows);
        user.write(
                table + ".yaml",
                "table: " + table + "\nmode: merge\nsource: {files: " + table + ".csv}\nkey: '${k}'\n" + rules);
    }

    private void load(String table, String rules, String rows) {
        write(table, rules, rows);
        user.submit(table + ".yaml");
    }

    private static Jedis client(int port) {
        return new Jedis("127.0.0.1", port, 60_000);
    }

    private static void compact(Jedis client) {
        client.sendCommand(() -> "COMPACT".getBytes(UTF_8));
        await().atMost(Running.PATIENCE)
                .pollInterval(Duration.ofMillis(1))
                .until(() -> client.info("rocksdb").contains("is_compacting:no"));
    }
}
