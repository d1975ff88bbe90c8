package io.fastload.cli.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.fastload.ingest.store.LoadingException;
import io.fastload.ingest.store.MovedException;
import io.fastload.ingest.store.Snapshot;
import io.fastload.sst.CommittedException;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.SiteLog;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.Slots;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What must hold whatever the schedule. docs/reliability.md lists them by these names. */
final class Invariants {
    private final World world;
    private final SiteLog log;
    private final Set<String> everLive = new HashSet<>();
    private final Set<String> rolledBack = new HashSet<>();
    private final Map<VersionId, List<String>> filesOf = new HashMap<>();
    final History history = new History();
    Watcher watcher = (by, before, after) -> {};
    private SiteState state;

    /** Checks what must hold between sites. */
    interface Watcher {
        void afterCommit(Life by, SiteState before, SiteState after);
    }

    Invariants(World world) {
        this.world = world;
        log = new SiteLog(new MemoryStorage(world.everyEntry, null));
        state = log.read();
    }

    void afterManifest(byte[] json) {
        Manifest manifest = Json.readStored(json, Manifest.class, "manifest");
        String table = "tables/" + manifest.table() + "/";
        filesOf.put(
                manifest.version(),
                Stream.concat(
                                Stream.of(table + manifest.version() + "/manifest.json"),
                                manifest.files().stream().map(file -> table + file.version() + "/" + file.name()))
                        .toList());
        history.afterManifest(manifest);
    }

    void atAnyMoment() {
        for (TableState table : state.tables()) {
            for (Version version : table.versions()) {
                require("KEPT VERSIONS HAVE THEIR FILES", world.files.keySet().containsAll(filesOf.get(version.id())));
            }
        }

        for (Machine machine : world.machines.values()) {
            machine.links.forEach((table, version) -> require(
                    "LINKS LEAD TO WHOLE, COMMITTED COPIES",
                    machine.copies.containsKey(new Machine.Id(table, version)) && everLive.contains(version.name())));
            if (machine.node != null && machine.mayAnswerAnew()) {
                for (TableName table : state.live().keySet()) {
                    Set<String> answers = answers(machine, table);
                    require("NO FALSE MISS", !answers.contains("null"));
                    require("ONE VERSION A REPLY", answers.size() <= 1);
                    require("ONLY COMMITTED VERSIONS ARE SERVED", everLive.containsAll(answers));
                }
            }
        }
    }

    void afterCommit(Life by) {
        SiteState before = state;
        state = log.read();
        require("A LOST LEASE PUBLISHES NOTHING", !by.fenced);
        if (world.loadsItsTables) {
            history.afterCommit(by, before, state);
        }
        watcher.afterCommit(by, before, state);
        Map<TableName, VersionId> switched = Maps.filterEntries(
                state.live(), live -> !live.getValue().equals(before.live().get(live.getKey())));
        boolean rerouted = before.routing() != null && !before.routing().hasSameNodes(state.routing());
        (rerouted ? state.live() : switched).forEach(this::requirePrepared);
        switched.forEach((table, version) -> requireLegal(
                by.role, before.require(table), state.require(table).require(version)));
        require(
                "A LIVE TABLE STAYS LIVE",
                state.live().keySet().containsAll(before.live().keySet()));
        if (!switched.isEmpty()) {
            require(
                    "TABLES SWITCH TOGETHER",
                    !by.changedLive
                            && (by.role == Life.Role.SWITCH
                                    ? state.live()
                                            .entrySet()
                                            .containsAll(Maps.transformValues(by.chosen, Version::id)
                                                    .entrySet())
                                    : switched.keySet().equals(Set.copyOf(by.tables))));
            by.changedLive = true;
        }
        if (world.scheduler.isRunning() && (rerouted || !switched.isEmpty())) {
            world.count(rerouted ? "routing changes" : "commits by " + by.role);
        }
    }

