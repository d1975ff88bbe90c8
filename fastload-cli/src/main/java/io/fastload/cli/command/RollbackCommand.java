package io.fastload.cli.command;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.fastload.cli.internal.operations.TableSwitches;
import io.fastload.cli.internal.operations.VersionNames;
import io.fastload.cli.internal.sinks.TableSinks;
import io.fastload.cli.internal.sites.AllSites;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Descent;
import io.fastload.sst.log.TableState;
import io.fastload.sst.plan.internal.SwitchPlan;
import io.fastload.sst.repository.Repository;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class RollbackCommand implements Command {
    /** @param mergesOmitted how many came before those that are listed */
    private record Left(
            TableName table,
            VersionId version,
            VersionId previous,
            @Nullable VersionId fullLoad,
            List<Descent.Merge> merges,
            long mergesOmitted) {}

    @Override
    public Help help() {
        return new Help(
                "rollback",
                List.of("TABLE", "[...]"),
                "Serve the version that was served before the live one. Several tables go back together",
                "passenger",
                List.of(
                        Command.valued(
                                "from",
                                "VERSION",
                                "Only if this is the live version, so that a repeated call goes back no further"),
                        Command.flag("full", "Go back past the live full load and all the merges on it, in one step"),
                        Command.flag("all-sites", "Also at each site under sites that serves that version")));
    }

    @Override
    public void run(Invocation call) {
        List<TableState> tables =
                call.arguments().stream().map(call.site()::table).toList();
        if (call.has("all-sites")) {
            atAllSites(call, tables);
            return;
        }
        SyncCommand.after(
                call,
                tables.stream().map(TableState::name).toList(),
                () -> new TableSwitches(call.site(), call.terminal()::say)
                        .rollBack(
                                tables,
                                call.value("from"),
                                call.has("full") ? SwitchPlan.Step.FULL_LOAD : SwitchPlan.Step.ONE_VERSION),
                (switched, sinks) -> {
                    if (call.has("full")) {
                        reportFull(call, tables, switched, sinks);
                    } else {
                        tables.forEach(table -> warnOfStepOver(call, table));
                        SwitchCommand.report(call, switched, sinks);
                    }
                });
    }

    /** With --from it can be repeated, and then goes on with the sites that were away. */
    private static void atAllSites(Invocation call, List<TableState> tables) {
        if (tables.size() > 1) {
            throw call.wrong("all-sites", "takes one table, since sites do not go back together");
        }
        TableState table = tables.get(0);
        SwitchPlan.Step step = call.has("full") ? SwitchPlan.Step.FULL_LOAD : SwitchPlan.Step.ONE_VERSION;
        VersionId from = call.value("from")
                .map(name -> VersionId.isValid(name)
                        ? new VersionId(name)
                        : VersionNames.named(table, name).id())
                .orElseGet(() -> VersionNames.live(table));
        List<AllSites.Rolled> results = SyncCommand.after(
                call,
                List.of(table.name()),
                () -> new AllSites(call.site()).rollBackEverywhere(table, from, step, call.terminal()::say),
                (rolled, sinks) -> call.report(
                        SyncCommand.withResults(
                                ImmutableMap.of("table", table.name(), "previous", from, "sites", rolled), sinks),
                        Lists.transform(rolled, AllSites.Rolled::sentence)));
        if (results.stream().anyMatch(result -> result.problem() != null)) {
            List<String> again =
                    new ArrayList<>(List.of("rollback", table.name().name(), "--all-sites", "--from", from.name()));
            again.addAll(call.has("full") ? List.of("--full") : List.of());
            throw new FastLoadException(
                    Fault.UNAVAILABLE,
                    "some sites were not rolled back. To try those again: "
                            + call.suggest(again.toArray(String[]::new)));
        }
    }

    /** When the versions between are no longer kept, one step back from a merge leaves its full load as well. */
    private static void warnOfStepOver(Invocation call, TableState before) {
        Descent left = before.descentOf(VersionNames.live(before));
        if (!left.merges().isEmpty() && before.previous().equals(before.beforeFullLoad())) {
            call.terminal()
                    .say("Warning: " + before.name() + " keeps no version in between, so this also left the full load "
                            + left.fullLoad() + ", which is marked as bad"
                            + (left.merges().size() > 1 ? ", and these merges:" : "."));
            List<Descent.Merge> merges = datedMerges(call, before.name(), left);
            merges.subList(0, merges.size() - 1)
                    .forEach(merge -> call.terminal().say(describe(merge)));
        }
    }

    /** Release 0.1 put a merge's date in its manifest alone. */
    private static List<Descent.Merge> datedMerges(Invocation call, TableName table, Descent descent) {
        Repository repository = call.site().repository();
        TableState kept = repository.log().read().require(table);
        return descent.merges().stream()
                .map(merge -> merge.dataTime() != null
                        ? merge
                        : new Descent.Merge(
                                merge.version(),
                                kept.version(merge.version())
                                        .flatMap(version -> repository.readableManifest(table, version.id()))
                                        .map(manifest -> manifest.origin().dataTime())
                                        .orElse(null)))
                .toList();
    }

    /** @param before the tables as they were */
    private static void reportFull(
            Invocation call,
            List<TableState> before,
            List<TableSwitches.Switched> switched,
            List<TableSinks.Result> sinks) {
        List<Left> rows = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < before.size(); i++) {
            TableState table = before.get(i);
            VersionId was = VersionNames.live(table);
            Descent left = table.descentOf(was);
            Left row = new Left(
                    table.name(),
                    switched.get(i).version(),
                    was,
                    left.fullLoad(),
                    datedMerges(call, table.name(), left),
                    left.omitted());
            rows.add(row);
            lines.add("Version " + row.version() + " of " + table.name() + " is live, in place of " + was
                    + ". The full load " + left.fullLoad() + " is marked as bad.");
            if (!left.merges().isEmpty()) {
                lines.add("Submit these merges again, in this order"
                        + (left.omitted() == 0 ? "" : ", after the " + left.omitted() + " before them") + ":");
            }
            row.merges().forEach(merge -> lines.add(describe(merge)));
        }
        call.report(SyncCommand.withResults(rows.size() == 1 ? rows.get(0) : Map.of("tables", rows), sinks), lines);
    }

    private static String describe(Descent.Merge merge) {
        LocalDateTime time = merge.dataTime();
        return "  " + merge.version()
                + (time == null
                        ? "  no date is recorded"
                        : "  --date " + time.toLocalDate() + " --hour " + time.getHour());
    }
}
