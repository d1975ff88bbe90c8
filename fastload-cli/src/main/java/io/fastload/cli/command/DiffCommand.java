package io.fastload.cli.command;

import io.fastload.cli.internal.operations.VersionDiff;
import io.fastload.cli.site.VersionRow;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;

final class DiffCommand implements Command {

    @Override
    public Help help() {
        return new Help(
                "diff",
                List.of("TABLE", "[A]", "[B]"),
                "Count the keys added, removed and changed from one version to another",
                "passenger",
                List.of(
                        Option.builder("n")
                                .hasArg()
                                .argName("N")
                                .desc("How many examples of each kind. Default: 5")
                                .get(),
                        Command.flag("all", "Print every change as JSON Lines, with its values before and after")));
    }

    @Override
    public void run(Invocation call) {
        int wanted = call.number("n", 0, 10_000).orElse(VersionDiff.USUAL_EXAMPLES);
        TableState table = call.site().table(call.argument(0));
        List<String> versions = call.arguments().stream().skip(1).toList();
        if (call.has("all")) {
            VersionDiff.forEach(call.site().repository(), table, versions, call.terminal()::printJson);
            return;
        }
        VersionDiff diff = VersionDiff.of(call.site().repository(), table, versions, wanted);
        List<String> lines = new ArrayList<>(
                List.of("From " + describe(table, diff.from()) + " to " + describe(table, diff.to()) + ":"));
        lines.addAll(ChangeLines.of(diff.own()));
        lines.add(Units.count(diff.unchanged()) + " unchanged");
        diff.indexes().forEach((name, changes) -> {
            lines.add("Index " + name + ":");
            ChangeLines.of(changes).forEach(line -> lines.add("  " + line));
        });
        call.report(diff.json(), lines);
    }

    private static String describe(TableState table, VersionId id) {
        return id + " (" + VersionRow.stateOf(table, table.require(id)).replace('_', ' ') + ")";
    }
}
