package io.fastload.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fastload.it.harness.Jobs;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.S3;
import io.fastload.it.harness.S3Front;
import io.fastload.it.harness.S3Front.Trouble;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.HostAndPort;

/** The Spark engine on Spark 3.5. LakeIT runs it on Spark 4. */
@Tag("long")
class SparkIT {
    @RegisterExtension
    final User user = new User();

    private final Random random = new Random(Long.getLong("seed", 1));

    @Test
    void randomLoadsOfEveryKindGiveWhatMapReduceGives() {
        HostAndPort cache = Servers.redis(user);
        user.write(
                "spark.yaml",
                Spark.of(user, "spark3").siteSection("local[2]", "") + "sinks: {cache: {redis: \"redis://" + cache
                        + "\"}}");
        user.write("mapreduce.yaml", "engine: mapreduce");

        String indexed =
                "value: {hash: [v, w]}\nindexes: {by_w: {key: \"${w}\"}}\nduplicates: {keep: highest, by: v}\n";
        assertThat(loadBoth("t", indexed, 3000, "sinks: [cache]")
                        .at("/sinks/0/written")
                        .asInt())
                .isEqualTo(user.dump("t").size());
        loadBoth("z", "value: {zset: \"m${v}\", score: v}\n", 3000, "");
        // So large a merge is folded into the version before it.
        loadBoth("z", "value: {zset: \"m${v}\", score: v}\nmode: merge\ndelete_when: id < '2'\n", 3000, "");
        user.write("z.csv", "id,v,w\n1,2,x\n2,two,x\n");
        user.run("submit", "z.yaml", "--conf", "spark.yaml", "--home", "spark").exits(3, "z.csv", "line 3", "two");
    }

    @Test
    void onlyOneAttemptEntersTheVersionAfterALostExecutorAndSpeculation() throws IOException {
        Spark spark = Spark.of(user, "spark3");
        String master = spark.startMaster();
        List<Running> workers = Stream.of("127.0.0.1", "127.0.0.2")
                .map(host -> spark.startWorker(master, 1, host))
                .toList();
        try (S3Front front = new S3Front(S3.start(user));
                FileSystem files =
                        FileSystem.get(URI.create("s3a://lake"), front.s3().hadoop())) {
            user.useSite(
                    "repository: s3a://lake/site\n" + front.s3().siteSection()
                            + spark.siteSection(
                                    master,
                                    "spark.speculation: true, spark.speculation.quantile: 0.3, spark.speculation.multiplier: 1, spark.speculation.efficiency.enabled: false"));
            Jobs.write(user, 5000, "a");
            AtomicInteger attempts = new AtomicInteger();
            CountDownLatch overtaken = new CountDownLatch(1);
            // The last task dies at its second file, then hangs there until a third attempt gets that far.
            front.trouble = request -> {
                int attempt = request.matches("PUT .*-00002-00001-.*sst.*") ? attempts.incrementAndGet() : 0;
                if (attempt == 1) {
                    workers.forEach(worker -> worker.process().children().forEach(ProcessHandle::destroyForcibly));
                } else if (attempt == 2) {
                    Uninterruptibles.awaitUninterruptibly(overtaken, Running.PATIENCE);
                } else if (attempt == 3) {
                    overtaken.countDown();
                }
                return Trouble.NONE;
            };
            JsonNode summary = user.submit(
                    Jobs.FILE, "-Dmapreduce.job.reduces=3", "-Dfastload.file.bytes=1", "-Dfastload.sort.bytes=64k");

            assertThat(attempts).hasValueGreaterThanOrEqualTo(3);
            Jobs.assertWhole(user, 5000, "a");
            assertThat(files.listStatus(new org.apache.hadoop.fs.Path(
                            "/site/tables/t/" + summary.path("version").asText())))
                    .hasSize(summary.path("files").asInt() + 1);

            workers.forEach(Running::stop);
            Running waiting = user.start("submit", Jobs.FILE, "--rebuild");
            waiting.untilOutputHas("Spark application");
            List<ProcessHandle> driver = waiting.process().descendants().toList();
            waiting.stop().exits(143, "stopped by a signal");
            assertThat(driver).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        }
    }

    /** Returns the summary of Spark's load. */
    private JsonNode loadBoth(String table, String rules, int rows, String onlyOnSpark) {
        user.write(
                table + ".csv",
                IntStream.range(0, rows)
                        .mapToObj(row -> random.nextInt(rows / 2) + "," + (row * 1000 + random.nextInt(1000)) + ",é"
                                + random.nextInt(40) + "\n")
                        .collect(Collectors.joining("", "id,v,w\n", "")));
        String job = "table: " + table + "\nsource: {files: " + table + ".csv, columns: \"v int\"}\nkey: \"${id}\"\n"
                + rules;
        user.write(table + ".yaml", job);
        user.submit(table + ".yaml", "--conf", "mapreduce.yaml");
        user.write(table + ".yaml", job + onlyOnSpark);
        JsonNode summary = user.submit(
                table + ".yaml",
                "--conf",
                "spark.yaml",
                "--home",
                "spark",
                "-Dfastload.split.bytes=10k",
                "-Dmapreduce.job.reduces=3",
                "-Dfastload.sink.tasks.from=0");
        assertThat(user.run("dump", table, "--home", "spark").succeeds().out())
                .isNotEmpty()
                .isEqualTo(user.run("dump", table).out());
        return summary;
    }
}
