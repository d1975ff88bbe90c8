package io.fastload.cli;

import io.fastload.cli.command.Commands;
import io.fastload.cli.process.LogFile;
import io.fastload.cli.terminal.Terminal;
import java.util.List;
import java.util.stream.Stream;

/** The launcher runs this once, so that Java can archive the classes that loads use.  */
final class ClassArchive {
    private ClassArchive() {}

    /** Takes an empty home, and the jobs. It loads the last again through {@link Main}, which compares it with the live version and ends the process. */
    public static void main(String[] arguments) {
        List<String[]> commands = Stream.of(arguments)
                .skip(1)
                .map(job -> new String[] {"submit", job, "--rebuild", "--home", arguments[0]})
                .toList();
        for (String[] command : commands) {
            LogFile log = new LogFile();
            if (new Commands(new Terminal(System.in, System.out, System.err, false), log).run(List.of(command)) != 0) {
                throw new IllegalStateException("cannot load " + command[1]);
            }
            log.close();
        }
        Main.main(commands.get(commands.size() - 1));
    }
}
