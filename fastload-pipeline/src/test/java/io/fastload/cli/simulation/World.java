package io.fastload.cli.simulation;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multiset;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.ingest.rollout.Reach;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.SlotSet;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A site in memory. The load, the planner, the log, the rollout and the nodes are the product's own code. */
final class World {
    static final List<TableName> TABLES = List.of(new TableName("t"), new TableName("u"));

    /** One in each quarter of the slots, for every table. */
    static final List<String> KEYS = List.of("{b}", "{c}", "{d}", "{a}");

    static final List<RoutingTable> ROUTINGS = List.of(
            routing(route("a", "0-8191", null), route("b", "8192-16383", null), route("c", "0-8191", "a")),
            routing(
                    route("a", "0-4095", null),
                    route("b", "8192-16383", null),
                    route("c", "8192-16383", "b"),
                    route("d", "4096-8191", null)),
            routing(route("b", "0-16383", null), route("d", "0-16383", "b")));

    static final LocalDateTime START = LocalDateTime.of(2024, 3, 1, 0, 0);

    final Random random;
    /** How many files the log's folder takes. A low limit makes a short log go through the archive. */
    final int mostEntries;

    final boolean loadsItsTables;
    final Scheduler scheduler;
    final NavigableMap<String, byte[]> files = new TreeMap<>();
    /** Each entry as it was first written, whatever has become of its file. */
    final NavigableMap<String, byte[]> everyEntry = new TreeMap<>();
    /** The files that are written, and have yet to get their names. */
    final Map<Object, String> unnamed = new HashMap<>();

    final List<Life> commands = new ArrayList<>();
    final Multimap<String, Life> deposed = ArrayListMultimap.create();
    Instant now = START.plusDays(4).toInstant(ZoneOffset.UTC);
    final Map<String, Life> locks = new HashMap<>();
    final Map<String, Machine> machines = new TreeMap<>();
    final Invariants invariants = new Invariants(this);
    private final Multiset<String> events;
    /** The sites that it sends copies to. They share its schedule. */
    final List<World> others = new ArrayList<>();

    World(long seed, Multiset<String> events) {
        this.events = events;
        loadsItsTables = true;
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        mostEntries = random.nextInt(3) == 0 ? 3 + random.nextInt(8) : Integer.MAX_VALUE;
        scheduler = new Scheduler(random, () -> {
            invariants.atAnyMoment();
            others.forEach(other -> other.invariants.atAnyMoment());
        });
        addMachines();
    }

    /** Another site in the same schedule. */
    World(World home) {
        events = home.events;
        loadsItsTables = false;
        random = home.random;
        mostEntries = Integer.MAX_VALUE;
        scheduler = home.scheduler;
        addMachines();
        home.others.add(this);
    }

    private void addMachines() {
        ROUTINGS.get(1).nodes().forEach(node -> machines.put(node.id(), new Machine(node.id(), ROUTINGS.get(1), this)));
    }

    Repository repositoryOf(Life life) {
        return new Repository(new MemoryStorage(files, life), this::tick);
    }

    Rollout rolloutOf(Life life, Repository repository) {
        Reach reach = new Reach(node -> machines.get(node.id()).reachedFrom(life), Runnable::run);
        repository.log().witnesses().ofSite(() -> new Nodes(ROUTINGS.get(1), reach).positions());
        return new Rollout(repository, reach, life.warnings::add);
    }

    /** Faults strike only while the schedule runs, and not in the set-up or the healing. */
    boolean strikes(int oneIn, String fault) {
        boolean strikes = scheduler.isRunning() && random.nextInt(oneIn) == 0;
        if (strikes) {
            count(fault);
        }
        return strikes;
    }

    Instant tick() {
        now = strikes(20, "clock jumps") ? now.plus(Duration.ofDays(random.nextInt(61) - 30)) : now.plusMillis(1);
        return now;
    }

    void count(String event) {
        events.add(event);
    }

    void committed(Life by, String name, byte[] entry) {
        scheduler.check(() -> {
            Invariants.require("NO NUMBER IS COMMITTED TWICE", everyEntry.putIfAbsent(name, entry) == null);
            invariants.afterCommit(by);
        });
    }

    void pause(int longest) {
        IntStream.range(0, random.nextInt(longest)).forEach(step -> scheduler.step());
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static boolean succeeds(Runnable action) {
        try {
            action.run();
            return true;
        } catch (FastLoadException | Scheduler.Killed e) {
            return false;
        }
    }

    private static RoutingTable routing(Route... nodes) {
        return new RoutingTable(1, List.of(nodes));
    }

    private static Route route(String id, String slots, String replicaOf) {
        return new Route(id, id + ":1", id + ":2", SlotSet.parse(slots), replicaOf);
    }
}
