package io.fastload.cli.console.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Maps;
import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.Refusal;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.cli.internal.operations.TableRemovals;
import io.fastload.cli.internal.operations.TableSwitches;
import io.fastload.cli.internal.operations.VersionNames;
import io.fastload.cli.internal.sites.AllSites;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.rollout.Upkeep;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Descent;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.plan.internal.SwitchPlan;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What operators do to a table. Each opens the site anew, as a command would, so it names its caller in the log and holds up no page. */
record TableChanges(Site site) {
    /** @param warnings what a command would print on its standard error */
    private record Done(@JsonUnwrapped Object outcome, List<String> warnings) {}

    private record Discarded(TableName table, List<VersionId> discarded) {}

    private record Dropped(TableName table, boolean dropped) {}

    /** @param prepared the versions that a switch could serve, newest first */
    private record Held(TableName table, boolean held, List<VersionId> prepared) {}

    private interface Change {
        Object make(Call call, Site own, TableState table, Consumer<String> warnings) throws IOException;
    }

    Map<String, Operation> all() {
        Map<String, Change> changes = Map.of(
                "switch", TableChanges::switchTo,
                "rollback", TableChanges::rollBack,
                "discard", TableChanges::discard,
                "drop", TableChanges::drop,
                "hold",
                        (call, own, table, warnings) -> hold(
                                own,
                                table,
                                new TableState.Hold(
                                        call.by(),
                                        own.repository().clock().instant(),
                                        call.find("reason").orElse("")),
                                warnings),
                "release", (call, own, table, warnings) -> hold(own, table, null, warnings),
                "collectGarbage", TableChanges::collect);
        return Maps.transformValues(
                changes,
                change -> call -> site.as(call.by(), own -> {
                    List<String> warnings = new CopyOnWriteArrayList<>();
                    try {
                        return new Done(
                                change.make(call, own, TableOperations.stateOf(own, call), warnings::add), warnings);
                    } catch (IOException e) {
                        throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot change " + call.text("table"), e);
                    }
                }));
    }

    private static Object switchTo(Call call, Site own, TableState table, Consumer<String> warnings) {
        return new TableSwitches(own, warnings)
                .switchTo(
                        List.of(table),
                        Map.of(table.name(), VersionNames.named(table, call.text("version"))),
                        call.flag("force"))
                .get(0);
    }

    private static Object rollBack(Call call, Site own, TableState table, Consumer<String> warnings) {
        VersionId from = new VersionId(call.text("from"));
        boolean full = call.flag("full");
        if (!table.isLive(from)) {
            throw Refusal.conflict("version " + from + " of " + table.name() + " is not live. Nothing was rolled back");
        }
        if ((full ? table.beforeFullLoad() : table.previous()).isEmpty()) {
            throw Refusal.conflict(table.name() + " has no "
                    + (full ? "version from before its full load" : "earlier version") + " to roll back to");
        }
        SwitchPlan.Step step = full ? SwitchPlan.Step.FULL_LOAD : SwitchPlan.Step.ONE_VERSION;
        Object switched = new TableSwitches(own, warnings)
                .rollBack(List.of(table), call.find("from"), step)
                .get(0);
        if (call.flag("all_sites")) {
            new AllSites(own)
                    .rollBack(table, from, step, call.by(), warnings)
                    .forEach(result -> warnings.accept(result.sentence()));
        }
        Descent left = table.descentOf(from);
        if (!left.merges().isEmpty() && (full || table.previous().equals(table.beforeFullLoad()))) {
            warnings.accept("The full load " + left.fullLoad()
                    + " is marked as bad, and its merges have left the table with it. Run them again, in this order"
                    + (left.omitted() == 0 ? ": " : ", after the " + left.omitted() + " before them: ")
                    + left.merges().stream()
                            .map(merge -> merge.dataTime() == null
                                    ? merge.version().name()
                                    : Units.dataTime(merge.dataTime()))
                            .collect(joining(", "))
                    + ".");
        }
        return switched;
    }

    private static Object discard(Call call, Site own, TableState table, Consumer<String> warnings) {
        if (call.flag("all") == call.find("version").isPresent()) {
            throw new FastLoadException(Fault.USAGE, "give either version or all");
        }
        List<Version> chosen = call.flag("all")
                ? TableRemovals.unserved(table)
                : List.of(VersionNames.named(table, call.text("version")));
        return new Discarded(table.name(), new TableRemovals(own, warnings).discard(table, chosen));
    }

    private static Object drop(Call call, Site own, TableState table, Consumer<String> warnings) throws IOException {
        new TableRemovals(own, warnings).drop(table.name());
        new Jobs(own.repository()).returnsOf(table.name()).forEach(warnings);
        new RunQueue(own.repository())
                .all().stream()
                        .filter(ticket -> ticket.table().equals(table.name()))
                        .forEach(ticket -> {
                            own.repository().runs().cancel(ticket.id(), call.by() + ", who dropped the table");
                            warnings.accept("The run " + ticket.id() + " of the job " + ticket.job()
                                    + " is cancelled, since it would have brought " + table.name() + " back.");
                        });
        return new Dropped(table.name(), true);
    }

    private static Object hold(Site own, TableState table, TableState.@Nullable Hold hold, Consumer<String> warnings) {
        TableState before = new Upkeep(own.rollout(warnings)).hold(table.name(), hold);
        own.staleVersions(before).forEach(warnings);
        return new Held(
                table.name(),
                hold != null,
                before.ready().stream().map(Version::id).toList());
    }

    private static Object collect(Call call, Site own, TableState table, Consumer<String> warnings) throws IOException {
        Upkeep upkeep = new Upkeep(own.rollout(warnings));
        own.repository().log().prove(Set.of(table.name()));
        Upkeep.Collected collected = upkeep.collect(table.name());
        upkeep.tidyNodes(own.state(), List.of(table.name()));
        return collected;
    }
}
