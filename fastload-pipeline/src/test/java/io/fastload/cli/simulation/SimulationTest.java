package io.fastload.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.fastload.sst.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Loads, operators and failures race on one site. To repeat one schedule: {@code -Dfirst=SEED -Dschedules=1}. */
class SimulationTest {
    static final int FIRST = Integer.getInteger("first", 1);
    static final int SCHEDULES = Integer.getInteger("schedules", System.getenv("CI") == null ? 100 : 1000);

    @Test
    void theInvariantsHoldInEverySchedule() {
        Multiset<String> events = ConcurrentHashMultiset.create();

        IntStream.range(FIRST, FIRST + SCHEDULES).parallel().forEach(seed -> {
            try {
                play(new World(seed, events));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("schedule " + seed + ": " + e.getMessage(), e);
            }
        });

        org.slf4j.LoggerFactory.getLogger(SimulationTest.class).info("In {} schedules: {}", SCHEDULES, events);
        assertThat(List.of(
                        "commits by LOAD",
                        "commits by SWITCH",
                        "commits by ROLLBACK",
                        "routing changes",
                        "killed commands",
                        "killed agents",
                        "emptied disks",
                        "lost calls",
                        "late calls",
                        "commits by FULL_ROLLBACK",
                        "reused builds",
                        "lost leases",
                        "hangs",
                        "clock jumps",
                        "full folders",
                        "damaged entries",
                        "damaged heads and checkpoints",
                        "damaged copies"))
                .allSatisfy(event -> assertThat(events.count(event)).as(event).isGreaterThanOrEqualTo(SCHEDULES / 10));
    }

    private static void play(World world) {
        People people = new People(world);
        world.machines.values().forEach(Machine::start);
        people.route(world.any(World.ROUTINGS));
        for (int i = 0; i < 2; i++) {
            for (TableName table : World.TABLES) {
                people.load(table, false, i, i, Set.of());
            }
        }
        world.machines.values().forEach(Machine::catchUp);

        for (int i = 0; i < 2; i++) {
            world.scheduler.spawn(() -> repeat(world, 4, people::anyLoad));
            world.scheduler.spawn(() -> repeat(world, 4, people::anyCommand));
        }
        world.machines.values().forEach(machine -> world.scheduler.spawn(() -> repeat(world, 3, machine::catchUp)));
        world.scheduler.spawn(() -> repeat(world, 2, () -> crash(world)));
        Decay decay = new Decay(world);
        world.scheduler.spawn(() -> repeat(world, 2, decay::strike));
        world.scheduler.run();
        decay.heal(people);

        // Agents that are up must recover with no restart.
        world.machines.values().stream().filter(machine -> machine.node == null).forEach(Machine::start);
        World.TABLES.forEach(people::collect);
        world.machines.values().forEach(Machine::catchUp);
        world.invariants.afterHealing();
        List.copyOf(world.invariants.history.wayBack.keySet()).forEach(table -> people.rollBack(List.of(table), true));
        world.machines.values().forEach(Machine::catchUp);
        world.invariants.afterHealing();
    }

    static void crash(World world) {
        Machine machine = world.any(List.copyOf(world.machines.values()));
        world.pause(300);
        machine.kill();
        world.count("killed agents");
        if (world.strikes(4, "emptied disks")) {
            machine.wipe();
        }
        world.pause(80);
        machine.start();
    }

    static void repeat(World world, int times, Runnable action) {
        for (int i = 0; i < times; i++) {
            world.pause(100);
            action.run();
        }
    }
}
