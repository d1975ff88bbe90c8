package io.fastload.cli.command;

import com.google.common.collect.ImmutableMap;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.internal.operations.TableRemovals;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.store.StoreType;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.TableState;
import java.io.IOException;
import java.util.List;
import java.util.Set;

final class DropCommand implements Command {
    @Override
    public Help help() {
        return new Help(
                "drop",
                List.of("TABLE"),
                "Remove a table and all its versions, after asking",
                "passenger --yes",
                List.of(Command.flag("yes", "Do not ask")));
    }

    @Override
    public void run(Invocation call) throws IOException {
        TableState table = call.site().table(call.argument(0));
        new Jobs(call.site().repository()).returnsOf(table.name()).forEach(call.terminal()::say);
        if (!call.has("yes")) {
            String answer = call.terminal()
                    .ask("Drop " + table.name() + " and its "
                            + Units.count(table.versions().size(), "version") + "? This cannot be undone. [y/N]")
                    .orElseThrow(() -> new FastLoadException(
                            Fault.USAGE, "nobody answered, so nothing was dropped. In a script, pass --yes"));
            if (!Set.of("y", "yes").contains(Column.fold(answer))) {
                throw new FastLoadException(Fault.OTHER, "nothing was dropped");
            }
        }
        new TableRemovals(call.site(), call.terminal()::say).drop(table.name());
        StoreType store = Stores.of(table.store());
        call.report(
                ImmutableMap.of("table", table.name(), "dropped", true),
                List.of("Dropped " + table.name()
                        + (store.can(Capability.SERVED_BY_AGENT)
                                ? "."
                                : "'s versions. Its keys stay in " + store.label() + ".")));
    }
}
