package io.fastload.cli.command;

import static java.util.stream.Collectors.toSet;

import io.fastload.cli.internal.operations.TableSwitches;
import io.fastload.cli.internal.operations.VersionNames;
import io.fastload.cli.internal.sinks.TableSinks;
import io.fastload.sst.TableName;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class SwitchCommand implements Command {

    @Override
    public Help help() {
        return new Help(
                "switch",
                List.of("TABLE", "[VERSION]", "[...]"),
                "Serve the newest prepared version, or a named one. Several tables switch together",
                "orders customers",
                List.of(Command.flag("force", "Also take a version that has not passed its checks")));
    }

    @Override
    public void run(Invocation call) {
        List<TableState> tables = new ArrayList<>();
        Map<TableName, Version> chosen = new LinkedHashMap<>();
        Set<String> known = call.site().state().tables().stream()
                .map(table -> table.name().name())
                .collect(toSet());
        Deque<String> words = new ArrayDeque<>(call.arguments());
        while (!words.isEmpty()) {
            TableState table = call.site().table(words.remove());
            boolean named = !words.isEmpty()
                    && !known.contains(words.element())
                    && words.element().matches("v?\\d.*");
            tables.add(table);
            chosen.put(
                    table.name(),
                    named ? VersionNames.named(table, words.remove()) : VersionNames.next(table, call.has("force")));
        }
        SyncCommand.after(
                call,
                List.copyOf(chosen.keySet()),
                () -> new TableSwitches(call.site(), call.terminal()::say).switchTo(tables, chosen, call.has("force")),
                (switched, sinks) -> report(call, switched, sinks));
    }

    static void report(Invocation call, List<TableSwitches.Switched> switched, List<TableSinks.Result> sinks) {
        call.report(
                SyncCommand.withResults(switched.size() == 1 ? switched.get(0) : Map.of("tables", switched), sinks),
                switched.stream()
                        .map(each -> "Version " + each.version() + " of " + each.table() + " is live"
                                + (each.previous() == null || each.previous().equals(each.version())
                                        ? ""
                                        : ", in place of " + each.previous())
                                + ".")
                        .toList());
    }
}
