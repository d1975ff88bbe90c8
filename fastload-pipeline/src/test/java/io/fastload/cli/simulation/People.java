package io.fastload.cli.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.pipeline.MadeUpLoad;
import io.fastload.cli.pipeline.Order;
import io.fastload.cli.pipeline.Outcome;
import io.fastload.ingest.rollout.Rerouting;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.ingest.rollout.Switches;
import io.fastload.ingest.rollout.Upkeep;
import io.fastload.rules.template.Variables;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.log.internal.LogRepair;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.Slots;
import io.fastload.sst.storage.internal.DamagedFiles;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** What schedulers and operators run. Each command is a process of its own, which may be killed at any step. */
final class People {
    private interface Action {
        void run(Life life, Rollout rollout, Repository repository) throws IOException;
    }

    private static final Map<Integer, Long> SLOT_KEYS =
            World.KEYS.stream().collect(toMap(key -> Slots.of(key.getBytes(UTF_8)), key -> 1L));
    private static final Table<TableName, Boolean, Job> JOBS = jobs();

    private final World world;
    private int versions;

    People(World world) {
        this.world = world;
    }

    private static Table<TableName, Boolean, Job> jobs() {
        Table<TableName, Boolean, Job> jobs = HashBasedTable.create();
        for (TableName table : World.TABLES) {
            for (boolean merge : List.of(false, true)) {
                String yaml =
                        "table: %s\nmode: %s\nsource: {files: /in}\nkey: \"${id}\"\nvalue: {text: v}\nkeep_versions: 2\n";
                jobs.put(
                        table,
                        merge,
                        JobFile.parse(
                                "job",
                                yaml.formatted(table, merge ? "merge" : "replace"),
                                new Variables(LocalDate.EPOCH, Map.of())));
            }
        }
        return jobs;
    }

    /**
     * @param day null for a load with no date
     * @param rows loads with the same number have the same input
     */
    void load(TableName table, boolean merge, Integer day, long rows, Set<Order.Flag> flags) {
        Order order =
                new Order(JOBS.get(table, merge), day == null ? null : World.START.plusDays(day), Duration.ZERO, flags);
        run(Life.Role.LOAD, List.of(table), (life, rollout, repository) -> {
            life.order = order;
            try (Closeable lock = repository.lock(table)) {
                life.fenceEarlierHolders("locks/" + table);
                VersionId version = new VersionId(String.format(Locale.ROOT, "20240229-000000-%06d", ++versions));
                Outcome outcome = new MadeUpLoad(order, version, rows, SLOT_KEYS, name -> {
                            life.step();
                            world.files.put(name, new byte[0]);
                        })
                        .run(repository, rollout);
                world.invariants.history.afterLoad(life, outcome);
                if (outcome.reused() && world.scheduler.isRunning()) {
                    world.count("reused builds");
                }
            }
        });
    }

    void anyLoad() {
        Random random = world.random;
        int kind = random.nextInt(12);
        load(
                world.any(World.TABLES),
                random.nextInt(5) < 2,
                random.nextInt(8) == 0 ? null : 1 + random.nextInt(6),
                random.nextInt(3),
                kind < 2 ? Set.of(Order.Flag.NO_SWITCH) : kind == 2 ? Set.of(Order.Flag.ALLOW_OLDER) : Set.of());
    }

    void rollBack(List<TableName> tables, boolean full) {
        run(full ? Life.Role.FULL_ROLLBACK : Life.Role.ROLLBACK, tables, (life, rollout, repository) -> {
            List<TableState> seen =
                    tables.stream().map(repository.log().read()::require).toList();
            if (full) {
                new Switches(rollout).rollBackFullLoads(seen);
            } else {
                new Switches(rollout).rollBack(seen);
            }
        });
    }

    void repair() {
        run(
                Life.Role.OTHER,
                List.of(),
                (life, rollout, repository) -> new LogRepair(new DamagedFiles(repository.storage(), world.now)).mend());
    }

    void anyCommand() {
        TableName one = world.any(World.TABLES);
        List<TableName> some = world.random.nextBoolean() ? List.of(one) : World.TABLES;
        switch (world.random.nextInt(9)) {
            case 0, 1 -> rollBack(some, world.random.nextBoolean());

            case 2, 3 ->
                run(Life.Role.SWITCH, some, (life, rollout, repository) -> {
                    SiteState seen = repository.log().read();
                    Map<TableName, Version> chosen = Maps.toMap(
                            some, table -> world.any(seen.require(table).versions()));
                    life.chosen = chosen;

                    life.entriesAtStart = seen.entries();
                    new Switches(rollout).switchTo(chosen, world.random.nextBoolean());
                });
            case 4 -> hold(one, world.random.nextInt(3) > 0);
            case 5 ->
                run(
                        Life.Role.DISCARD,
                        List.of(),
                        (life, rollout, repository) -> new Upkeep(rollout)
                                .discard(
                                        one,
                                        List.of(world.any(repository
                                                .log()
                                                .read()
                                                .require(one)
                                                .versions()))));
            case 6 -> collect(one);
            default -> route(world.any(World.ROUTINGS));
        }
    }

    void hold(TableName table, boolean holds) {
        run(
                Life.Role.OTHER,
                List.of(),
                (life, rollout, repository) ->
                        new Upkeep(rollout).hold(table, holds ? new TableState.Hold("ops", Instant.EPOCH, "") : null));
    }

    void collect(TableName table) {
        run(Life.Role.OTHER, List.of(), (life, rollout, repository) -> new Upkeep(rollout).collect(table));
    }

    void route(RoutingTable routing) {
        run(Life.Role.OTHER, List.of(), (life, rollout, repository) -> new Rerouting(rollout).apply(routing.nodes()));
    }

    private void run(Life.Role role, List<TableName> tables, Action action) {
        boolean doomed = world.scheduler.isRunning() && world.random.nextInt(4) == 0;
        Life life = new Life(world, role, tables, doomed ? world.random.nextInt(120) : -1);
        world.commands.add(life);
        Repository repository = world.repositoryOf(life);
        Rollout rollout = world.rolloutOf(life, repository);
        try {
            action.run(life, rollout, repository);

        } catch (FastLoadException | IOException e) {
            assertThat(world.scheduler.isRunning())
                    .as("HEALED SITE WORKS: %s", e)
                    .isTrue();
            world.invariants.afterFailure(life, e);
        } catch (Scheduler.Killed e) {
            world.count("commands that ended without a word");
        } finally {
            life.dead = true;
            world.commands.remove(life);
        }
    }
}
