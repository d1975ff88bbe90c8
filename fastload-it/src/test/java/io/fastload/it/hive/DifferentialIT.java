package io.fastload.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Select;
import io.fastload.it.harness.User;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random tables, read directly, through an export and with Hive's own SELECT. Try others with -Dseed=N. */
@Order(1)
@ResourceLock("the shared Hive")
class DifferentialIT {
    private static final long SEED = Long.getLong("seed", 1);

    @RegisterExtension
    static final Hive HIVE = new Hive();

    @RegisterExtension
    final User user = new User();

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '~',
            value = {
                "1, STORED AS ORC",
                "2, STORED AS PARQUET",
                "3, ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' ESCAPED BY '\\\\' STORED AS TEXTFILE TBLPROPERTIES ('serialization.escape.crlf'='true')"
            })
    void allThreeAgreeInEveryTimeZone(int number, String storage) throws SQLException {
        RandomTable table = new RandomTable(10 * SEED + number);
        String name = "random" + number;
        HIVE.execute(
                "CREATE EXTERNAL TABLE " + name + " (" + table.columns() + ") PARTITIONED BY (p string) " + storage,
                "SET hive.cbo.enable=false",
                "INSERT INTO " + name + " " + table.rows());
        Map<String, JsonNode> selected = Select.from(HIVE.url(), name);
        assertThat(selected).hasSize(60);
        user.useSite(HIVE.siteFile());

        for (String zone : List.of("Asia/Shanghai", "America/Los_Angeles")) {
            user.setEnvironment(
                    "FASTLOAD_OPTS", "-Duser.timezone=" + zone + " -Duser.language=tr -XX:TieredStopAtLevel=1");
            for (String read : List.of("direct", "export")) {
                user.write(
                        "job.yaml",
                        "table: t\nsource: {hive: " + name + ", read: " + read.replace("direct", "auto")
                                + "}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n");
                assertThat(user.submit("job.yaml", "--rebuild").path("read").asText())
                        .isEqualTo(read);
                Map<String, JsonNode> loaded = user.dump("t");
                assertThat(loaded).hasSameSizeAs(selected);
                selected.forEach((key, row) ->
                        assertThat(loaded.get(key)).as(read + " in " + zone).isEqualTo(row));
            }
        }
    }
}
