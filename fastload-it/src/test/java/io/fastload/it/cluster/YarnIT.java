package io.fastload.it.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.it.console.Api;
import io.fastload.it.harness.Faults;
import io.fastload.it.harness.Hadoop;
import io.fastload.it.harness.Jobs;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.S3;
import io.fastload.it.harness.S3Front;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** The packaged jars on YARN, with the source and the repository on HDFS. */
@Order(1)
@ResourceLock("the Hadoop login")
@Tag("long")
class YarnIT {
    private static Hadoop hadoop;

    @RegisterExtension
    final User user = new User();

    private final String repository = "/repository-" + UUID.randomUUID();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        hadoop = new Hadoop(folder, Map.of());
    }

    @AfterAll
    static void stop() {
        hadoop.close();
    }

    @BeforeEach
    void useCluster() throws IOException {
        user.setEnvironment("HADOOP_CONF_DIR", hadoop.settingsFolder());
        user.useSite("repository: " + hadoop.files().getUri() + repository);
        Jobs.write(user, 20_000, "a");
    }

    @Test
    void onlyWinningAttemptsMakeTheVersion() throws Exception {
        hadoop.upload(user.folder().resolve("t.csv"), "/in/t.csv");
        user.write(Jobs.FILE, Files.readString(user.folder().resolve(Jobs.FILE)).replace("t.csv", "/in"));

        JsonNode summary = user.submit(
                Jobs.FILE,
                Faults.option(Faults.DiesOrHangs.class),
                "-Dmapreduce.job.queuename=nightly",
                "-Dmapreduce.job.reduces=3",
                "-Dmapreduce.reduce.speculative=true",
                "-Dyarn.app.mapreduce.am.job.task.estimator.class=" + Faults.SeesTheHang.class.getName(),
                "-Dfastload.split.bytes=200k",
                "-Dfastload.file.bytes=20k");

        Jobs.assertWhole(user, 20_000, "a");
        assertThat(hadoop.list(
                        repository + "/tables/t/" + summary.path("version").asText()))
                .hasSize(summary.path("files").asInt() + 1)
                .contains("manifest.json");
        user.run("verify", "t").succeeds();
        ApplicationReport application = hadoop.latestApplication();
        assertThat(application.getQueue()).endsWith("nightly");
        assertThat(application.getName())
                .isEqualTo("fastload t " + summary.path("version").asText());
        Counters counters = new Cluster(hadoop.configuration())
                .getJob(TypeConverter.fromYarn(application.getApplicationId()))
                .getCounters();
        assertThat(counters.findCounter(JobCounter.NUM_FAILED_REDUCES).getValue())
                .isPositive();
        assertThat(counters.findCounter(JobCounter.TOTAL_LAUNCHED_REDUCES).getValue())
                .isGreaterThanOrEqualTo(5);
    }

    @Test
    void theConsoleRunsAJobThereAndShowsItsTable() throws IOException {
        hadoop.upload(user.folder().resolve("t.csv"), "/console/t.csv");
        String folder = hadoop.files().getUri() + "/console";
        user.useSite(
                "repository: " + hadoop.files().getUri() + repository + "\nconsole: {folders: [\"" + folder + "\"]}");
        Api api = new Api(user);
        api.save(
                "t",
                0,
                Files.readString(user.folder().resolve(Jobs.FILE))
                        .replace("t.csv", "\"" + folder + "\"")
                        .replace("${v}", "${id}${v}"));
        api.health("t", "empty");

        assertThat(api.end(api.start(Map.of("job", "t")), "succeeded")
                        .path("tracking_url")
                        .asText())
                .startsWith("http");

        api.health("t", "ok");
        assertThat(api.get("/tables/t/key?key=t:7").path("value").asText()).isEqualTo("7a-7");
        assertThat(api.get("/tables/t/loads?column=id")
                        .at("/loads/0/profile/mean")
                        .asDouble())
                .isEqualTo(9999.5);
        assertThat(api.get("/report").at("/total/rows").asInt()).isEqualTo(20_000);
        assertThat(api.call(200, "POST", "/tables/t/verify", null).path("ok").asBoolean())
                .isTrue();
        api.call(200, "DELETE", "/tables/t", null);
        api.health("t", "empty");
    }

    @Test
    void tasksReadAndWriteS3WithNoRenameOfDataAndNoKeyInTheirSettings() throws Exception {
        try (S3Front front = new S3Front(S3.start(user));
                FileSystem lake =
                        FileSystem.get(URI.create("s3a://lake"), front.s3().hadoop())) {
            user.useSite("repository: s3a://lake/site\n" + front.s3().siteSection());
            String job = Files.readString(user.folder().resolve(Jobs.FILE)).replace("t.csv", "\"s3a://lake/in\"");
            for (String label : List.of("a", "b")) {
                Jobs.write(user, 2000, label);
                user.write(Jobs.FILE, job);
                try (OutputStream out = lake.create(new org.apache.hadoop.fs.Path("/in/t.csv"))) {
                    Files.copy(user.folder().resolve("t.csv"), out);
                }
                // The second load's tasks read the first one's files.
                JsonNode summary =
                        user.submit(Jobs.FILE, "-Dmapreduce.framework.name=" + (label.equals("a") ? "local" : "yarn"));
                assertThat(lake.listStatus(new org.apache.hadoop.fs.Path(
                                "/site/tables/t/" + summary.path("version").asText())))
                        .hasSize(summary.path("files").asInt() + 1);
            }
            Jobs.assertWhole(user, 2000, "b");
            assertThat(front.requests)
                    .noneMatch(request -> request.contains(".sst") && request.contains("copy-source"));
            String settings = new Cluster(hadoop.configuration())
                    .getJob(TypeConverter.fromYarn(hadoop.latestApplication().getApplicationId()))
                    .getJobFile();
            try (InputStream in = hadoop.files().open(new org.apache.hadoop.fs.Path(settings))) {
                assertThat(new String(in.readAllBytes(), UTF_8))
                        .contains(front.s3().endpoint())
                        .doesNotContain(
                                front.s3().keys().secret(), front.s3().keys().access());
            }
        }
    }

    @Test
    void aFailurePrintsTheTasksOwnCause() throws IOException {
        user.run("submit", Jobs.FILE, Faults.option(Faults.FillsTheDisk.class), "-Dmapreduce.reduce.maxattempts=1")
                .exits(5, "No space left on device");

        assertThat(hadoop.list(repository + "/tables/t")).isEmpty();
    }

    @Test
    void aSignalKillsTheJobAndFreesTheTable() throws Exception {
        Running submit = Faults.stalledSubmit(user, Jobs.FILE);
        user.run("submit", Jobs.FILE).exits(5, "busy");

        submit.stop().exits(143, "stopped by a signal");

        await().atMost(Running.PATIENCE)
                .until(() -> hadoop.latestApplication().getFinalApplicationStatus() == FinalApplicationStatus.KILLED);
        assertThat(hadoop.list(repository + "/tables/t")).isEmpty();
        user.submit(Jobs.FILE, "-Dmapreduce.framework.name=local");
        assertThat(Jobs.served(user)).isEqualTo("a");
    }

    @Test
    void whatCannotRunIsRefusedWithItsReason() {
        assertThat(user.run("doctor").succeeds().out()).contains("jobs run on YARN");
        user.run("submit", Jobs.FILE, "-Dmapreduce.job.queuename=none").exits(5, "unknown queue");
        assertThat(user.run("doctor", "--job", "-Dyarn.app.mapreduce.am.job.speculator.class=NoSuchSpeculator")
                        .exits(5)
                        .out())
                .contains("Class NoSuchSpeculator not found");
        user.useSite("");
        user.run("submit", Jobs.FILE).exits(2, "Put the repository on HDFS");
    }

    @Test
    void aFirstLoadReachesItsSinkThroughTasksThatGetThePasswordAsASecret() throws Exception {
        HostAndPort cache = Servers.redis(user, "--requirepass", "s3cret");
        user.write("password", "s3cret");
        user.useSite("repository: " + hadoop.files().getUri() + repository
                + "\nnodes: none\nsinks: {cache: {redis: \"redis://" + cache + "\", password_file: password}}");
        user.write(Jobs.FILE, Files.readString(user.folder().resolve(Jobs.FILE)) + "\nsinks: cache");
        user.submit(Jobs.FILE, "-Dmapreduce.framework.name=local");

        user.run("sync", "t", "--full", "-Dfastload.sink.tasks.from=0", "-Dfastload.sink.tasks=2")
                .exits(0, "YARN job");

        assertThat(hadoop.latestApplication().getName()).isEqualTo("fastload t to cache");
        try (Jedis redis = new Jedis(cache)) {
            redis.auth("s3cret");
            assertThat(redis.info("commandstats")).contains("cmdstat_set:calls=40000,");
        }
    }
}
