package io.fastload.it.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

/** Jobs on the real HiveServer2. */
@Order(1)
@ResourceLock("the shared Hive")
class HiveIT {
    @RegisterExtension
    static final Hive HIVE = new Hive();

    @RegisterExtension
    final User user = new User();

    @BeforeAll
    static void createTables() throws SQLException {
        HIVE.execute(
                "CREATE DATABASE dw",
                "CREATE EXTERNAL TABLE dw.visits (id int, `date` date, name string) PARTITIONED BY (dt string, shop string) STORED AS ORC",
                """
                INSERT INTO dw.visits VALUES (1, '2024-01-01', 'O\\'Brien', '2024-02-28', '007'), (2, '2024-01-02', 'Li', '2024-02-28', 'it\\'s'),
                  (3, NULL, 'Ana', '2024-02-29', '007'), (4, '2024-01-04', 'Bo', '2024-02-29', '7')""",
                "CREATE VIEW dw.visits_view AS SELECT * FROM dw.visits");
    }

    @BeforeEach
    void useHive() {
        user.useSite(HIVE.siteFile());
    }

    @Test
    void aClientSeesEachNightsLoadAndARollbackWithoutReconnecting() throws IOException {
        HIVE.server().sql("""
                CREATE EXTERNAL TABLE dw.passenger_features (city_id int, passenger_id bigint, rides_30d int, rating decimal(3,2))
                  PARTITIONED BY (dt string) STORED AS ORC;
                INSERT INTO dw.passenger_features PARTITION (dt='2024-02-28') VALUES (1, 1001, 42, 4.9), (2, 1002, 7, NULL);
                """).succeeds();
        user.write("job.yaml", """
                table: passenger
                source:
                  hive: dw.passenger_features
                  partition: {dt: "${date}"}
                key: "${city_id}:${passenger_id|pad:10}"
                value:
                  hash: [rides_30d, rating, dt]
                """);
        try (Jedis client = new Jedis(user.startAgent())) {
            long connection = client.clientId();
            assertThat(user.submit("job.yaml", "--date", "2024-02-28")
                            .path("read")
                            .asText())
                    .isEqualTo("direct");
            assertThat(client.hgetAll("passenger:1:0000001001"))
                    .isEqualTo(Map.of("rides_30d", "42", "rating", "4.90", "dt", "2024-02-28"));
            assertThat(client.hkeys("passenger:2:0000001002")).containsOnly("rides_30d", "dt");

            user.run("submit", "job.yaml", "--date", "2024-02-29").exits(4, "no partition dt=2024-02-29");
            Running waiting = user.start("submit", "job.yaml", "--date", "2024-02-29", "--wait", "2h");
            waiting.untilOutputHas("Waiting");
            HIVE.server()
                    .sql(
                            "INSERT INTO dw.passenger_features PARTITION (dt='2024-02-29') VALUES (1, 1001, 43, 4.8), (3, 1003, 1, 5);")
                    .succeeds();
            waiting.finish().succeeds();
            assertThat(client.hget("passenger:1:0000001001", "rides_30d")).isEqualTo("43");
            assertThat(client.exists("passenger:2:0000001002")).isFalse();

            user.run("rollback", "passenger").succeeds();
            assertThat(client.hget("passenger:1:0000001001", "rides_30d")).isEqualTo("42");
            assertThat(client.exists("passenger:3:0000001003")).isFalse();
            assertThat(client.clientId()).isEqualTo(connection);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            hive: dw.visits                                                                | 1 2 3 4
            hive: dw.visits, partition: {dt: 2024-02-29, shop: 007}                        | 3
            hive: dw.visits, partition: {dt: latest}                                       | 3 4
            hive: dw.visits, partition: {shop: [7, "${shop}"]}                             | 2 4
            hive: dw.visits, partition: {shop: [7, "${shop}"]}, read: export               | 2 4
            hive: dw.visits, where: "date >= '2024-01-02' and shop != ${shop}"             | 4
            hive: dw.visits_view, partition: {dt: latest}, where: "date is null"           | 3
            query: "SELECT * FROM dw.visits WHERE name = '${name}' OR shop = ${shop};"     | 1 2
            query: "SELECT * FROM dw.visits WHERE name = '${sly}' OR id = 3"               | 3
            query: SELECT * FROM dw.visits ORDER BY id DESC LIMIT 2                        | 3 4
            """)
    void theSourcePicksItsRows(String source, String ids) {
        writeJob(source);

        JsonNode preview = user.run(
                        "preview",
                        "job.yaml",
                        "--json",
                        "--var",
                        "shop=it's",
                        "--var",
                        "name=O'Brien",
                        "--var",
                        "sly=x' OR '1'='1")
                .succeeds()
                .json();

        assertThat(preview.findValuesAsText("key"))
                .containsExactlyInAnyOrder(ids.replaceAll("\\d", "t:$0").split(" "));
    }

    @Test
    void anExportIsAlwaysBuiltAgainAndItsStagingIsRemovedEvenAfterAFailure() throws IOException {
        writeJob("hive: dw.visits_view");
        assertThat(user.run("submit", "job.yaml").succeeds().out()).contains("exported by Hive, because it is a view");
        assertThat(user.submit("job.yaml").path("reused").asBoolean()).isFalse();
        assertThat(HIVE.staging()).isEmptyDirectory();

        writeJob("query: \"SELECT 1 AS id, `date` FROM dw.visits\"");
        user.run("submit", "job.yaml").exits(3, "duplicate keys");
        assertThat(HIVE.staging()).isEmptyDirectory();
    }

    @Test
    void anExportThatFastLoadCannotSeeIsAFailure() {
        // The same path leads to another place in each process, as a local folder does on two machines.
        user.useSite("hive: {url: \"" + HIVE.url() + "\", staging: /proc/self/cwd/elsewhere}");
        assumeTrue(Files.exists(Path.of("/proc/self/cwd")), "needs Linux");
        writeJob("hive: dw.visits_view");

        assertThat(user.run("doctor").exits(5).out()).contains("cannot see");
        user.run("submit", "job.yaml").exits(1, "cannot see", "hive.staging");
    }

    @Test
    void mistakesAreNamedBeforeAnyJobStarts() throws IOException {
        writeJob("hive: dw.visit");
        user.run("submit", "job.yaml").exits(2, "job.yaml line 2", "\"visits\"");
        writeJob("hive: dw.visits, partition: {td: latest}");
        user.run("submit", "job.yaml").exits(2, "\"dt\"");
        writeJob("query: SELECT nothing FROM dw.visits");
        user.run("submit", "job.yaml").exits(2, "nothing");

        user.useSite("hive: {url: \"jdbc:hive2://127.0.0.1:" + User.freePort() + "\"}");
        user.run("submit", "job.yaml").exits(5, "cannot connect to Hive");
        HIVE.server().sql("SELECT nothing FROM dw.visits;").exits(1, "nothing");
    }

    @Test
    void initWritesAJobThatRuns() {
        assertThat(user.run("doctor", "--job").succeeds().out()).contains("built a version from a query to Hive");
        user.run("init", "dw.visits", "--output", "job.yaml").succeeds();

        user.submit("job.yaml");

        assertThat(user.dump("visits")).containsOnlyKeys("visits:3", "visits:4");
    }

    private void writeJob(String source) {
        user.write("job.yaml", "table: t\nsource: {" + source + "}\nkey: \"${id}\"\nvalue: {json: [date]}\n");
    }
}
