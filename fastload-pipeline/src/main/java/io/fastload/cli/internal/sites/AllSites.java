package io.fastload.cli.internal.sites;

import com.google.common.collect.ImmutableList;
import io.fastload.cli.internal.operations.TableSwitches;
import io.fastload.cli.internal.site.OtherSite;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.Actor;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Descent;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.plan.internal.SwitchPlan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at a table, or rolls it back, at home and at every site that the site file names. */
public record AllSites(Site home) {
    static final String HOME = "home";

    private static final int THREADS = 8;

    /**
     * @param bad whether home has rolled that version back
     * @param problem null unless the site cannot be reached
     */
    public record Served(
            String site,
            TableName table,
            @Nullable VersionId version,
            boolean held,
            boolean bad,
            @Nullable String problem) {}

    public record Underway(TableName table, VersionId version, String state, String message) {}

    /** @param rollouts those that are under way, and that of each live version */
    public record Standing(List<Served> sites, List<Underway> rollouts) {}

    /**
     * @param version the one that the site serves afterwards
     * @param problem null unless it failed there
     */
    public record Rolled(
            String site,
            boolean rolledBack,
            @Nullable VersionId version,
            @Nullable String problem) {
        public String sentence() {
            return problem != null
                    ? "Not rolled back at " + problem
                    : rolledBack
                            ? "At " + site + ", version " + version + " is live."
                            : "At " + site + ", nothing was changed, since it serves "
                                    + (version == null ? "no version" : "version " + version) + ".";
        }
    }

    public Standing standing(List<TableName> tables) {
        SiteState here = home.state();
        List<Served> served = new ArrayList<>(
                tables.stream().map(table -> servedIn(HOME, here, table, here)).toList());
        Parallel.map(others(), THREADS, other -> {
                    try {
                        SiteState state =
                                new OtherSites(home, Actor.name(), warning -> {}).at(other, OtherSites::stateOf);
                        return tables.stream()
                                .map(table -> servedIn(other.name(), state, table, here))
                                .toList();
                    } catch (FastLoadException e) {
                        return tables.stream()
                                .map(table -> new Served(other.name(), table, null, false, false, e.problem()))
                                .toList();
                    }
                })
                .forEach(served::addAll);
        RolloutRecords records = new RolloutRecords(home.repository());
        return new Standing(
                served.stream().sorted(Comparator.comparing(Served::table)).toList(),
                tables.stream()
                        .flatMap(table -> Stream.concat(
                                records.underWay(table).stream(),
                                here
                                        .table(table)
                                        .flatMap(TableState::live)
                                        .flatMap(live -> records.find(table, live))
                                        .stream()))
                        .distinct()
                        .map(rollout -> new Underway(
                                rollout.table(), rollout.version(), Units.word(rollout.state()), rollout.sentence()))
                        .toList());
    }

    /** Rolls back home, unless it has left the version already, and then the other sites. */
    public List<Rolled> rollBackEverywhere(
            TableState here, VersionId from, SwitchPlan.Step step, Consumer<String> warnings) {
        Rolled atHome = here.isLive(from)
                ? new Rolled(
                        HOME,
                        true,
                        new TableSwitches(home, warnings)
                                .rollBack(List.of(here), Optional.empty(), step)
                                .get(0)
                                .version(),
                        null)
                : new Rolled(HOME, false, here.live().orElse(null), null);
        return ImmutableList.<Rolled>builder()
                .add(atHome)
                .addAll(rollBack(here, from, step, Actor.name(), warnings))
                .build();
    }

    /**
     * Rolls back each other site that serves a version, or after a full rollback, any on the same full load. A site
     * that is away keeps no other from it, and a second call goes back no further.
     */
    public List<Rolled> rollBack(
            TableState here, VersionId from, SwitchPlan.Step step, String actor, Consumer<String> warnings) {
        VersionId fullLoad =
                here.version(from).map(Version::descent).map(Descent::fullLoad).orElse(from);
        return Parallel.map(others(), THREADS, other -> {
            try {
                return new OtherSites(home, actor, warnings).at(other, site -> {
                    Optional<TableState> table = OtherSites.stateOf(site).table(here.name());
                    Optional<VersionId> live = table.flatMap(TableState::live);
                    if (live.filter(id -> id.equals(from)
                                    || (step == SwitchPlan.Step.FULL_LOAD
                                            && fullLoad.equals(table.orElseThrow()
                                                    .descentOf(id)
                                                    .fullLoad())))
                            .isEmpty()) {
                        return new Rolled(other.name(), false, live.orElse(null), null);
                    }
                    return new Rolled(
                            other.name(),
                            true,
                            new TableSwitches(site, warnings)
                                    .rollBack(
                                            List.of(VersionCopy.carryMarks(here, site.repository())),
                                            Optional.empty(),
                                            step)
                                    .get(0)
                                    .version(),
                            null);
                });
            } catch (FastLoadException e) {
                return new Rolled(other.name(), false, null, e.problem());
            }
        });
    }

    /** Refuses a version whose data any of the other sites has rolled back. One that is away cannot say, and gets a warning. */
    public void requireNotRolledBack(TableState here, VersionId version, Consumer<String> warnings) {
        Lineage lineage =
                Lineage.of(here, here.require(version), new RolloutRecords(home.repository()).ended(here.name()));
        for (OtherSite other : others()) {
            Optional<VersionId> bad = Optional.empty();
            try {
                bad = new OtherSites(home, Actor.name(), warnings)
                        .at(other, OtherSites::stateOf)
                        .table(here.name())
                        .flatMap(lineage::rolledBackIn);
            } catch (FastLoadException e) {
                warnings.accept("Cannot tell whether the version was rolled back at " + e.problem());
            }
            if (bad.isPresent()) {
                throw new FastLoadException(
                        Fault.DATA,
                        "nothing was switched, since version " + bad.get() + " was rolled back at " + other.name()
                                + ". To serve it all the same, copy it without --switch, and run switch at that site");
            }
        }
    }

    private List<OtherSite> others() {
        return List.copyOf(home.settings().platform().sites().values());
    }

    private static Served servedIn(String site, SiteState state, TableName table, SiteState home) {
        Optional<VersionId> live = state.table(table).flatMap(TableState::live);
        return new Served(
                site,
                table,
                live.orElse(null),
                state.table(table).map(TableState::hold).isPresent(),
                home.table(table)
                        .flatMap(here -> live.flatMap(here::version).filter(here::isBad))
                        .isPresent(),
                null);
    }
}
