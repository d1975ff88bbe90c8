package io.fastload.sst.plan.internal;

import static java.util.Objects.requireNonNull;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.manifest.Manifest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which version goes live: at the end of a load, by a switch, or by a rollback. Each answer is for the state that is committed against.
 *
 * @param routing the number of the routing table that the nodes have prepared for
 */
public record SwitchPlan(SiteState state, int routing, Manifests manifests, Instant now) {
    /**
     * Ends a load: its version goes live, unless it is to wait, its table is held, or a rollback has turned away from its data.
     *
     * @param retention null to leave the table's as it is
     */
    public List<Change> land(
            TableName name, VersionId id, Set<LoadRequest.Option> options, @Nullable Retention retention) {
        TableState table = state.require(name);
        Version version = table.require(id);
        boolean wait = options.contains(LoadRequest.Option.NO_SWITCH);
        List<Change> changes = new ArrayList<>();
        if (retention != null && !retention.equals(table.retention())) {
            changes.add(new Change.Retain(name, retention));
        }
        if (table.isBad(version)) {
            changes.add(new Change.Shun(name, id));
        } else if (version.stage().isNew()) {
            requireServable(table, version);
            if (!wait && !options.contains(LoadRequest.Option.ALLOW_OLDER)) {
                requireNotOvertaken(table, version);
            }
            if (wait || table.hold() != null) {
                changes.add(new Change.Prepare(name, id, !wait));
            } else {
                changes.add(new Change.Switch(name, id, routing));
                // The same rows under a new date take the old version's place, so that a rollback still leads to other
                // rows.
                // Not if a merge on the old one has been served too: that would then pass for the version before this
                // full load.
                Optional.ofNullable(version.traits().load())
                        .map(Version.Load::redated)
                        .filter(old -> table.isLive(old)
                                && table.served().stream()
                                        .noneMatch(other -> !other.equals(old)
                                                && old.equals(
                                                        table.descentOf(other).fullLoad())))
                        .ifPresent(old -> changes.add(new Change.Remove(name, old)));
            }
        }
        return changes;
    }

    /** @param chosen each version as the operator saw it */
    public List<Change> switchTo(Map<TableName, Version> chosen, boolean force) {
        List<Change> changes = new ArrayList<>();
        chosen.forEach((name, version) -> {
            if (!state.require(name).isLive(version.id())) {
                requireChoosable(state.require(name), version);
                Optional<String> objection =
                        objectionTo(state.require(name), state.require(name).require(version.id()));
                if (objection.isPresent() && !force) {
                    throw new FastLoadException(Fault.DATA, objection.get() + "\nTo serve it anyway, add --force");
                }
                changes.add(new Change.Switch(name, version.id(), routing, objection.isPresent()));
            }
        });
        return changes;
    }

    /** A warning with both dates, if a switch to this version would serve older data than the live one. */
    public Optional<String> olderWarning(TableName name, VersionId id) {
        TableState table = state.require(name);
        Version version = table.require(id);
        return table.live()
                .map(table::require)
                .filter(live -> isOlder(name, version, live, manifests))
                .map(live -> "Warning: version " + id + " of " + name + " has data for " + dateOf(name, version)
                        + ", which is older than the live version's, for " + dateOf(name, live) + ".");
    }

    /** @param seen the table as the operator saw it, so that two who roll back at once go back one step */
    public Change rollBack(TableState seen, Step step) {
        VersionId to = targetOf(seen, step);
        VersionId from = seen.live().orElseThrow();
        requireServable(seen, state.require(seen.name()).require(to));
        return switch (step) {
            case ONE_VERSION -> new Change.RollBack(seen.name(), from, to, routing);
            case FULL_LOAD -> new Change.RollBackFullLoad(seen.name(), from, to, routing);
        };
    }

    /** How far a rollback goes. */
    public enum Step {
        ONE_VERSION,
        /** Past the live full load and all the merges on it. */
        FULL_LOAD
    }