    void afterFailure(Life life, Exception failure) {
        require(
                "A FAILURE CHANGES NOTHING, OR SAYS SO",
                !life.changedLive || life.sawFailedWrite || failure.getCause() instanceof CommittedException);
    }

    void afterHealing() {
        atAnyMoment();
        for (Route node : state.routing().nodes()) {
            Machine machine = world.machines.get(node.id());
            state.live()
                    .forEach((table, version) -> require(
                            "NODES CONVERGE",
                            answers(machine, table).equals(Set.of(version.name()))
                                    && version.equals(machine.links.get(table))
                                    && !machine.node.needsWork(table)));
            history.wayBack.forEach((table, version) -> require(
                    "THE WAY BACK CAN BE SERVED",
                    machine.copies.containsKey(new Machine.Id(table, version))
                            && !machine.damaged.contains(new Machine.Id(table, version))));
            require(
                    "NOTHING LEAKS",
                    Sets.union(machine.copies.keySet(), machine.partial).stream()
                            .allMatch(id -> state.require(id.table())
                                    .version(id.version())
                                    .isPresent()));
        }
        for (String file : world.files.subMap("tables/", "tables0").keySet()) {
            List<String> parts = Splitter.on('/').splitToList(file);
            require(
                    "NOTHING LEAKS",
                    state.require(new TableName(parts.get(1))).folders().contains(new VersionId(parts.get(2))));
        }
    }

    private void requirePrepared(TableName table, VersionId version) {
        Machine.Id id = new Machine.Id(table, version);
        for (Route primary : state.routing().primaries()) {
            require(
                    "EVERY SLOT IS PREPARED BEFORE A COMMIT",
                    state.routing().shardOf(primary).stream()
                            .map(node -> world.machines.get(node.id()))
                            .flatMap(machine -> Stream.concat(
                                    Stream.ofNullable(machine.copies.get(id)), machine.lost.get(id).stream()))
                            .anyMatch(copy -> copy.slots().containsAll(primary.slots())));
        }
    }

    private void requireLegal(Life.Role role, TableState before, Version version) {
        String data = before.name() + " " + version.traits().content();
        if (everLive.add(version.id().name())
                && version.traits().merge()
                && !version.isCopy()
                && before.require(version.id()).stage().isNew()) {
            require("A MERGE FOLLOWS ITS BASE", before.isLive(version.traits().base()));
        }
        switch (role) {
            case LOAD, COPY -> {
                require("A HOLD HOLDS", before.hold() == null);
                require("A LOAD NEVER UNDOES A ROLLBACK", !rolledBack.contains(data));
            }
            case ROLLBACK -> {
                require("ROLLBACKS WALK BACKWARDS", before.previous().equals(Optional.of(version.id())));
                rolledBack.add(before.name() + " "
                        + before.require(before.live().orElseThrow()).traits().content());
            }
            case FULL_ROLLBACK ->
                rolledBack.add(before.name() + " "
                        + before.descentOf(before.live().orElseThrow()).content());
            case SWITCH ->
                List.of(data, before.name() + " " + version.descent().content()).forEach(rolledBack::remove);
            default -> require("ONLY LOADS, SWITCHES AND ROLLBACKS SWITCH", false);
        }
    }

    /** What one command that reads every key would get from a node. A redirect or LOADING is no answer. */
    private Set<String> answers(Machine machine, TableName table) {
        Set<String> answers = new HashSet<>();
        try (Snapshot data = machine.node.catalog().snapshot()) {
            for (String name : World.KEYS) {
                byte[] key = (table + ":" + name).getBytes(UTF_8);
                try {
                    data.requireSlot(Slots.of(key));
                    answers.add(String.valueOf(data.get(key)));
                } catch (MovedException | LoadingException e) {
                    world.count("reads that were sent elsewhere");
                }
            }
        }
        return answers;
    }

    static void require(String invariant, boolean holds) {
        if (!holds) {
            throw new AssertionError(invariant);
        }
    }
}
