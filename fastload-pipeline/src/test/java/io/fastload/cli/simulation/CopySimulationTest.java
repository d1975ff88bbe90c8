package io.fastload.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import io.fastload.cli.internal.site.Stage;
import io.fastload.cli.internal.sites.Destination;
import io.fastload.cli.internal.sites.RolloutRecords;
import io.fastload.cli.internal.sites.SiteRollouts;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteLog;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Rollouts from home through a canary to a last site race with loads, operators and failures at all three. */
class CopySimulationTest {
    private static final TableName TABLE = World.TABLES.get(0);
    private static final List<Stage> STAGES =
            List.of(new Stage("canary", Duration.ZERO), new Stage("last", Duration.ZERO));
    private static final int SCHEDULES = Math.max(1, SimulationTest.SCHEDULES / 10);

    @Test
    void theInvariantsHoldInEverySchedule() {
        Multiset<String> events = ConcurrentHashMultiset.create();
        IntStream.range(SimulationTest.FIRST, SimulationTest.FIRST + SCHEDULES)
                .parallel()
                .forEach(seed -> {
                    try {
                        new Sites(new World(seed, events)).play();
                    } catch (AssertionError | RuntimeException e) {
                        throw new AssertionError("schedule " + seed + ": " + e.getMessage(), e);
                    }
                });
        LoggerFactory.getLogger(CopySimulationTest.class).info("In {} schedules: {}", SCHEDULES, events);
        assertThat(List.of(
                        "commits by COPY",
                        "commits by ROLLBACK",
                        "rollouts STOPPED",
                        "rollouts FAILING",
                        "rollouts DONE",
                        "killed commands",
                        "killed agents",
                        "hangs"))
                .allSatisfy(event -> assertThat(events.count(event)).as(event).isGreaterThanOrEqualTo(SCHEDULES / 10));
    }

    private static final class Sites implements Invariants.Watcher {
        private final World home;
        private final List<World> inOrder;
        private final Map<World, People> people;
        /** What each merge was put on top of. */
        private final Map<VersionId, VersionId> parents = new HashMap<>();

        private final SetMultimap<World, VersionId> rolledBack = HashMultimap.create();
        private final SetMultimap<World, VersionId> everLive = HashMultimap.create();
        /** What home and the earlier stages had rolled back when a copy began. */
        private final Map<Life, Set<VersionId>> knownBad = new HashMap<>();

        private final List<VersionId> built = new ArrayList<>();

        Sites(World home) {
            this.home = home;
            inOrder = List.of(home, new World(home), new World(home));
            people = Maps.toMap(inOrder, People::new);
            inOrder.forEach(site -> site.invariants.watcher = this);
        }

        void play() {
            for (World site : inOrder) {
                site.machines.values().forEach(Machine::start);
                people.get(site).route(site.any(World.ROUTINGS));
            }
            for (int day = 0; day < 2; day++) {
                submit(false, day, day);
            }
            inOrder.forEach(site -> site.machines.values().forEach(Machine::catchUp));
            Scheduler scheduler = home.scheduler;
            scheduler.spawn(() -> SimulationTest.repeat(
                    home,
                    5,
                    () -> submit(home.random.nextBoolean(), 1 + home.random.nextInt(6), home.random.nextInt(6))));
            scheduler.spawn(() -> SimulationTest.repeat(home, 6, this::advance));
            scheduler.spawn(() -> SimulationTest.repeat(home, 5, this::operate));
            scheduler.spawn(() -> SimulationTest.repeat(home, 2, () -> SimulationTest.crash(home.any(inOrder))));
            scheduler.spawn(() -> SimulationTest.repeat(
                    home, 6, () -> home.any(inOrder).machines.values().forEach(Machine::catchUp)));
            scheduler.run();

            for (World site : inOrder) {
                site.machines.values().stream()
                        .filter(machine -> machine.node == null)
                        .forEach(Machine::start);
                people.get(site).hold(TABLE, false);
            }
            submit(false, 7, 100);
            for (World site : inOrder) {
                Invariants.require("A ROLLOUT REACHES EVERY SITE", liveAt(site).equals(Iterables.getLast(built)));
                people.get(site).collect(TABLE);
                site.machines.values().forEach(Machine::catchUp);
                site.invariants.afterHealing();
            }
        }

