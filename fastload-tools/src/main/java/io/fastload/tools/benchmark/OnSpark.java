package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableList;
import io.fastload.sst.Parallel;
import io.fastload.tools.benchmark.data.Content;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.peer.SparkJob;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.rocksdb.RocksDB;

/**
 * The feature table on a standalone Spark with one worker that has every core: FastLoad beside the hand-written job.
 *
 * @param libraries has the folder spark/lib
 */
record OnSpark(Path launcher, Path inputs, Race race, FeatureTable table, Path libraries) {
    void run() throws IOException, InterruptedException {
        Path parquet = table.writeParquet(inputs.resolve("parquet"));
        Path home = inputs.resolve("spark");
        String port = String.valueOf(Server.freePort());
        String master = "spark://127.0.0.1:" + port;
        String cores = String.valueOf(Runtime.getRuntime().availableProcessors());
        checkState(start(home, "home").waitFor() == 0, "cannot make a Spark home");
        List<Process> servers = List.of(
                start(home, "master", port, String.valueOf(Server.freePort())),
                start(home, "worker", port, String.valueOf(Server.freePort()), cores));
        try {
            while (!Files.readString(inputs.resolve("worker.log")).contains("Successfully registered")) {
                checkState(servers.stream().allMatch(Process::isAlive), "Spark did not start");
                Thread.sleep(200);
            }
            Path site = Files.writeString(
                    inputs.resolve("site.yaml"),
                    "engine: {spark: {home: spark, master: \"" + master
                            + "\", conf: {spark.executor.memory: 4g, spark.cores.max: " + cores
                            + ", spark.ui.enabled: false}}}\n");
            FastLoad fastLoad = new FastLoad(
                    "FastLoad on Spark",
                    launcher,
                    Features.job(parquet, "json"),
                    table.content(new Content(), table::json),
                    "");
            Peer peer = new Peer("Spark", SparkJob.class, List.of(), table.content(Content.ofJson(), table::json));
            String rocks = jarOf(RocksDB.class);
            race.caching(parquet)
                    .run(
                            String.format(
                                    Locale.ROOT, "spark: %,d rows of 60 columns, from Parquet to json", table.rows()),
                            List.of(
                                    new Through(
                                            fastLoad,
                                            output -> ImmutableList.<String>builder()
                                                    .addAll(fastLoad.prepare(output))
                                                    .add("--conf", site.toString())
                                                    .build()),
                                    new Through(
                                            peer,
                                            output -> List.of(
                                                    "env",
                                                    "SPARK_HOME=" + home,
                                                    home.resolve("bin/spark-submit")
                                                            .toString(),
                                                    "--master",
                                                    master,
                                                    "--executor-memory",
                                                    "4g",
                                                    "--conf",
                                                    "spark.executor.extraClassPath=" + rocks,
                                                    "--conf",
                                                    "spark.executor.extraJavaOptions=-XX:+UseParallelGC",
                                                    "--class",
                                                    SparkJob.class.getName(),
                                                    jarOf(SparkJob.class),
                                                    parquet.toString(),
                                                    output.toString()))));
        } finally {
            servers.forEach(Process::destroy);
        }
    }

    /** A contender that another command starts. */
    private record Through(Contender contender, Parallel.Step<Path, List<String>> command) implements Contender {
        @Override
        public String name() {
            return contender.name();
        }

        @Override
        public List<String> prepare(Path output) throws IOException {
            return command.apply(output);
        }

        @Override
        public void check(Path output) throws IOException {
            contender.check(output);
        }
    }

    private Process start(Path home, String... words) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(launcher.resolveSibling("clusters/spark").toString(), "spark", home.toString()));
        command.addAll(List.of(words));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(inputs.resolve(words[0] + ".log").toFile());
        builder.environment().put("FASTLOAD_SERVERS", libraries.toString());
        return builder.start();
    }

    private static String jarOf(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }
}
