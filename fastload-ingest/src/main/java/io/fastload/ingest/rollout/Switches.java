package io.fastload.ingest.rollout;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.plan.internal.LoadRequest;
import io.fastload.sst.plan.internal.SwitchPlan;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out what {@link SwitchPlan} decides: at the end of a load, by a switch, or by a rollback. */
public final class Switches {
    /** A load would rather wait for a slow replica. An operator may be in a hurry. */
    private static final Duration GRACE_OF_A_LOAD = Duration.ofSeconds(60);

    private static final Duration GRACE_OF_AN_OPERATOR = Duration.ofSeconds(3);

    private final Rollout rollout;
    private final Repository repository;

    public Switches(Rollout rollout) {
        this.rollout = rollout;
        repository = rollout.repository();
    }

    /**
     * Ends a load: its version goes live, unless it is to wait, its table is held, or a rollback has turned away from its data.
     * Returns the table as it is then.
     *
     * @param retention null to leave the table's as it is
     * @param check sees the version's number of keys before the commit, and may throw
     */
    @CanIgnoreReturnValue
    public TableState land(
            TableName name, VersionId id, boolean wait, @Nullable Retention retention, LongConsumer check) {
        return landWith(
                wait ? Set.of(LoadRequest.Option.NO_SWITCH) : Set.of(), name, id, retention, check, state -> List.of());
    }

    /**
     * As {@link #land}, with all of a load's options.
     *
     * @param besides gives other changes for the same commit
     */
    @CanIgnoreReturnValue
    public TableState landWith(
            Set<LoadRequest.Option> options,
            TableName name,
            VersionId id,
            @Nullable Retention retention,
            LongConsumer check,
            Function<SiteState, List<Change>> besides) {
        SiteState after = rollout.change(
                Map.of(name, id),
                GRACE_OF_A_LOAD,
                keys -> check.accept(requireNonNull(keys.get(name))),
                (state, routing) -> Stream.concat(
                                plan(state, routing).land(name, id, options, retention).stream(),
                                besides.apply(state).stream())
                        .toList(),
                state ->
                        state.require(name).isLive(id) ? "the switch to " + id + " stands" : "the version is prepared");
        if (after.require(name).require(id).stage().isWaiting()) {
            plan(after).olderWarning(name, id).ifPresent(rollout::warn);
        }
        return after.require(name);
    }

    /**
     * Switches all the tables or none.
     *
     * @param chosen each version as the operator saw it
     */
    public void switchTo(Map<TableName, Version> chosen, boolean force) {
        SwitchPlan before = plan(repository.log().read());
        List<String> warnings = new ArrayList<>();
        chosen.forEach(
                (name, version) -> before.olderWarning(name, version.id()).ifPresent(warnings::add));
        warnings.forEach(rollout::warn);
        change(
                Maps.transformValues(chosen, Version::id),
                (state, routing) -> plan(state, routing).switchTo(chosen, force),
                "the switch");
    }

    /**
     * Takes all the tables one version back, or none. Returns the versions that are live then.
     *
     * @param tables as the operator saw them, so that two who roll back at once go back one version
     */
    @CanIgnoreReturnValue
    public Map<TableName, VersionId> rollBack(List<TableState> tables) {
        return rollBack(tables, SwitchPlan.Step.ONE_VERSION);
    }

    /** As {@link #rollBack(List)}, but to what each served before its live full load. */
    @CanIgnoreReturnValue
    public Map<TableName, VersionId> rollBackFullLoads(List<TableState> tables) {
        return rollBack(tables, SwitchPlan.Step.FULL_LOAD);
    }

    private Map<TableName, VersionId> rollBack(List<TableState> tables, SwitchPlan.Step step) {
        SwitchPlan before = plan(repository.log().read());
        Map<TableName, VersionId> targets = new LinkedHashMap<>();
        tables.forEach(table -> targets.put(table.name(), before.targetOf(table, step)));
        change(
                targets,
                (state, routing) -> tables.stream()
                        .map(table -> plan(state, routing).rollBack(table, step))
                        .toList(),
                "the rollback");
        return targets;
    }

    private void change(Map<TableName, VersionId> versions, Rollout.Decision decision, String what) {
        // So that a refusal comes before the nodes' work, and not only after it.
        SiteState now = repository.log().read();
        RoutingTable routing = requireNonNull(now.routing());
        int format = Change.formatOf(decision.decide(now, routing.number()));
        if (format > Json.FORMAT) {
            rollout.nodes(routing).requireFormat(format);
        }
        rollout.change(
                versions,
                GRACE_OF_AN_OPERATOR,
                keys -> {},
                decision,
                state -> what + " to " + Joiner.on(" and ").join(versions.values()) + " stands");
    }

    private SwitchPlan plan(SiteState state) {
        return plan(state, requireNonNull(state.routing()).number());
    }

    private SwitchPlan plan(SiteState state, int routing) {
        return new SwitchPlan(
                state, routing, repository::readableManifest, repository.clock().instant());
    }
}
