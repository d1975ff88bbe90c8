package io.fastload.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fastload.ingest.disk.DiskLimits;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.routing.SlotSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFileTest {
    private static final String SITE = """
            repository: hdfs://warehouse/fastload
            nodes:
              - {id: a, address: "127.0.0.1:7001", admin: "127.0.0.1:8001", dir: /data/a, slots: 0-8191}
              - {id: b, address: "127.0.0.1:7002", admin: "127.0.0.1:8002", dir: /data/b, slots: 8192-16383}
              - {id: c, address: "127.0.0.1:7003", admin: "127.0.0.1:8003", dir: data/c, replica_of: a}
            """;

    @TempDir
    Path folder;

    @Test
    void readsAFileThatWindowsSaved() throws IOException {
        Files.writeString(folder.resolve("token"), "\uFEFF secret\r\n");

        SiteSettings site = read("\uFEFF" + (SITE + "token_file: token\n").replace("\n", "\r\n"));

        assertThat(site.token().get().matches("secret".getBytes(UTF_8))).isTrue();
        assertThat(site.routing().node("c").slots()).isEqualTo(SlotSet.parse("0-8191"));
        assertThat(site.folderOf("c")).isEqualTo(folder.resolve("data/c"));
    }

    @Test
    void whatIsLeftOutIsTheEmbeddedDefault() throws IOException {
        SiteSettings site = read("hive: {url: \"jdbc:hive2://127.0.0.1:10000\"}");

        assertThat(site.hasEmbeddedNode()).isTrue();
        assertThat(site.repository()).isEqualTo(folder + "/home/repository");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            8192-16383     | 8193-16383     | 8192
            8192-16383     | 8191-16383     | 8191
            replica_of: a  | replica_of: aa | line 5: unknown primary node "aa"
            127.0.0.1:7002 | 127.0.0.1:7001 | line 4: 127.0.0.1:7001 is used twice
            127.0.0.1:8002 | node-b:8002    | line 4: node-b is not a loopback address, so the site file needs a token_file
            hdfs://        | gs://          | line 1: the repository is a local folder, on HDFS or in s3a://
            hdfs://        | gs://          | line 1: the repository is a local folder, on HDFS or in s3a
            /data/b        | /data/a        | line 4: two nodes on one host have this dir
            """)
    void refusesASiteThatCouldNotWork(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(SITE.replace(right, wrong)))
                .isInstanceOfSatisfying(
                        FastLoadException.class, e -> assertThat(e.fault()).isEqualTo(Fault.USAGE))
                .hasMessageContaining(message);
    }

    @Test
    void readsAnAgentsLimits() throws IOException {
        assertThat(read("agent: {download_rate: 50 MB/s, cache: 2GiB, min_free: 0}")
                        .limits())
                .isEqualTo(new DiskLimits(50_000_000, 2L << 30, 0));
        assertThatThrownBy(() -> read("agent: {cache: 512}")).hasMessageContaining("Give it a unit");
    }

    @Test
    void theContainersJavaIsAnAbsolutePathThatThisMachineMayLack() throws IOException {
        assertThat(read("yarn: {java_home: /no/such/java}").platform().yarnJavaHome())
                .isEqualTo("/no/such/java");
        assertThatThrownBy(() -> read("yarn: {java_home: java-17}")).hasMessageContaining("absolute path");
    }

    @Test
    void aSecretThatWasTypedInPlaceOfItsFileIsNotShown() {
        assertThatThrownBy(() -> read("redis: {password_file: hunter2}").redisAccess())
                .hasMessageContaining("redis.password_file")
                .hasMessageNotContaining("hunter2");
    }

    private SiteSettings read(String text) throws IOException {
        return SiteFile.read(Files.writeString(folder.resolve("site.yaml"), text), folder.resolve("home"));
    }
}
