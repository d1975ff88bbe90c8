package io.fastload.it.hive;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Select;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with settings and histories of their own. Each must give the rows of Hive's SELECT, by the way that is expected. */
@Order(1)
@ResourceLock("the shared Hive")
@Tag("long")
class TableKindsIT {
    private static final String DIRECT = "read directly";

    @RegisterExtension
    static final Hive HIVE = new Hive();

    @RegisterExtension
    final User user = new User();

    @Test
    void headerAndFooterLinesAreSkippedInEachFile() throws Exception {
        Path folder = HIVE.folder("framed");
        Files.writeString(folder.resolve("a"), "Report\nid,v\n1,a\n2,b\ntotal,2\n");
        Files.writeString(folder.resolve("b"), "Report\r\nid,v\r\n3,c\r\ntotal,1");
        Files.writeString(folder.resolve("c"), "Report\nid,v\ntotal,0\n");
        create(
                "framed",
                "(id int, v string) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
                "'skip.header.line.count'='2', 'skip.footer.line.count'='1'");

        assertAsSelect("framed", 3, DIRECT);
    }

    @Test
    void compressedTextWithItsOwnDelimitersNullAndEncoding() throws Exception {
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(HIVE.folder("packed").resolve("a.gz")))) {
            out.write("1|北京|a;b|k:1;l:2\n2|nil|nil;\\N|k\n3||\n".getBytes("GBK"));
        }
        create("packed", """
                (id int, v string, a array<string>, m map<string,int>) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'
                COLLECTION ITEMS TERMINATED BY '\\073' MAP KEYS TERMINATED BY ':' NULL DEFINED AS 'nil'""", "'serialization.encoding'='GBK'");

        assertAsSelect("packed", 3, DIRECT);
    }

    @Test
    void textThatDoesNotFitItsTypeIsWhatHiveMakesOfIt() throws Exception {
        Files.writeString(HIVE.folder("sloppy").resolve("a"), """
                1,12.7,TRUE,1.005,2024-2-9,2024-02-29T01:02:03,1e3,abcdef,extra
                2, 5,yes,1e2,2024-02-30,2024-02-29,NaN,ab\s
                3,+7,false,1000,2024-02-29 01:02:03,2024-02-29 1:2:3.40, 1.5 ,
                4,99999999999,,x,20240229,1709168523,0x10
                5
                """);
        create(
                "sloppy",
                "(id int, i int, b boolean, n decimal(5,2), d date, t timestamp, f double, c varchar(3)) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','",
                "'a'='b'");

        assertAsSelect("sloppy", 5, DIRECT);
    }

    @Test
    void theMetastoreSaysWhichPartitionsThereAreAndWhere() throws Exception {
        Files.writeString(HIVE.folder("listed/p=1").resolve("a"), "1\n");
        Files.writeString(HIVE.folder("listed/p=2").resolve("a"), "2\n");
        Files.writeString(HIVE.folder("listed/p=3").resolve("a"), "3\n");
        Files.writeString(HIVE.folder("moved here").resolve("a"), "4\n");
        create("listed", "(id int) PARTITIONED BY (p int)", "'a'='b'");
        HIVE.execute("ALTER TABLE listed ADD PARTITION (p=1) PARTITION (p=3) LOCATION '" + HIVE.folder("moved here")
                + "' PARTITION (p=5)");

        assertAsSelect("listed", 2, DIRECT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ORC", "PARQUET", "TEXTFILE"})
    void columnsThatWereAddedWidenedOrRenamed(String format) throws Exception {
        String table = "changed_" + format;
        HIVE.execute(
                "CREATE EXTERNAL TABLE " + table
                        + " (id int, n int, f float, s string) PARTITIONED BY (p int) STORED AS " + format,
                "INSERT INTO " + table + " VALUES (1, 10, 1.1, 'a', 1)",
                "ALTER TABLE " + table + " ADD COLUMNS (added string)",
                // A file with the new column, in a partition whose description lacks it.
                "INSERT INTO " + table + " VALUES (2, 20, 2.2, 'b', 'x', 1), (3, 30, 3.3, 'c', 'y', 2)");
        assertAsSelect(table, 3, DIRECT);

        HIVE.execute(
                "ALTER TABLE " + table + " CHANGE n n bigint CASCADE",
                "ALTER TABLE " + table + " CHANGE f f double CASCADE");
        assertAsSelect(table, 3, DIRECT);

        HIVE.execute("ALTER TABLE " + table + " CHANGE s renamed string");
        assertAsSelect(table, 3, format.equals("PARQUET") ? "in an older partition" : DIRECT);
    }

    @ParameterizedTest
    @CsvSource({
        "avro, STORED AS AVRO, AvroSerDe",
        "rc, STORED AS RCFILE, RCFileInputFormat",
        "opencsv, ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde', OpenCSVSerde",
        "json, STORED AS JSONFILE, JsonSerDe",
        "unknown, TBLPROPERTIES ('serialization.something'='new'), serialization.something"
    })
    void whatTheDirectReaderDoesNotKnowIsExported(String name, String storage, String reason) throws Exception {
        HIVE.execute(
                "CREATE EXTERNAL TABLE kind_" + name + " (id int, `select` string, n decimal(6,2)) " + storage,
                "INSERT INTO kind_" + name + " VALUES (1, 'a,\"b\"', 1.5), (2, NULL, NULL)");

        assertAsSelect("kind_" + name, 2, reason);
    }

    private static void create(String table, String definition, String properties) throws IOException, SQLException {
        HIVE.execute("CREATE EXTERNAL TABLE " + table + " " + definition + " LOCATION '" + HIVE.folder(table)
                + "' TBLPROPERTIES (" + properties + ")");
    }

    private void assertAsSelect(String table, int rows, String way) throws SQLException {
        user.useSite(HIVE.siteFile());
        user.write("job.yaml", "table: t\nsource: {hive: " + table + "}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n");

        JsonNode preview =
                user.run("preview", "job.yaml", "--json").exits(0, way).json();

        assertThat(preview.path("bad_rows")).isEmpty();
        assertThat(preview.path("rows")
                        .valueStream()
                        .collect(toMap(row -> row.path("key").asText(), row -> row.path("value"))))
                .isEqualTo(Select.from(HIVE.url(), table))
                .hasSize(rows);
    }
}