        private void submit(boolean merge, int day, long rows) {
            people.get(home).load(TABLE, merge, day, rows, Set.of());
            asAProcess(life -> {
                Repository repository = home.repositoryOf(life);
                TableState table = repository.log().read().require(TABLE);
                new RolloutRecords(repository)
                        .open(TABLE, table.require(table.live().orElseThrow()), STAGES, List.of());
            });
            advance();
        }

        private void operate() {
            home.pause(600);
            People there = people.get(inOrder.get(home.any(List.of(0, 1, 1, 2))));
            switch (home.random.nextInt(6)) {
                case 0 -> there.hold(TABLE, home.random.nextBoolean());
                case 1 -> there.collect(TABLE);
                default -> there.rollBack(List.of(TABLE), false);
            }
        }

        private void advance() {
            asAProcess(life -> new SiteRollouts(
                            home.repositoryOf(life),
                            new Destination.Finder() {
                                @Override
                                public <T> T with(String name, Function<Destination, T> use) {
                                    int place = 1
                                            + Lists.transform(STAGES, Stage::site)
                                                    .indexOf(name);
                                    World site = inOrder.get(place);
                                    Life visit = life.visit(site, TABLE);
                                    knownBad.put(
                                            visit,
                                            inOrder.subList(0, place).stream()
                                                    .flatMap(earlier -> rolledBack.get(earlier).stream())
                                                    .collect(Collectors.toSet()));
                                    Repository repository = site.repositoryOf(visit);
                                    try {
                                        return use.apply(
                                                new Visited(name, repository, site.rolloutOf(visit, repository)));
                                    } finally {
                                        visit.dead = true;
                                    }
                                }
                            },
                            rollout -> {
                                if (home.scheduler.isRunning()) {
                                    home.count("rollouts " + rollout.state());
                                }
                            })
                    .advance(TABLE));
        }

        private void asAProcess(Consumer<Life> work) {
            Life life = new Life(
                    home,
                    Life.Role.OTHER,
                    List.of(),
                    home.scheduler.isRunning() && home.random.nextInt(4) == 0 ? home.random.nextInt(400) : -1);
            boolean succeeded = World.succeeds(() -> work.accept(life));
            life.dead = true;
            Invariants.require("HEALED SITE WORKS", succeeded || home.scheduler.isRunning());
        }

        @Override
        public void afterCommit(Life by, SiteState before, SiteState after) {
            for (Version version : after.table(TABLE).map(TableState::versions).orElse(List.of())) {
                if (by.world == home && !built.contains(version.id())) {
                    built.add(version.id());
                    parents.put(version.id(), version.traits().load().parent());
                }
            }
            VersionId from = before.live().get(TABLE);
            VersionId to = after.live().get(TABLE);
            if (Objects.equals(from, to)) {
                return;
            }
            everLive.put(by.world, to);
            if (by.role == Life.Role.ROLLBACK) {
                rolledBack.put(by.world, from);
            } else if (by.role == Life.Role.COPY) {
                Invariants.require(
                        "STAGES GO IN ORDER",
                        everLive.get(inOrder.get(inOrder.indexOf(by.world) - 1)).stream()
                                .anyMatch(earlier -> built.indexOf(earlier) >= built.indexOf(to)));
                Invariants.require(
                        "A ROLLBACK STOPS A ROLLOUT",
                        Stream.iterate(to, Objects::nonNull, parents::get).noneMatch(knownBad.get(by)::contains));
                Invariants.require("A ROLLOUT NEVER GOES BACK", built.indexOf(to) > built.indexOf(from));
            }
        }

        private static VersionId liveAt(World site) {
            return new SiteLog(new MemoryStorage(site.everyEntry, null))
                    .read()
                    .live()
                    .get(TABLE);
        }
    }

    private record Visited(String name, Repository repository, Rollout nodes) implements Destination {
        @Override
        public SiteState state() {
            return repository.log().read();
        }

        @Override
        public RoutingTable routing(SiteState state) {
            return state.routing();
        }

        @Override
        public long rate() {
            return Long.MAX_VALUE;
        }

        @Override
        public int threads() {
            return 1;
        }

        @Override
        public void requireFit() {}

        @Override
        public void requireRoom(
                SiteState state, List<Change> adding, Manifest version, Retention retention, boolean switches) {}
    }
}
