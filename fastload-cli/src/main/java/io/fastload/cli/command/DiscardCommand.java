package io.fastload.cli.command;

import com.google.common.collect.ImmutableMap;
import io.fastload.cli.internal.operations.TableRemovals;
import io.fastload.cli.internal.operations.VersionNames;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import java.util.List;
import java.util.Optional;

final class DiscardCommand implements Command {
    @Override
    public Help help() {
        return new Help(
                "discard",
                List.of("TABLE", "[VERSION]"),
                "Remove the newest prepared version, or a named one that is not live",
                "passenger",
                List.of(Command.flag("all", "Remove every version that waits for a switch or was refused")));
    }

    @Override
    public void run(Invocation call) {
        TableState table = call.site().table(call.argument(0));
        List<VersionId> ids = new TableRemovals(call.site(), call.terminal()::say).discard(table, choose(table, call));
        call.report(
                ImmutableMap.of("table", table.name(), "discarded", ids),
                ids.isEmpty()
                        ? List.of("Nothing to discard.")
                        : ids.stream()
                                .map(id -> "Discarded version " + id + " of " + table.name() + ".")
                                .toList());
    }

    private static List<Version> choose(TableState table, Invocation call) {
        Optional<Version> named = call.optionalArgument(1).map(name -> VersionNames.named(table, name));
        if (named.isPresent() && call.has("all")) {
            throw call.wrong("all", "cannot go with a version");
        }
        return call.has("all")
                ? TableRemovals.unserved(table)
                : List.of(named.orElseGet(() -> VersionNames.next(table, false)));
    }
}
