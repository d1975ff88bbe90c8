package io.fastload.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Select;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways to Hive: its metastore, a server that refuses SET, and servers that stop answering. */
@Order(1)
@ResourceLock("the shared Hive")
class HiveAccessIT {
    /** More than one call to the metastore describes. */
    private static final int PARTITIONS = 310;

    @RegisterExtension
    static final Hive HIVE = new Hive();

    @RegisterExtension
    final User user = new User();

    @BeforeAll
    static void createTables() throws IOException, SQLException {
        for (int id = 0; id < PARTITIONS; id++) {
            Files.writeString(HIVE.folder("many/p=0" + id).resolve("rows"), id + "\n");
        }
        Files.writeString(
                HIVE.folder("dated").resolve("rows"), "1,0001-01-01,YWI=\n2,1582-10-10,\n3,2024-02-29,/w==\n");
        HIVE.execute(
                "CREATE EXTERNAL TABLE many (id int) PARTITIONED BY (p int) LOCATION '" + HIVE.folder("many") + "'",
                "MSCK REPAIR TABLE many",
                "CREATE EXTERNAL TABLE dated (id int, d date, b binary) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
                        + " ESCAPED BY '\\\\' LOCATION '" + HIVE.folder("dated") + "'",
                "CREATE VIEW dated_view AS SELECT * FROM dated ORDER BY id LIMIT 9");
    }

    @Test
    void theMetastoreAloneIsEnoughForADirectRead() {
        useHive("metastore: ['thrift://127.0.0.1:" + User.freePort() + "', '" + HIVE.metastore() + "']");
        writeJob("many");

        assertThat(user.submit("job.yaml").path("read").asText()).isEqualTo("direct");

        Map<String, JsonNode> rows = user.dump("t");
        assertThat(rows).hasSize(PARTITIONS);
        assertThat(rows.values()).allMatch(row -> row.path("p").equals(row.path("id")));
        preview("dated_view").exits(2, "it is a view", "hive.url");
        preview("datd").exits(2, "\"dated\"");
    }

    @Test
    void aMetastoreThatGoesSilentIsLeftForTheNext() throws IOException {
        try (Relay first = new Relay(HIVE.server().metastorePort, "get_partitions_by_names")) {
            useHive("timeout: 5s, metastore: 'thrift://" + first.address() + "," + HIVE.metastore() + "'");

            assertThat(preview("many, partition: {p: latest}").succeeds().out()).contains("t:" + (PARTITIONS - 1));
            assertThat(first.wentSilent()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ExecuteStatement", "FetchResults", "INSERT OVERWRITE"})
    void aServerThatGoesSilentIsGivenUp(String call) throws IOException {
        try (Relay relay = new Relay(HIVE.server().port, call)) {
            useHive("timeout: 3s, url: 'jdbc:hive2://" + relay.address() + "'");

            preview("dated_view").exits(5, "stopped answering");
            assertThat(relay.wentSilent()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /?hive.security.command.whitelist=reset | dated               | Hive refuses SET
            /?hive.security.command.whitelist=reset | dated_view          | it is a view
            /                                       | dated, read: export | source.read
            """)
    void anExportHasTheSameRowsWhetherOrNotSetIsAllowed(String settings, String source, String reason)
            throws SQLException {
        useHive("url: '" + HIVE.url() + settings + "'");
        writeJob(source);

        assertThat(user.run("submit", "job.yaml").succeeds().out()).contains("exported by Hive, because " + reason);

        assertThat(user.dump("t")).isEqualTo(Select.from(HIVE.url(), "dated"));
    }

    private void useHive(String settings) {
        user.useSite("hive: {" + settings + ", staging: '" + HIVE.staging() + "'}");
    }

    private Result preview(String source) {
        writeJob(source);
        return user.run("preview", "job.yaml");
    }

    private void writeJob(String source) {
        user.write("job.yaml", "table: t\nsource: {hive: " + source + "}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n");
    }
}
