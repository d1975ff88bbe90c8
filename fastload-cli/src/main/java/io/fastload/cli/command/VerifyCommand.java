package io.fastload.cli.command;

import io.fastload.cli.internal.operations.Verification;
import io.fastload.cli.terminal.Grid;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.log.TableState;
import java.util.List;

final class VerifyCommand implements Command {
    @Override
    public Help help() {
        return new Help(
                "verify",
                List.of("TABLE"),
                "Check every copy of every kept version against its manifest",
                "passenger",
                List.of());
    }

    @Override
    public void run(Invocation call) {
        TableState table = call.site().table(call.argument(0));
        Verification result = Verification.of(call.site(), table);
        List<Verification.Copy> copies = result.copies();
        Grid grid = new Grid().row("VERSION", "COPY", "RESULT");
        copies.forEach(copy -> (copy.problems().isEmpty() ? List.of("ok") : copy.problems())
                .forEach(problem -> grid.row(copy.version(), copy.place(), problem)));
        List<Verification.Copy> failed =
                copies.stream().filter(copy -> !copy.problems().isEmpty()).toList();
        call.report(result, grid.lines());
        if (failed.stream().anyMatch(Verification.Copy::reachable)) {
            throw new FastLoadException(
                    Fault.DATA,
                    table.name()
                            + " has a corrupt or missing copy. A node replaces its copy when the version is switched to by name, even if it is live."
                            + " For the repository's, submit again with --rebuild");
        }
        if (!failed.isEmpty()) {
            throw new FastLoadException(Fault.UNAVAILABLE, "some copies of " + table.name() + " could not be checked");
        }
    }
}
