package io.fastload.it.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import io.fastload.it.harness.Collecting;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.Select;
import io.fastload.it.harness.User;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import redis.clients.jedis.Jedis;

@Order(1)
@ResourceLock("the shared Hive")
class CollectorIT {
    @RegisterExtension
    static final Hive HIVE = new Hive();

    private static final String KINDS = """
            topic: 5
            name: kinds
            format: json
            fields:
              - {id: i32, tiny: i8, big: u64, single: f32, precise: f64, truth: bool, raw: bytes}
              - {at: timestamp, date: date, price: "decimal(10,2)", select: string}
            """;

    @RegisterExtension
    final User user = new User();

    @Test
    void packetsBecomeAHivePartitionThatAJobLoadsForRedisClients() throws Exception {
        user.useSite(HIVE.siteFile() + "collect: {database: raw, grace: 0, warehouse: \"" + HIVE.folder("collected")
                + "\"}\n");
        user.run("topic", "publish", Collecting.LOGIN.toString()).succeeds();
        user.run("topic", "promote", "login").succeeds();
        user.run(
                        "topic",
                        "publish",
                        user.write("kinds.yaml", KINDS.replace("id: i32", "id: string"))
                                .toString(),
                        "--env",
                        "prod")
                .succeeds();
        Collecting collector = Collecting.start(user);
        await().atMost(Running.PATIENCE).ignoreExceptions().untilAsserted(() -> HIVE.execute("DESCRIBE raw.kinds"));
        user.run("topic", "publish", user.write("kinds.yaml", KINDS).toString(), "--env", "prod", "--force")
                .succeeds();
        String row =
                "\"tiny\": -128, \"big\": 18446744073709551615, \"single\": 1.1, \"precise\": 1e-7, \"truth\": true, \"raw\": \"/w==\","
                        + " \"at\": \"1500-01-01 02:03:04.000000005\", \"date\": \"1500-01-01\", \"price\": -1.5, \"select\": \"北京\"";
        collector.send(
                Collecting.login(-1, 7),
                Collecting.login(0, 8),
                Collecting.frame(5, ("{\"id\": 1, " + row + "}").getBytes(UTF_8)));
        assertThat(user.run("topic", "quarantine").succeeds().out()).contains("empty");
        user.write("kinds.yaml", KINDS + "  - added: {type: int, default: 3}\n");
        assertThat(user.run("topic", "publish", "kinds.yaml", "--env", "prod")
                        .succeeds()
                        .out())
                .contains("revision 3 in prod, on 1 collector");
        collector.send(
                Collecting.frame(5, ("{\"id\": 2, " + row.replaceAll(": [^,]+", ": null") + "}").getBytes(UTF_8)));
        collector.process().stop().succeeds();

        String rules = "\nkey: \"${uin}\"\nvalue: {hash: [ip, flag, id]}\n";
        user.write(
                "files.yaml",
                "table: login\nsource: {files: \"" + HIVE.folder("collected") + "/raw/login_users\", format: orc}"
                        + rules);
        user.write("job.yaml", "table: login\nsource: {hive: raw.login_users}" + rules);
        user.run("submit", "files.yaml").exits(4, "is still being collected");
        user.run("collect", "--retire").succeeds();
        user.submit("job.yaml");
        try (Jedis client = new Jedis(user.startAgent())) {
            assertThat(client.hgetAll("login:18446744073709551615"))
                    .isEqualTo(Map.of("ip", "10.0.0.1", "flag", "1", "id", "7"));
            assertThat(client.dbSize()).isEqualTo(1);
        }

        Map<String, JsonNode> selected = Select.from(HIVE.url(), "raw.kinds");
        user.write("kinds-job.yaml", "table: t\nsource: {hive: raw.kinds}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n");
        user.submit("kinds-job.yaml");
        assertThat(user.dump("t")).isEqualTo(selected);
        selected.values().forEach(each -> ((ObjectNode) each).remove(List.of("dt", "hour")));
        assertThat(selected)
                .isEqualTo(Map.of("t:2", Result.parse("{\"id\": \"2\", \"added\": \"3\"}"), "t:1", Result.parse("""
                {"id": "1", "tiny": "-128", "big": "18446744073709551615", "single": "1.1", "precise": "1.0E-7", "truth": "true", "raw": {"base64": "/w=="},
                 "at": "1500-01-01 02:03:04.000000005", "date": "1500-01-01", "price": "-1.50", "select": "北京"}""")));
    }

