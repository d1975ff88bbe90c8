package io.fastload.cli.internal.sites;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.ingest.rollout.Switches;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.plan.internal.LoadRequest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.internal.FileCopy;
import io.fastload.sst.repository.internal.LoadHistory;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts one version in another site's repository and on its nodes, under the same name. It can be run again after any failure. */
public final class VersionCopy {
    /** What is to become of the copy. */
    public enum Goal {
        PREPARED,
        LIVE
    }

    public enum State {
        PREPARED,
        LIVE,
        HELD,
        ROLLED_BACK,
        SERVED_BEFORE
    }

    public record Result(String site, TableName table, VersionId version, State state, FileCopy.Sent sent) {}

    private final Repository home;
    private final Destination site;
    private final Repository target;
    private final TableName table;
    private final VersionId id;
    private boolean trusting = true;

    public VersionCopy(Repository home, Destination site, TableName table, VersionId id) {
        this.home = home;
        this.site = site;
        this.table = table;
        this.id = id;
        target = site.repository();
    }

    static void requireCopyable(Store store) {
        if (!Stores.of(store).can(Capability.SERVED_BY_AGENT)) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "a version cannot be copied to or from " + Stores.of(store).label()
                            + ", where it is only one load into a server that is also written online. Load each site");
        }
    }

    /** Makes it read back every file that the site has. */
    @CanIgnoreReturnValue
    public VersionCopy trustingNothing() {
        trusting = false;
        return this;
    }

    /** @param lastWord runs once the nodes have the version, just before they would switch to it, and may throw */
    public Result run(Goal goal, Runnable lastWord) {
        SiteState origin = home.log().read();
        TableState here = origin.require(table);
        Version version = here.require(id);
        requireCopyable(here.store());
        if (!version.stage().isOnNodes()) {
            throw new FastLoadException(
                    Fault.DATA, "version " + id + " of " + table + " has not passed its checks, so it is not copied");
        }
        site.requireFit();
        try (Closeable lock = target.lock(table)) {
            SiteState before = target.log().prove(Set.of(table));
            requireOnlyCopies(before, origin);
            Change.Copy copy = new Change.Copy(
                    table,
                    id,
                    requireNonNull(version.keyPattern()),
                    version.traits().copied(origin.site()),
                    here.descentOf(id));
            boolean isNew =
                    before.table(table).flatMap(there -> there.version(id)).isEmpty();
            // Before the files are sent, so that a clash of keys costs nothing.
            copy.applyTo(before);
            Manifest manifest = home.manifest(table, id);
            FileCopy.Sent sent = new FileCopy(home, target, manifest, site.rate(), site.threads())
                    .run(before.table(table).stream()
                            .flatMap(there -> there.versions().stream())
                            .filter(kept -> trusting && kept.stage().isOnNodes())
                            .toList());
            if (isNew) {
                add(copy, manifest, here.retention(), goal);
            }
            State state = release(here, goal, lastWord);
            carryMarks(here, target);
            target.sweep(table);
            return new Result(site.name(), table, id, state, sent);
        } catch (IOException | UncheckedIOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot copy " + table, e);
        }
    }

    /** A copy that home has rolled back neither waits for a switch at the other site, nor is on its way back. The live one stays live. */
    @CanIgnoreReturnValue
    static TableState carryMarks(TableState here, Repository target) {
        return target.log()
                .commit(state -> {
                    TableState there = state.require(here.name());
                    return there.versions().stream()
                            .filter(kept -> kept.isCopy()
                                    && kept.stage() != Version.Stage.ROLLED_BACK
                                    && !there.isLive(kept.id()))
                            .filter(kept -> here.version(kept.id())
                                            .map(here::isBad)
                                            .orElse(here.bad()
                                                    .contains(kept.traits().content()))
                                    || (!here.isLive(kept.id())
                                            && here.bad()
                                                    .contains(there.descentOf(kept.id())
                                                            .content())))
                            .<Change>map(kept -> new Change.Shun(here.name(), kept.id()))
                            .toList();
                })
                .require(here.name());
    }

    private void requireOnlyCopies(SiteState there, SiteState origin) {
        if (there.site().equals(origin.site())) {
            throw new FastLoadException(Fault.USAGE, "that is this same site, or a backup of it");
        }
        there.table(table).stream()
                .flatMap(known -> known.versions().stream())
                .filter(kept -> !kept.isCopy())
                .findFirst()
                .ifPresent(own -> {
                    throw new FastLoadException(
                            Fault.USAGE,
                            "it loads " + table + " itself, as with version " + own.id()
                                    + ", so it takes no copies. Drop the table there, or discard its own versions");
                });
    }

    private void add(Change.Copy copy, Manifest manifest, Retention retention, Goal goal) {
        target.log().commit(state -> {
            List<Change> changes = site.routing(state).equals(state.routing())
                    ? List.of(copy)
                    : List.of(new Change.SetRouting(site.routing(state)), copy);
            site.requireRoom(state, changes, manifest, retention, goal == Goal.LIVE);
            return changes;
        });
        new LoadHistory(target).add(manifest);
    }

    private State release(TableState here, Goal goal, Runnable lastWord) {
        Lineage lineage = Lineage.of(here, here.require(id), new RolloutRecords(home).ended(table));
        TableState there = carryMarks(here, target);
        Version copy = there.require(id);
        boolean barred = there.isBad(copy)
                || (goal == Goal.LIVE
                        && (here.isBad(here.require(id))
                                || lineage.rolledBackIn(there).isPresent()));
        if (barred) {
            if (copy.stage().isNew()) {
                target.log().commit(state -> List.of(new Change.Shun(table, id)));
            }
            return State.ROLLED_BACK;
        }
        Switches switches = new Switches(site.nodes());
        if (copy.stage().isNew()) {
            there = land(switches, here, lineage, goal, lastWord);
        } else if (goal == Goal.LIVE && !there.isLive(id) && there.hold() == null) {
            lastWord.run();
            switches.switchTo(Map.of(table, copy), false);
            return State.LIVE;
        }
        return there.isLive(id)
                ? State.LIVE
                : switch (there.require(id).stage()) {
                    case ROLLED_BACK -> State.ROLLED_BACK;
                    case HELD -> State.HELD;
                    case SERVED -> goal == Goal.LIVE ? State.HELD : State.SERVED_BEFORE;
                    default -> State.PREPARED;
                };
    }

    private TableState land(Switches switches, TableState here, Lineage lineage, Goal goal, Runnable lastWord) {
        try {
            return switches.landWith(
                    Set.of(goal == Goal.LIVE ? LoadRequest.Option.ALLOW_OLDER : LoadRequest.Option.NO_SWITCH),
                    table,
                    id,
                    here.retention(),
                    keys -> lastWord.run(),
                    state -> {
                        if (goal == Goal.LIVE
                                && lineage.rolledBackIn(state.require(table)).isPresent()) {
                            throw new FastLoadException(
                                    ErrorCode.TABLE_BUSY,
                                    "a version that " + id
                                            + " was built on was rolled back meanwhile. Nothing was switched");
                        }
                        return List.of();
                    });
        } catch (FastLoadException e) {
            if (e.code() == ErrorCode.VERSION_DAMAGED) {
                throw new FastLoadException(
                        e.code(),
                        e.problem().replaceFirst("\\. Copy it back.*", "")
                                + ". To send it again, run copy with --verify",
                        e);
            }
            throw e;
        }
    }
}
