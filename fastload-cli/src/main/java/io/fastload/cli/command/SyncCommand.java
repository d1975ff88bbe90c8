package io.fastload.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.internal.sinks.TableSinks;
import io.fastload.cli.process.Signals;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.CommittedException;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.log.SinkState;
import io.fastload.sst.log.TableState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

final class SyncCommand implements Command {
    @Override
    public Help help() {
        return new Help(
                "sync",
                List.of("TABLE", "[SINK]"),
                "Bring a table's sinks up to date with its live version",
                "passenger",
                List.of(Command.flag("full", "Send every key, and remove those that the table does not have")));
    }

    @Override
    public void run(Invocation call) {
        TableState table = call.site().table(call.argument(0));
        List<String> names = table.sinks().list().stream().map(SinkState::name).toList();
        Optional<String> only = call.optionalArgument(1).map(Column::fold);
        if (only.isPresent() && !names.contains(only.get())) {
            throw new FastLoadException(Fault.USAGE, Spelling.unknown("sink", only.get(), names));
        }
        call.openLog();
        TableSinks sinks = new TableSinks(call.site(), call.terminal()::say);
        TableSinks.Scope scope = call.has("full") ? TableSinks.Scope.FULL : TableSinks.Scope.EVERY;
        List<TableSinks.Result> results = only.map(name -> List.of(sinks.sync(table.name(), name, scope)))
                .orElseGet(() -> sinks.sync(table, scope));
        call.report(
                ImmutableMap.of("table", table.name(), "sinks", results),
                results.isEmpty()
                        ? List.of(table.name() + " has no sinks.")
                        : results.stream()
                                .filter(result -> result.state() == TableSinks.State.CURRENT)
                                .map(TableSinks.Result::sentence)
                                .toList());
        List<TableSinks.Result> behind = results.stream()
                .filter(result -> result.state() != TableSinks.State.CURRENT)
                .toList();
        if (!behind.isEmpty()) {
            throw new FastLoadException(
                    behind.stream().allMatch(result -> result.state() == TableSinks.State.BUSY)
                            ? ErrorCode.TABLE_BUSY
                            : ErrorCode.UNAVAILABLE,
                    behind.stream().map(TableSinks.Result::sentence).collect(Collectors.joining("\n")));
        }
    }

    /**
     * Runs something that changes what is live, and then brings the sinks up to date. That only ever warns, since a command that is
     * retried for a sink's sake might roll back twice.
     *
     * @param report is given the outcome and the sinks' results
     */
    @CanIgnoreReturnValue
    static <T> T after(
            Invocation call,
            List<TableName> tables,
            Supplier<T> change,
            BiConsumer<T, List<TableSinks.Result>> report) {
        T outcome;
        try {
            outcome = change.get();
        } catch (FastLoadException e) {
            if (e.getCause() instanceof CommittedException) {
                catchUp(call, tables).forEach(result -> call.terminal().say(result.sentence()));
            }
            throw e;
        }
        List<TableSinks.Result> results = catchUp(call, tables);
        report.accept(outcome, results);
        for (TableSinks.Result result : results) {
            if (result.state() == TableSinks.State.FAILED) {
                call.terminal()
                        .say("Warning: " + result.sentence() + "\nTo resume: "
                                + call.suggest("sync", result.table().name()));
            } else if (!call.has("json")) {
                call.terminal().print(result.sentence());
            }
        }
        return outcome;
    }

    private static List<TableSinks.Result> catchUp(Invocation call, List<TableName> tables) {
        List<TableSinks.Result> results = new ArrayList<>();
        try {
            for (TableName name : tables) {
                call.site()
                        .state()
                        .table(name)
                        .filter(table -> table.live().isPresent()
                                && !table.sinks().list().isEmpty())
                        .ifPresent(table -> {
                            call.openLog();
                            if (table.sinks().list().stream().anyMatch(sink -> !sink.isAt(table.live()))) {
                                call.terminal()
                                        .say("Version " + table.live().orElseThrow() + " of " + name
                                                + " is live. Sending it to its sinks.");
                            }
                            results.addAll(new TableSinks(call.site(), call.terminal()::say)
                                    .sync(table, TableSinks.Scope.BEHIND));
                        });
            }
        } catch (FastLoadException e) {
            call.terminal().say("Warning: the sinks may be behind: " + e.problem());
        }
        Signals.allowCleanUp();
        return results;
    }

    /** A command's JSON, with the results if there are any. */
    static Object withResults(Object json, List<TableSinks.Result> results) {
        return results.isEmpty() ? json : ((ObjectNode) Json.tree(json)).set("sinks", Json.tree(results));
    }
}
