package io.fastload.it.lake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpServer;
import io.fastload.it.console.Api;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.S3;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClusterClient;

/** Tables that Spark wrote to S3 and changed, against Spark's own SELECT, and the whole way with no Hadoop daemon. */
@Tag("long")
class LakeIT {
    private static final String ICEBERG = "iceberg: s3a://lake/iceberg/dw/t";
    private static final String DELTA = "delta: \"s3a://lake/delta t\"";

    @RegisterExtension
    final User user = new User();

    @RegisterExtension
    static final Hive HIVE = new Hive();

    private S3 s3;
    private Spark spark;

    @Test
    void tablesEqualSparksSelectAndAreServedWithNoHadoopDaemon() throws IOException, SQLException {
        s3 = S3.start(user);
        spark = Spark.of(user, "spark");
        spark.sql(Files.readString(User.CHECKOUT.resolve("fastload-it/src/test/resources/lake/tables.sql")), s3);
        assertThat(lines("kinds.txt"))
                .as("position deletes and deletion vectors")
                .containsExactly("PARQUET", "PUFFIN");
        user.useSite(s3.siteSection());

        iceberg();
        delta();
        restCatalog();
        metastore();
        theWholeWay();
    }

    private void iceberg() throws IOException {
        JsonNode whole = load(ICEBERG, selected("iceberg.txt", row -> true), "-Dfastload.split.bytes=3000");
        assertThat(user.submit("t.yaml").path("reused").asBoolean()).isTrue();
        JsonNode part = load(
                ICEBERG + ", where: \"not (ts < '2024-03-01' or city != 'a/b=c%')\"",
                selected(
                        "iceberg.txt",
                        row -> row.path("ts").asText().compareTo("2024-03-01") >= 0
                                && row.path("city").asText().equals("a/b=c%")));
        assertThat(inputsOf(part)).isEqualTo(1).isLessThan(inputsOf(whole));
        load(
                ICEBERG + ", partition: {ts_day: latest, city: [null, São Paulo]}",
                selected(
                        "iceberg.txt",
                        row -> row.path("ts").asText().startsWith("2024-03-01")
                                && !row.path("city").asText().startsWith("a/")));
        write(ICEBERG + ", partition: {city: Oslo}");
        user.run("submit", "t.yaml").exits(4, "has no partition city=Oslo");
    }

    private void delta() throws IOException {
        JsonNode whole = load(DELTA, selected("delta.txt", row -> true));
        JsonNode part = load(
                DELTA + ", partition: {town: \"a/b=c%\"}, where: price > 5000",
                selected(
                        "delta.txt",
                        row -> row.path("town").asText().startsWith("a/")
                                && row.path("price").asDouble() > 5000));
        assertThat(inputsOf(part)).isEqualTo(1).isLessThan(inputsOf(whole));
        load(DELTA + ", snapshot: 0", selected("iceberg-first.txt", row -> true));

        user.run("init", "s3a://lake/plain", "--output", "plain.yaml").succeeds();
        assertThat(user.submit("plain.yaml").path("keys").asInt()).isEqualTo(2000);
        try (FileSystem files = FileSystem.get(URI.create("s3a://lake"), s3.hadoop());
                OutputStream commit =
                        files.create(new org.apache.hadoop.fs.Path("/plain/_delta_log/00000000000000000001.json"))) {
            commit.write(
                    "{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"hologram\"],\"writerFeatures\":[\"hologram\"]}}"
                            .getBytes(UTF_8));
        }
        user.run("submit", "plain.yaml").exits(3, "hologram");
    }

    /** The catalog answers with a metadata file of Spark's, from before the deletes. */
    private void restCatalog() throws IOException {
        String location = "s3a://lake/iceberg/dw/t/metadata/v2.metadata.json";
        String metadata;
        try (FileSystem files = FileSystem.get(URI.create("s3a://lake"), s3.hadoop());
                InputStream in = files.open(new org.apache.hadoop.fs.Path(location))) {
            metadata = new String(in.readAllBytes(), UTF_8);
        }
        Map<String, String> answers = Map.of(
                "/v1/config",
                "{\"defaults\":{},\"overrides\":{}}",
                "/v1/namespaces",
                "{\"namespaces\":[[\"dw\"]]}",
                "/v1/namespaces/dw/tables",
                "{\"identifiers\":[{\"namespace\":[\"dw\"],\"name\":\"t\"}]}",
                "/v1/namespaces/dw/tables/t",
                "{\"metadata-location\":\"" + location + "\",\"metadata\":" + metadata + "}");
        HttpServer catalog = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        catalog.createContext("/", exchange -> {
            try (exchange) {
                String answer = answers.get(exchange.getRequestURI().getPath());
                exchange.sendResponseHeaders(
                        !"Bearer open-up".equals(exchange.getRequestHeaders().getFirst("Authorization"))
                                ? 401
                                : answer == null ? 404 : 200,
                        0);
                exchange.getResponseBody().write(requireNonNullElse(answer, "").getBytes(UTF_8));
            }
        });
        catalog.start();
        try {
            user.write("catalog.token", "open-up\n");
            user.useSite(s3.siteSection() + "catalogs: {lake: {rest: \"http://127.0.0.1:"
                    + catalog.getAddress().getPort() + "\", token_file: catalog.token}}");
            load("iceberg: lake.dw.t", selected("iceberg-first.txt", row -> true));
            user.run("init", "lake.dw.nosuch").exits(2, "has no table \"dw.nosuch\"");
            Api api = new Api(user);
            assertThat(api.get("/catalogs/lake").path("databases"))
                    .map(JsonNode::asText)
                    .containsExactly("dw");
            assertThat(api.get("/catalogs/lake/dw").path("tables"))
                    .map(JsonNode::asText)
                    .containsExactly("t");
            api.process.stop();
        } finally {
            catalog.stop(0);
        }
    }