    @Test
    void columnsThatComeGoAndMoveKeepTheirValues() throws Exception {
        user.useSite(HIVE.siteFile() + "collect: {database: moved, grace: 0, warehouse: \"" + HIVE.folder("moved")
                + "\"}\n");
        HIVE.execute("CREATE DATABASE moved", "CREATE TABLE moved.taken (x int)");
        Collecting collector = Collecting.start(user);
        List<String> emits = List.of(
                "{table: t, columns: [id, a, b]}, {table: taken}",
                "{table: t, columns: [c, b, id, a]}",
                "{table: t, columns: [id, c]}");
        for (int id = 0; id < emits.size(); id++) {
            user.write(
                    "t.yaml",
                    "topic: 5\nname: t\nformat: json\nfields: [id: int, a: int, b: int, c: int]\nemit: ["
                            + emits.get(id) + "]");
            user.run("topic", "publish", "t.yaml", "--env", "prod", "--force").succeeds();
            collector.send(
                    Collecting.frame(5, ("{\"id\": " + id + ", \"a\": 11, \"b\": 22, \"c\": 33}").getBytes(UTF_8)));
            // This waits until the packet has been parsed.
            user.run("topic", "quarantine").succeeds();
        }
        collector.process().stop().succeeds();
        assertThat(user.run("collect", "--retire").succeeds().err()).contains("moved.taken that no collector made");

        Map<String, JsonNode> selected = Select.from(HIVE.url(), "moved.t");
        user.write("job.yaml", "table: t\nsource: {hive: moved.t}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n");
        user.submit("job.yaml");
        assertThat(user.dump("t")).isEqualTo(selected);
        selected.values().forEach(each -> ((ObjectNode) each).remove(List.of("id", "dt", "hour")));
        assertThat(selected)
                .isEqualTo(Map.of(
                        "t:0", Result.parse("{\"a\": \"11\", \"b\": \"22\"}"),
                        "t:1", Result.parse("{\"a\": \"11\", \"b\": \"22\", \"c\": \"33\"}"),
                        "t:2", Result.parse("{\"c\": \"33\"}")));
    }

    @Test
    void afterKillsEveryAcknowledgedPacketIsInTheTableOnce() throws Exception {
        user.useSite("collect: {flush: 1s, spool: 2MB}\n");
        user.run("topic", "publish", Collecting.LOGIN.toString(), "--env", "prod")
                .succeeds();
        Random random = new Random(1);
        long[] acknowledged = new long[4];
        for (int round = 0; round < acknowledged.length; round++) {
            Collecting collector = Collecting.start(user);
            int id = round;
            try (Socket socket = collector.connect()) {
                Future<Integer> sender = Executors.newSingleThreadExecutor().submit(() -> {
                    OutputStream out = new BufferedOutputStream(socket.getOutputStream());
                    for (int uin = 1; uin <= 150_000; uin++) {
                        out.write(Collecting.login(uin, id));
                    }
                    out.flush();
                    return id;
                });
                DataInputStream numbers = new DataInputStream(socket.getInputStream());
                for (long enough = 20_000 + random.nextInt(100_000); acknowledged[round] < enough; ) {
                    acknowledged[round] = numbers.readLong();
                }
                collector.process().kill();
                sender.cancel(true);
            }
        }
        user.run("collect", "--retire").succeeds();
        user.write(
                "job.yaml",
                "table: t\nsource: {files: home/warehouse/default/login_users, format: orc}\nkey: \"${id}\"\nvalue: {list: \"${uin}\", order_by: uin}\n");
        user.submit("job.yaml");
        Map<String, JsonNode> landed = user.dump("t");
        for (int round = 0; round < acknowledged.length; round++) {
            List<Long> uins = Streams.stream(landed.get("t:" + round))
                    .map(JsonNode::asLong)
                    .toList();
            assertThat(uins.size()).isGreaterThanOrEqualTo((int) acknowledged[round]);
            assertThat(uins.equals(
                            LongStream.rangeClosed(1, uins.size()).boxed().toList()))
                    .as("no gap and no copy in round %s", round)
                    .isTrue();
        }
    }

    @Test
    void aTopicIsTriedOnAPacket() {
        String topic = Collecting.LOGIN.toString();
        assertThat(user.run(
                                "topic",
                                "test",
                                topic,
                                "--explain",
                                "--hex",
                                "0x02,0x00 00 00 4D 0a000001 01 0001 ffffffffffffffff 00000007 03")
                        .succeeds()
                        .out())
                .containsPattern("20 +00 00 00 07 +users\\[0].id +7")
                .endsWith(
                        "{\"table\":\"login_users\",\"row\":{\"ip\":\"10.0.0.1\",\"flag\":1,\"uin\":18446744073709551615,\"id\":7}}\n");
        user.run("topic", "test", topic, "--hex", "020000004d0a000001010003").exits(3, "field count at offset 10");
    }
}
