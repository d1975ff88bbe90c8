package io.fastload.cli.simulation;

import io.fastload.cli.pipeline.Order;
import io.fastload.sst.TableName;
import io.fastload.sst.log.Version;
import io.fastload.sst.storage.Storage;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One run of a command or an agent. Once it is killed it can touch nothing, and its locks are free. */
final class Life {
    /** What a command set out to do, for the invariants. */
    enum Role {
        LOAD,
        SWITCH,
        ROLLBACK,
        FULL_ROLLBACK,
        DISCARD,
        COPY,
        OTHER
    }

    final World world;
    final Role role;
    final List<TableName> tables;

    /** Those of the product that it may hold. No other actor may run then, since it could block outside the scheduler. */
    final List<Object> monitors = new ArrayList<>();

    final List<String> warnings = new ArrayList<>();
    /** The length of the log when it began. */
    final int born;
    /** What a load was asked to do. */
    Order order;
    /** What a switch was asked to do, and what it saw. */
    Map<TableName, Version> chosen;

    long entriesAtStart;
    /** Whether another has taken over its table's lock, and begun to work. */
    boolean fenced;

    boolean dead;
    boolean changedLive;
    boolean sawFailedWrite;
    private int stepsLeft;
    /** Null unless it is the visit of a process to another site. */
    private Life process;

    /** @param steps how long it lives; negative for as long as it likes */
    Life(World world, Role role, List<TableName> tables, int steps) {
        this.world = world;
        this.role = role;
        this.tables = tables;
        stepsLeft = steps;
        born = world.everyEntry.size();
    }

    /** What this process does at another site. It is killed with it. */
    Life visit(World site, TableName table) {
        Life visit = new Life(site, Role.COPY, List.of(table), -1);
        visit.process = this;
        return visit;
    }

    void step() {
        if (process != null) {
            process.step();
            return;
        }
        if (!dead && monitors.stream().noneMatch(Thread::holdsLock)) {
            world.scheduler.step();
        }
        if (!dead && stepsLeft-- == 0) {
            dead = true;
            world.count("killed commands");
        }
        if (dead) {
            throw new Scheduler.Killed();
        }
    }

    Optional<Closeable> tryLock(String name) {
        step();
        Life holder = world.locks.get(name);
        if (holder != null && !holder.dead) {
            if (!name.startsWith("locks/") || !world.strikes(3, "lost leases")) {
                return Optional.empty();
            }
            world.deposed.put(name, holder);
        }
        world.locks.put(name, this);
        return Optional.of(new Storage.Lock() {
            @Override
            public boolean isHeld() {
                step();
                return world.locks.get(name) == Life.this;
            }

            @Override
            public void close() {
                world.locks.remove(name, Life.this);
            }
        });
    }

    void fenceEarlierHolders(String lock) {
        if (world.locks.get(lock) == this) {
            world.deposed.removeAll(lock).forEach(earlier -> earlier.fenced = true);
        }
    }

    Closeable lock(String name) {
        return Stream.generate(() -> tryLock(name))
                .flatMap(Optional::stream)
                .findFirst()
                .orElseThrow();
    }
}
