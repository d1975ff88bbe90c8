package io.fastload.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partition columns of each type. A direct read, an export and a view must choose the same rows. */
@Order(1)
@ResourceLock("the shared Hive")
class PartitionsIT {
    @RegisterExtension
    static final Hive HIVE = new Hive();

    @RegisterExtension
    final User user = new User();

    @BeforeAll
    static void createTables() throws IOException, SQLException {
        String none = "__HIVE_DEFAULT_PARTITION__";
        List<String> partitions = List.of(
                "s=9/n=07/b=true/d=2024-2-9",
                "s=10/n=20240229/b=false/d=2024-02-29",
                "s=" + none + "/n=1/b=true/d=2024-02-29");
        for (int id = 0; id < partitions.size(); id++) {
            Files.writeString(HIVE.folder("typed/" + partitions.get(id)).resolve("rows"), id + "\n");
        }
        Files.writeString(HIVE.folder("odd/d=20240229").resolve("rows"), "0\n");
        HIVE.execute(
                "CREATE EXTERNAL TABLE typed (id int, u uniontype<int,string>) PARTITIONED BY (s string, n bigint, b boolean, d date) LOCATION '"
                        + HIVE.folder("typed") + "'",
                "MSCK REPAIR TABLE typed",
                "CREATE VIEW typed_view AS SELECT id, s, n, b, d FROM typed",
                "CREATE EXTERNAL TABLE odd (id int) PARTITIONED BY (d date) LOCATION '" + HIVE.folder("odd") + "'",
                "MSCK REPAIR TABLE odd");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s: [null, 9], b: true         | 0:9:7:2024-02-09 2::1:2024-02-29
            s: latest, n: [20240229]      | 1:10:20240229:2024-02-29
            b: false, d: 2024-02-29       | 1:10:20240229:2024-02-29
            """)
    void eachWayChoosesTheSameRows(String partition, String rows) {
        for (String source : List.of("typed", "typed, read: export", "typed_view")) {
            Result preview = preview(source + ", partition: {" + partition + "}", "${id}:${s}:${n}:${d}")
                    .exits(0, source.equals("typed") ? "directly" : "exported");

            assertThat(preview.json().findValuesAsText("value")).as(source).containsExactlyInAnyOrder(rows.split(" "));
        }
    }

    @Test
    void aViewLacksAPartitionAsATableDoes() {
        preview("typed_view, partition: {s: [9, 11]}", "x").exits(4, "no partition s=11");
    }

    @Test
    void aValueThatHiveDoesNotSpellSoIsLeftToHive() {
        assertThat(preview("odd", "${d|default:null}")
                        .exits(0, "exported")
                        .json()
                        .findValuesAsText("value"))
                .containsExactly("null");
    }

    private Result preview(String source, String value) {
        user.useSite(HIVE.siteFile());
        user.write(
                "job.yaml",
                "table: t\nsource: {hive: " + source + "}\nkey: \"${id}\"\nvalue: {text: \"" + value + "\"}\n");
        return user.run("preview", "job.yaml", "--json");
    }
}
