package io.fastload.ingest.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.CommittedException;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/** Changes what a site serves, in two phases: nodes prepare, one log entry commits, and then nodes swap. */
public final class Rollout {
    private static final int MOST_ROUTING_CHANGES = 5;

    /** What to commit, given the newest state. It is asked again if another writer gets in first. */
    interface Decision {
        /** @param routing the number of the routing table that the nodes have prepared for */
        List<Change> decide(SiteState state, int routing);
    }

    private final Repository repository;
    private final Reach reach;
    private final Consumer<String> warnings;

    public Rollout(Repository repository, Reach reach, Consumer<String> warnings) {
        this.repository = repository;
        this.reach = reach;
        this.warnings = warnings;
    }

    Repository repository() {
        return repository;
    }

    Nodes nodes(RoutingTable routing) {
        return new Nodes(routing, reach);
    }

    void warn(String warning) {
        warnings.accept(warning);
    }

    /**
     * Prepares versions, commits a decision about them together with the removal of those that it makes surplus, and has the nodes follow.
     *
     * @param grace how long to wait for more nodes once each slot has a copy
     * @param check sees each version's number of keys before the commit, and may throw
     * @param outcome what is true once the entry is in the log, whatever fails afterwards
     */
    @CanIgnoreReturnValue
    SiteState change(
            Map<TableName, VersionId> versions,
            Duration grace,
            Consumer<Map<TableName, Long>> check,
            Decision decision,
            Function<SiteState, String> outcome) {
        for (int attempt = 0; attempt < MOST_ROUTING_CHANGES; attempt++) {
            Nodes nodes = nodes(requireNonNull(repository.log().read().routing()));
            Preparation prepared = Preparation.of(versions, nodes, repository, grace);
            prepared.failed()
                    .forEach(answer ->
                            warn(answer.problem() + ". Another node has its slots, and it will catch up by itself"));
            check.accept(prepared.keys());
            AtomicBoolean rerouted = new AtomicBoolean();
            Commit commit = commit(state -> {
                rerouted.set(!nodes.routing().equals(state.routing()));
                return rerouted.get()
                        ? List.of()
                        : withUpkeep(decision.decide(state, nodes.routing().number()), state, versions, prepared);
            });
            if (!rerouted.get()) {
                announce(commit, prepared.ready(), List.copyOf(versions.keySet()), outcome.apply(commit.after()));
                return commit.after();
            }
        }
        throw new FastLoadException(Fault.UNAVAILABLE, "the routing table keeps changing. Nothing was switched");
    }

    /** A log entry's effect. The two states are one if there was nothing to write. */
    record Commit(SiteState before, SiteState after) {}

    Commit commit(Function<SiteState, List<Change>> decide) {
        AtomicReference<SiteState> before = new AtomicReference<>();
        SiteState after = repository.log().commit(state -> {
            before.set(state);
            return decide.apply(state);
        });
        return new Commit(requireNonNull(before.get()), after);
    }

    /** Has nodes follow a commit, frees what it removed, and fails if some nodes have not followed. */
    void announce(Commit commit, List<Route> some, List<TableName> tables, String outcome) {
        List<Nodes.Answer<Boolean>> late;
        try {
            late = nodes(requireNonNull(commit.after().routing())).follow(some, tables);
        } catch (FastLoadException e) {
            throw new FastLoadException(
                    e.code(), outcome + ", and nodes may have yet to follow: " + e.problem(), new CommittedException());
        }
        free(commit, tables);
        if (!late.isEmpty()) {
            throw new FastLoadException(
                    ErrorCode.NODE_UNAVAILABLE,
                    outcome + ", but these nodes have yet to follow. They will when they can:\n"
                            + late.stream()
                                    .map(answer -> "  " + answer.problem())
                                    .collect(joining("\n")),
                    new CommittedException());
        }
    }

    /** Removes from the repository what the log needed before a commit and no longer does. */
    void free(Commit commit, List<TableName> tables) {
        for (TableName table : tables) {
            List<VersionId> kept = commit.after().table(table).stream()
                    .flatMap(known -> known.versions().stream())
                    .map(Version::id)
                    .toList();
            Optional<TableState> before = commit.before()
                    .table(table)
                    .filter(known -> known.versions().stream().anyMatch(version -> !kept.contains(version.id())));
            try {
                if (before.isPresent()) {
                    release(before.get());
                }
            } catch (IOException | FastLoadException e) {
                warn("cannot remove old versions of " + table + " from the repository, which fastload gc will do: "
                        + FastLoadException.describe(e));
            }
        }
    }

    /** A copy may be bringing a removed version's folder back, and then it clears up afterwards. */
    private void release(TableState before) throws IOException {
        boolean needsLock = before.hasCopies() && !repository.holdsLock(before.name());
        try (Closeable lock = needsLock ? repository.tryLock(before.name()).orElse(null) : null) {
            if (!needsLock || lock != null) {
                repository.release(before.name(), before.folders());
            }
        }
    }

    private List<Change> withUpkeep(
            List<Change> decided, SiteState state, Map<TableName, VersionId> versions, Preparation prepared) {
        List<Change> changes = new ArrayList<>(decided);
        SiteState next = state.with(decided);
        versions.forEach((name, version) -> {
            TableState table = next.require(name);
            long keys = requireNonNull(prepared.keys().get(name));
            if (!Objects.equals(table.require(version).keys(), keys)) {
                changes.add(new Change.Count(name, version, keys));
            }
            // A rollback removes nothing, so that the bad version can be looked at.
            if (decided.stream()
                    .noneMatch(
                            change -> change instanceof Change.RollBack || change instanceof Change.RollBackFullLoad)) {
                table.surplus(repository.clock().instant()).stream()
                        .filter(old -> !old.equals(version))
                        .forEach(old -> changes.add(new Change.Remove(name, old)));
            }
        });
        return changes;
    }
}
