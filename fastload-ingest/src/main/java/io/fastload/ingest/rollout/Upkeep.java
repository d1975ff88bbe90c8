package io.fastload.ingest.rollout;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.repository.Repository;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What operators do to a table besides switching it: hold it, and remove versions. */
public final class Upkeep {
    private final Rollout rollout;
    private final Repository repository;

    /**
     * What a collection removed of one table.
     *
     * @param folders the repository's, those of aborted loads included
     * @param busy whether a load was running, so that anything which might be its own was left
     */
    public record Collected(TableName table, List<VersionId> versions, List<VersionId> folders, boolean busy) {}

    public Upkeep(Rollout rollout) {
        this.rollout = rollout;
        repository = rollout.repository();
    }

    /**
     * Returns the table as it was.
     *
     * @param hold null to release the table
     */
    @CanIgnoreReturnValue
    public TableState hold(TableName table, TableState.@Nullable Hold hold) {
        return rollout.commit(state -> hold == null && state.require(table).hold() == null
                        ? List.of()
                        : List.of(new Change.SetHold(table, hold)))
                .before()
                .require(table);
    }

    /** Removes versions that are not live, and were not when the operator chose them. */
    public void discard(TableName name, List<Version> chosen) {
        Rollout.Commit commit = rollout.commit(state -> chosen.stream()
                .<Change>map(seen -> {
                    TableState table = state.require(name);
                    if (table.isLive(seen.id()) || table.require(seen.id()).stage() != seen.stage()) {
                        throw new FastLoadException(
                                ErrorCode.TABLE_BUSY,
                                "version " + seen.id() + " of " + name
                                        + (table.isLive(seen.id()) ? " is live" : " changed meanwhile")
                                        + ". Nothing was discarded");
                    }
                    return new Change.Remove(name, seen.id(), true);
                })
                .toList());
        rollout.free(commit, List.of(name));
        tidyNodes(commit.after(), List.of(name));
    }

    /** The caller holds the table's lock. */
    public void drop(TableName table) {
        Rollout.Commit commit = rollout.commit(state -> List.of(new Change.Drop(table)));
        rollout.announce(
                commit, requireNonNull(commit.after().routing()).nodes(), List.of(table), table + " is dropped");
    }

    /** Removes a table's versions beyond its retention, and what aborted loads left in the repository. */
    public Collected collect(TableName name) throws IOException {
        List<VersionId> folders = repository.folders(name);
        try (Closeable lock = repository.tryLock(name).orElse(null)) {
            boolean idle = lock != null;
            Rollout.Commit commit = rollout.commit(state -> garbage(state, name, idle).stream()
                    .<Change>map(id -> new Change.Remove(name, id))
                    .toList());
            if (idle) {
                repository.sweep(name);
            } else {
                rollout.free(commit, List.of(name));
            }
            List<VersionId> left = repository.folders(name);
            List<VersionId> kept = idsOf(commit.after(), name);
            return new Collected(
                    name,
                    idsOf(commit.before(), name).stream()
                            .filter(id -> !kept.contains(id))
                            .toList(),
                    folders.stream().filter(id -> !left.contains(id)).toList(),
                    !idle);
        }
    }

    /** Has the nodes remove what the log does not list. One that cannot be reached does so by itself when it is back. */
    public void tidyNodes(SiteState state, List<TableName> tables) {
        if (state.routing() != null) {
            rollout.nodes(state.routing())
                    .follow(state.routing().nodes(), tables)
                    .forEach(answer -> rollout.warn(answer.problem() + ". It will free its disk by itself"));
        }
    }

    private List<VersionId> garbage(SiteState state, TableName name, boolean idle) {
        List<VersionId> garbage = new ArrayList<>();
        state.table(name).ifPresent(table -> {
            garbage.addAll(table.surplus(repository.clock().instant()));
            table.versions().stream()
                    .filter(version -> idle && version.stage() == Version.Stage.BUILT)
                    .forEach(version -> garbage.add(version.id()));
        });
        return garbage;
    }

    private static List<VersionId> idsOf(SiteState state, TableName name) {
        return state.table(name).stream()
                .flatMap(table -> table.versions().stream())
                .map(Version::id)
                .toList();
    }
}
