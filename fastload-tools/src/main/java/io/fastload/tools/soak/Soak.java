package io.fastload.tools.soak;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.MoreFiles;
import io.fastload.sst.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Loads a cluster again and again under readers, with a mishap in each load. scripts/soak has the options. */
public final class Soak {
    private final Cluster cluster;
    private final Random random;

    /** For each version that has been built, the load that each group of keys is from. */
    private final Map<String, List<Integer>> contents = new HashMap<>();

    private final Set<Integer> committed = new HashSet<>(Set.of(0));
    private final Multiset<String> outcomes = TreeMultiset.create();
    private Duration usual = Duration.ZERO;
    private String live = "";

    private Soak(Cluster cluster, long seed) {
        this.cluster = cluster;
        random = new Random(seed);
    }

    /** Takes the launcher, a folder, the number of loads, the seed, and s3 for a repository there. It ends with an exception if a guarantee is broken. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        org.apache.log4j.Logger.getRootLogger().setLevel(org.apache.log4j.Level.OFF);
        try (Cluster cluster = new Cluster(Path.of(arguments[0]), Path.of(arguments[1]), arguments.length > 4)) {
            new Soak(cluster, Long.parseLong(arguments[3])).run(Integer.parseInt(arguments[2]));
        }
    }

    private void run(int loads) throws IOException, InterruptedException {
        Stopwatch clock = Stopwatch.createStarted();
        for (String node : Cluster.NODES) {
            cluster.startAgent(node);
        }
        cluster.converge();
        Rows.write(
                cluster.folder(),
                0,
                false,
                IntStream.range(0, Rows.GROUPS).boxed().toList());
        submit(Collections.nCopies(Rows.GROUPS, 0));
        live = cluster.converge();
        try (Readers readers = new Readers(cluster, random.nextLong())) {
            Mishaps mishaps = new Mishaps(cluster, readers, random);
            List<Mishaps.Kind> kinds = new ArrayList<>(List.of(Mishaps.Kind.values()));
            if (cluster.storage().localPath("").isEmpty()) {
                kinds.removeAll(Set.of(Mishaps.Kind.FLIPPED_IN_REPOSITORY, Mishaps.Kind.VANISHED_REPOSITORY));
            }
            for (int load = 1; load <= loads; load++) {
                if (load % kinds.size() == 1) {
                    Collections.shuffle(kinds, random);
                }
                round(load, kinds.get(load % kinds.size()), mishaps, readers);
            }
            requireNoLeak();
            System.out.printf(
                    Locale.ROOT,
                    "%d loads in %d s. %,d replies, none wrong. %,d reads failed while a node was down or damaged. No file leaked.%n",
                    loads,
                    clock.elapsed().toSeconds(),
                    readers.replies(),
                    readers.failures());
            System.out.println(
                    mishaps.hasSmallDisks()
                            ? "Full disks were real."
                            : "A limit on the size of files stood in for full disks.");
            outcomes.forEachEntry((outcome, count) -> System.out.printf(Locale.ROOT, "%4d  %s%n", count, outcome));
        }
    }

    private void round(int load, Mishaps.Kind kind, Mishaps mishaps, Readers readers)
            throws IOException, InterruptedException {
        boolean merge = random.nextInt(3) == 0;
        List<Integer> groups = IntStream.range(0, Rows.GROUPS)
                .filter(group -> !merge || random.nextInt(10) == 0)
                .boxed()
                .toList();
        UnaryOperator<List<Integer>> apply = before -> IntStream.range(0, Rows.GROUPS)
                .mapToObj(group -> groups.contains(group) ? (Integer) load : before.get(group))
                .toList();
        Rows.write(cluster.folder(), load, merge, groups);
        awaitLock();

        Cluster.Command first = cluster.start("submit", "job.yaml");
        Mishaps.Struck struck = mishaps.strike(kind, first.process(), usual);
        int exit = first.finish();
        checkState(
                struck.exits().contains(exit),
                "load %s ended with %s after %s: %s",
                load,
                exit,
                kind,
                Files.readString(first.err()));
        struck.end().run();

        String before = live;
        live = cluster.converge();
        boolean switched = !contents.containsKey(live);
        if (switched) {
            // A merge builds on what is live when it starts, which a rollback may have changed by then.
            contents.put(live, apply.apply(contentOf(kind == Mishaps.Kind.ROLLBACK ? previous() : before)));
        }
        checkState(switched || exit != 0 || kind == Mishaps.Kind.ROLLBACK, "load %s succeeded, and is not live", load);
        if (switched || exit == 0) {
            committed.add(load);
        }
        readers.requireTable(contentOf(live));
        readers.requireOnly(committed);
        struck.tidy().run();
        String outcome = Ascii.toLowerCase(kind.name()).replace('_', ' ') + ": exit " + exit
                + (switched ? ", switched" : ", not switched");
        outcomes.add(outcome);
        System.err.println("Load " + load + (merge ? ", a merge, " : ", ") + outcome);

        if (exit != 0 && kind != Mishaps.Kind.ROLLBACK) {
            committed.add(load);
            submit(apply.apply(contentOf(live)));
            live = cluster.converge();
            readers.requireTable(contentOf(live));
        }
    }

    private void submit(List<Integer> content) throws IOException, InterruptedException {
        awaitLock();
        Stopwatch clock = Stopwatch.createStarted();
        JsonNode summary = cluster.start("submit", "job.yaml").result();
        checkState(summary.path("state").asText().equals("live"), "a load with no mishap did not go live: %s", summary);
        contents.put(summary.path("version").asText(), content);
        if (!summary.path("reused").asBoolean()) {
            usual = clock.elapsed();
        }
    }

    /** A lease outlives a submit that was killed. */
    private void awaitLock() throws IOException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            Optional<Closeable> lock = cluster.storage().tryLock("locks/t");
            if (lock.isPresent()) {
                lock.get().close();
                return;
            }
            checkState(waited.elapsed().compareTo(Cluster.PATIENCE) < 0, "the table's lock is never freed");
            Thread.sleep(1000);
        }
    }

    private String previous() throws IOException, InterruptedException {
        return Streams.stream(cluster.start("versions", "t").result().path("versions"))
                .filter(version -> version.path("note").asText().contains("rollback leads here"))
                .findFirst()
                .orElseThrow()
                .path("version")
                .asText();
    }

    private List<Integer> contentOf(String version) {
        return requireNonNull(contents.get(version), version);
    }

    private void requireNoLeak() throws IOException, InterruptedException {
        awaitLock();
        cluster.start("gc").result();
        cluster.start("verify", "t").result();
        Set<String> kept = Set.copyOf(cluster.start("versions", "t").result().findValuesAsText("version"));
        Storage storage = cluster.storage();
        Set<String> used = new HashSet<>(kept);
        for (String version : kept) {
            used.addAll(new ObjectMapper()
                    .readTree(storage.read("tables/t/" + version + "/manifest.json")
                            .orElseThrow())
                    .path("runs")
                    .findValuesAsText("version"));
        }
        checkState(used.containsAll(storage.list("tables/t")), "the repository has a folder that no version uses");
        for (String version : used) {
            checkState(
                    storage.list("tables/t/" + version).stream()
                            .allMatch(file -> file.matches(".*\\.sst|manifest\\.json")),
                    "%s has a stray file",
                    version);
        }
        for (String node : Cluster.NODES) {
            requireOnly(cluster.dataOf(node).resolve("t"), Sets.union(kept, Set.of("current")));
        }
        requireOnly(cluster.folder().resolve("home/tmp"), Set.of("lock"));
    }

    private static void requireOnly(Path folder, Set<String> names) throws IOException {
        for (Path file : MoreFiles.listFiles(folder)) {
            checkState(names.contains(file.getFileName().toString()), "%s leaked", file);
        }
    }
}