    /** The tables are registered with the properties that Spark gives them. */
    private void metastore() throws IOException, SQLException {
        HIVE.execute(
                "CREATE EXTERNAL TABLE lake_i (id int) TBLPROPERTIES ('table_type'='ICEBERG', 'metadata_location'='s3a://lake/iceberg/dw/t/metadata/v2.metadata.json')",
                "CREATE EXTERNAL TABLE lake_d (col array<string>) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('path'='s3a://lake/delta t') TBLPROPERTIES ('spark.sql.sources.provider'='delta')");
        user.useSite(s3.siteSection() + HIVE.siteFile() + "catalogs: {hms: {metastore: \"" + HIVE.metastore() + "\"}}");
        load("iceberg: hms.default.lake_i", selected("iceberg-first.txt", row -> true));
        load("hive: lake_d", selected("delta.txt", row -> true));
        write("hive: lake_i, read: export");
        user.run("submit", "t.yaml").exits(3, "0 good rows");
    }

    private void theWholeWay() throws IOException {
        int port = User.freePort();
        user.write("token", "a-token-for-two-nodes");
        String master = spark.startMaster();
        spark.startWorker(master, 2, "127.0.0.1");
        user.useSite(s3.siteSection()
                + spark.siteSection(master, "spark.cores.max: 2")
                + """
            repository: s3a://lake/fastload
            token_file: token
            agent: {min_free: 0}
            nodes:
              - {id: a, address: "127.0.0.1:%d", admin: "127.0.0.1:%d", dir: a, slots: 0-8191}
              - {id: b, address: "127.0.0.1:%d", admin: "127.0.0.1:%d", dir: b, slots: 8192-16383}
            """.formatted(port, User.freePort(), User.freePort(), User.freePort()));
        Stream.of("a", "b")
                .map(node -> user.start("agent", "--node", node, "--json"))
                .toList()
                .forEach(agent -> agent.untilOutputHas("}\n"));

        write(ICEBERG + ", snapshot: " + lines("first.txt").get(0));
        user.run("submit", "t.yaml").exits(0, "Spark application app-", "http://127.0.0.1:");
        write(ICEBERG);
        user.run("submit", "t.yaml").succeeds();
        try (RedisClusterClient redis = RedisClusterClient.create(new HostAndPort("127.0.0.1", port))) {
            assertThat(served(redis)).isEqualTo(selected("iceberg.txt", row -> true));
            user.run("rollback", "t").succeeds();
            assertThat(served(redis)).isEqualTo(selected("iceberg-first.txt", row -> true));
        }
        for (Path file : Iterables.concat(
                user.files(user.home(), ""),
                user.files(spark.home().resolve("work"), "stderr"),
                user.files(s3.folder().resolve("data/lake/fastload"), ""))) {
            assertThat(Files.readString(file, ISO_8859_1))
                    .as(file.toString())
                    .doesNotContain(s3.keys().secret(), s3.keys().access());
        }
    }

    private static Map<String, JsonNode> served(RedisClusterClient redis) {
        Map<String, JsonNode> rows = new TreeMap<>();
        IntStream.range(0, 2000)
                .mapToObj(id -> "t:" + id)
                .forEach(key -> rows.compute(
                        key,
                        (same, none) -> Optional.ofNullable(redis.get(key))
                                .map(Result::parse)
                                .orElse(null)));
        return rows;
    }

    private void write(String source) {
        user.write(
                "t.yaml",
                "table: t\nsource: {" + source
                        + "}\nkey: \"${id}\"\nvalue: {json: \"*\"}\nchecks: {max_shrink: 100%, allow_field_changes: true}\n");
    }

    private JsonNode load(String source, Map<String, JsonNode> expected, String... options) {
        write(source);
        JsonNode summary = user.submit(Lists.asList("t.yaml", options).toArray(String[]::new));
        assertThat(Maps.transformValues(
                        user.dump("t"), value -> value.isTextual() ? Result.parse(value.asText()) : value))
                .as(source)
                .isNotEmpty()
                .isEqualTo(expected);
        return summary;
    }

    private int inputsOf(JsonNode summary) throws IOException {
        return Result.parse(Files.readString(user.home()
                        .resolve(
                                "repository/tables/t/" + summary.path("version").asText() + "/manifest.json")))
                .at("/origin/inputs")
                .size();
    }

    private Map<String, JsonNode> selected(String file, Predicate<JsonNode> wanted) throws IOException {
        return lines(file).stream()
                .map(Result::parse)
                .filter(wanted)
                .collect(Collectors.toMap(row -> "t:" + row.path("id"), row -> row));
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(user.folder().resolve(file));
    }
}
