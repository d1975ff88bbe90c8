package io.fastload.tools.benchmark;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.data.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the suites that scripts/benchmark names. */
public final class Benchmark {
    private static final int FEATURE_ROWS = 2_000_000;
    private static final int TABLES = 300;
    private static final int LOG_ENTRIES = 1_000_000;
    private static final Workload FOUR_GIGABYTES = new Workload("large", 9_000_000, 512);
    private static final int SERVED_KEYS = 200_000;

    private interface Suite {
        void run() throws IOException, InterruptedException;
    }

    private Benchmark() {}

    /** Takes the launcher, an empty folder, the number of rounds, the scale, the workloads' names, the suites', and the folder with the peers' libraries. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        org.apache.log4j.Logger.getRootLogger().setLevel(org.apache.log4j.Level.OFF);
        Path launcher = Path.of(arguments[0]);
        Path inputs = Path.of(arguments[1], "inputs");
        int rounds = Integer.parseInt(arguments[2]);
        double scale = Double.parseDouble(arguments[3]);
        List<Workload> workloads = Workload.ALL.stream()
                .filter(workload -> arguments[4].contains(workload.name()))
                .map(workload -> workload.scaled(scale))
                .toList();
        boolean kvrocks = new ProcessBuilder(
                                "sh", "-c", "command -v kvrocks && command -v redis-cli && command -v redis-benchmark")
                        .start()
                        .waitFor()
                == 0;
        System.out.println("On " + Runtime.getRuntime().availableProcessors() + " cores"
                + (kvrocks ? "" : ". Kvrocks is left out: it needs kvrocks, redis-cli and redis-benchmark on PATH"));

        FeatureTable features = new FeatureTable(Math.max(1000, (int) (FEATURE_ROWS * scale)), 0, Workload::id);
        Race race = new Race(Path.of(arguments[1]), rounds);
        Loading loading = new Loading(launcher, inputs, race);
        List<Suite> suites = new ArrayList<>(List.of(loading::warmUp));
        for (String name : Splitter.on(',').omitEmptyStrings().split(arguments[5])) {
            switch (name) {
                case "peers" -> workloads.forEach(workload -> suites.add(() -> loading.peers(workload, kvrocks)));
                case "kvrocks" ->
                    (kvrocks ? workloads : List.<Workload>of())
                            .forEach(workload -> suites.add(() -> loading.intoKvrocks(workload)));
                case "floor" -> workloads.forEach(workload -> suites.add(() -> loading.floor(workload)));
                case "inputs" -> workloads.forEach(workload -> suites.add(() -> loading.inputs(workload)));
                case "scale" -> workloads.forEach(workload -> suites.add(() -> loading.scale(workload)));
                case "features" ->
                    suites.add(new Features(launcher, inputs, race, features, Path.of(arguments[6]))::run);
                case "spark" -> suites.add(new OnSpark(launcher, inputs, race, features, Path.of(arguments[6]))::run);
                case "yarn" ->
                    suites.add(new OnYarn(launcher, inputs, race, features, Path.of(arguments[6], "3.4.1"))::run);
                case "columns" -> suites.add(() -> loading.columns(features));
                case "console" ->
                    suites.add(new Pages(launcher, inputs, rounds, Math.max(1, (int) (TABLES * scale)))::run);
                case "collect" -> suites.add(new Collecting(launcher, inputs, rounds, scale)::run);
                case "sinks" -> suites.add(new Sinks(launcher, inputs, rounds, scale, Path.of(arguments[6]))::run);
                case "small" -> suites.add(loading::small);
                case "throughput" ->
                    suites.addAll(
                            kvrocks
                                    ? List.of(new Throughput(
                                            launcher, inputs, rounds, Math.max(1000, (int) (SERVED_KEYS * scale)))::run)
                                    : List.of());
                case "latency" -> suites.add(new Latency(launcher, inputs, rounds, features)::run);
                case "teams" ->
                    suites.add(
                            new NoisyTeam(launcher, inputs, rounds, Math.max(1000, (int) (SERVED_KEYS * scale)))::run);
                case "rollback" ->
                    suites.add(new Rollbacks(launcher, inputs, rounds, FOUR_GIGABYTES.scaled(scale))::run);
                case "history" -> suites.add(new LongLog(launcher, inputs, rounds, (int) (LOG_ENTRIES * scale))::run);
                case "stalls" ->
                    suites.add(new Stalls(launcher, inputs, rounds, Math.max(1000, (int) (FEATURE_ROWS * scale)))::run);
                default -> throw new IllegalArgumentException("there is no suite called " + name);
            }
        }
        for (Suite suite : suites) {
            Files.createDirectories(inputs);
            suite.run();
            MoreFiles.deleteRecursively(inputs, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