    public VersionId targetOf(TableState table, Step step) {
        Stores.of(table.store()).require(Capability.ROLLBACK, table.name());
        if (step == Step.FULL_LOAD) {
            requireKnownFullLoad(table);
        }
        return (step == Step.FULL_LOAD ? table.beforeFullLoad() : table.previous())
                .orElseThrow(() -> new FastLoadException(
                        Fault.OTHER,
                        table.name() + " has no "
                                + (step == Step.FULL_LOAD ? "version from before its full load" : "earlier version")
                                + " to roll back to"
                                + table.live()
                                        .map(live -> ". " + live + " stays live")
                                        .orElse("")));
    }

    /** Data with no date is neither older nor newer than any other. */
    static boolean isOlder(TableName table, Version version, Version other, Manifests manifests) {
        int hour = manifests.newestHour(table, version);
        return hour != DataHour.UNDATED && hour < manifests.newestHour(table, other);
    }

    private String dateOf(TableName table, Version version) {
        return DataHour.text(requireNonNull(DataHour.time(manifests.newestHour(table, version))));
    }

    private void requireNotOvertaken(TableState table, Version version) {
        Optional<Version> live =
                table.live().filter(id -> !id.equals(version.traits().base())).map(table::require);
        if (live.isPresent() && isOlder(table.name(), version, live.get(), manifests)) {
            throw new FastLoadException(
                    ErrorCode.TABLE_BUSY,
                    table.name() + " was switched to data for " + dateOf(table.name(), live.get()) + " while version "
                            + version.id() + ", for " + dateOf(table.name(), version)
                            + ", was built. Nothing was switched. Submit its job again");
        }
    }

    /** Release 0.1 logged a full load that kept merges as if it were a merge. */
    private void requireKnownFullLoad(TableState table) {
        for (VersionId id : table.served()) {
            Version.Traits traits = table.require(id).traits();
            if (!traits.merge() || table.beforeFullLoad().equals(Optional.of(id))) {
                return;
            }
            if (traits.load() == null
                    && !manifests.of(table.name(), id).map(Manifest::merge).orElse(false)) {
                throw new FastLoadException(
                        Fault.OTHER,
                        "an earlier release made version " + id + " of " + table.name()
                                + ", and did not record what came before that full load. Roll back one version at a time");
            }
        }
    }

    private void requireChoosable(TableState table, Version seen) {
        Version version = table.require(seen.id());
        if (version.stage() == Version.Stage.ROLLED_BACK && seen.stage() != Version.Stage.ROLLED_BACK) {
            throw new FastLoadException(
                    ErrorCode.TABLE_BUSY,
                    "another command rolled back version " + version.id() + " of " + table.name()
                            + " meanwhile. Nothing was switched");
        }
        if (!version.stage().isNew()) {
            Stores.of(table.store()).require(Capability.ROLLBACK, table.name());
        }
        requireServable(table, version);
    }

    /** What only a forced switch overrules. */
    public static Optional<String> objectionTo(TableState table, Version version) {
        if (!version.stage().isOnNodes()) {
            return Optional.of("version " + version.id()
                    + (version.stage() == Version.Stage.REFUSED
                            ? " was refused: " + version.reason()
                            : " did not finish its submit, which a rerun will resume"));
        }
        if (version.stage().isNew()
                && !table.newerThanLive().contains(version)
                && table.require(table.live().orElseThrow()).traits().merge()) {
            return Optional.of("version " + version.id() + " lacks the merges that " + table.name()
                    + " has had since it was built. Submit its job again, which keeps them");
        }
        return Optional.empty();
    }

    private void requireServable(TableState table, Version version) {
        if (version.isExpiredAt(now)) {
            throw new FastLoadException(
                    Fault.DATA,
                    "version " + version.id() + " of " + table.name() + " expired at "
                            + requireNonNull(version.traits().expiresAt()).truncatedTo(ChronoUnit.SECONDS)
                            + ", so it has no keys to serve");
        }
        if (version.stage().isNew()
                && version.traits().merge()
                && !table.live().equals(Optional.ofNullable(version.traits().base()))) {
            throw new FastLoadException(
                    ErrorCode.TABLE_BUSY,
                    "version " + version.id() + " was built on "
                            + Objects.toString(version.traits().base(), "an empty table") + ", and " + table.name()
                            + " now serves " + table.live().map(VersionId::name).orElse("nothing")
                            + ". Nothing was switched. Submit its job again");
        }
    }
}
