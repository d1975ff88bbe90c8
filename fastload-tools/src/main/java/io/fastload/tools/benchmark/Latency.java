package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.admin.AdminClient;
import io.fastload.ingest.rollout.Reach;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.ingest.rollout.Switches;
import io.fastload.sst.TableName;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.storage.LocalStorage;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.data.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** What readers of the feature table feel while their node downloads, verifies and swaps a version that was built earlier. */
record Latency(Path launcher, Path folder, int rounds, FeatureTable table) {
    private static final int READS_A_SECOND = 2000;
    private static final Duration IDLE = Duration.ofSeconds(6);
    /** So long after the swap, reads still count as during the switch. */
    private static final Duration AFTER = Duration.ofSeconds(1);

    private static final Pattern BUCKET =
            Pattern.compile("fastload_read_seconds_bucket\\{.*le=\"([\\d.E-]+|\\+Inf)\"} (\\d+)");

    /** In milliseconds: as the client timed it, and as the node did. */
    private record P99(double client, double node) {}

    void run() throws IOException, InterruptedException {
        OneNode site = OneNode.in(folder, launcher);
        List<String> nights = new ArrayList<>();
        for (FeatureTable night : List.of(table, table.nextNight())) {
            nights.add("table: passenger\n"
                    + Features.job(night.writeParquet(folder.resolve(night.night() + "/parquet")), "json"));
        }
        try (Server agent = site.startAgent();
                Jedis client = agent.client()) {
            site.submit(nights.get(0));
            System.out.printf(
                    Locale.ROOT,
                    "%np99 of GET at %,d a second, on %,d keys of features%n",
                    READS_A_SECOND,
                    table.rows());
            measure("2% changed", site, client, nights, List.of());
            measure("all new", site, client, nights, List.of("--rebuild"));
        }
    }

    /** Each round goes to the other of two nights. The first warms the agent up. */
    private void measure(String title, OneNode site, Jedis client, List<String> nights, List<String> flags)
            throws IOException, InterruptedException {
        List<P99> idle = new ArrayList<>();
        List<P99> busy = new ArrayList<>();
        List<Double> downloaded = new ArrayList<>();
        for (int round = 0; round <= rounds; round++) {
            // A version that a check refuses is built, and no node has it.
            Path job = Files.writeString(
                    folder.resolve("job.yaml"), nights.get((round + 1) % 2) + "checks: {max_bytes: 1}\n");
            List<String> submit = Stream.concat(site.command("submit", job.toString()).stream(), flags.stream())
                    .toList();
            checkState(
                    new ProcessBuilder(submit)
                                    .redirectErrorStream(true)
                                    .redirectOutput(
                                            folder.resolve("command.out").toFile())
                                    .start()
                                    .waitFor()
                            == 3,
                    "the build was not refused");
            new ProcessBuilder("sync").start().waitFor();
            // The machine is still handing back the build's memory.
            Thread.sleep(IDLE.toMillis());
            Map<Object, Long> before = servedFiles();
            Stopwatch clock = Stopwatch.createStarted();
            idle.add(p99(site, client, () -> clock.elapsed().compareTo(IDLE) < 0));
            CompletableFuture<Void> switching =
                    CompletableFuture.runAsync(this::switchToNewest, task -> new Thread(task).start());
            busy.add(p99(site, client, () -> !switching.isDone()));
            switching.join();
            downloaded.add(Maps.difference(servedFiles(), before).entriesOnlyOnLeft().values().stream()
                            .mapToLong(Long::longValue)
                            .sum()
                    / 1e6);
            System.err.printf(
                    Locale.ROOT, "%s, round %d: idle %s, busy %s%n", title, round, idle.get(round), busy.get(round));
        }
        System.out.printf(Locale.ROOT, "  %s: the node downloads %.1f MB%n", title, Measurement.median(downloaded));
        print("at the client", idle, busy, P99::client);
        print("on the node", idle, busy, P99::node);
    }

    private static void print(String where, List<P99> idle, List<P99> busy, Function<P99, Double> figure) {
        double calm = Measurement.median(idle.stream().skip(1).map(figure).toList());
        double during = Measurement.median(busy.stream().skip(1).map(figure).toList());
        System.out.printf(
                Locale.ROOT,
                "    %-14s idle %.3f ms, during the switch %.3f ms  %5.2f times%n",
                where,
                calm,
                during,
                during / calm);
    }

    /** The sizes of the node's live files, by their inodes. */
    private Map<Object, Long> servedFiles() throws IOException {
        Map<Object, Long> sizes = new HashMap<>();
        for (Path file :
                MoreFiles.listFiles(folder.resolve("a/passenger/current").toRealPath())) {
            if (file.toString().endsWith(".sst")) {
                sizes.put(Files.getAttribute(file, "fileKey"), Files.size(file));
            }
        }
        return sizes;
    }

    private P99 p99(OneNode site, Jedis client, BooleanSupplier goOn) throws IOException {
        SplittableRandom random = new SplittableRandom();

        SortedMap<Double, Long> before = histogram(site);
        double atTheClient = PacedReads.p99(
                READS_A_SECOND,
                goOn,
                () -> random.nextInt(table.rows()),
                row -> client.get(Workload.PREFIX + Workload.id(row)),
                (row, value) -> table.json(row).equals(value)
                        || table.nextNight().json(row).equals(value));
        return new P99(atTheClient, p99Between(before, histogram(site)));
    }

    /** The number of the node's look-ups that took up to so many seconds. */
    private static SortedMap<Double, Long> histogram(OneNode site) throws IOException {
        SortedMap<Double, Long> counts = new TreeMap<>();
        try (InputStream in = URI.create("http://127.0.0.1:" + site.adminPort() + "/metrics")
                .toURL()
                .openStream()) {
            BUCKET.matcher(new String(in.readAllBytes(), UTF_8))
                    .results()
                    .forEach(bucket -> counts.put(
                            Double.valueOf(bucket.group(1).replace("Inf", "Infinity")), Long.valueOf(bucket.group(2))));
        }
        return counts;
    }

    /** As Prometheus estimates it, evenly within its bucket. */
    private static double p99Between(SortedMap<Double, Long> before, SortedMap<Double, Long> after) {
        Map<Double, Long> counts =
                Maps.transformEntries(after, (bound, count) -> requireNonNull(count) - before.getOrDefault(bound, 0L));
        double wanted = 0.99 * Collections.max(counts.values());
        Map.Entry<Double, Long> lower = Map.entry(0.0, 0L);
        for (Map.Entry<Double, Long> upper : counts.entrySet()) {
            if (upper.getValue() >= wanted) {
                return 1e3
                        * (lower.getKey()
                                + (upper.getKey() - lower.getKey())
                                        * (wanted - lower.getValue())
                                        / (upper.getValue() - lower.getValue()));
            }
            lower = upper;
        }
        throw new IllegalStateException("the node has timed no reads");
    }

    /** What the switch command does. On a real site that starts its JVM on another machine than the node, and here it would take both cores. */
    private void switchToNewest() {
        Repository repository = new Repository(new LocalStorage(folder.resolve("repository")));
        SiteState state = repository.log().read();
        TableState known = state.require(new TableName("passenger"));
        Reach reach = new Reach(
                node -> new AdminClient(node.admin(), node.id(), state.site(), Access.OPEN),
                task -> new Thread(task).start());
        new Switches(new Rollout(repository, reach, System.err::println))
                .switchTo(Map.of(known.name(), known.newestFirst().get(0)), true);
        Uninterruptibles.sleepUninterruptibly(AFTER);
    }
}
