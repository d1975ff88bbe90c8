package io.fastload.cli.command;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.fastload.cli.process.LogFile;
import io.fastload.cli.process.Release;
import io.fastload.cli.process.Signals;
import io.fastload.cli.terminal.Grid;
import io.fastload.cli.terminal.Terminal;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a command line. It is the one place that prints a failure and chooses the exit code. */
public final class Commands {
    private static final String TOPIC = "topic";
    private static final Set<String> HELP = Set.of("help", "--help", "-h");

    private final Map<String, Command> byName = Maps.uniqueIndex(
            List.of(
                    new InitCommand(),
                    new PreviewCommand(),
                    new CheckCommand(),
                    new SubmitCommand(),
                    new GetCommand(),
                    new DumpCommand(),
                    new DiffCommand(),
                    new StatusCommand(),
                    new VersionsCommand(),
                    new ProfileCommand(),
                    new RunsCommand(),
                    new SwitchCommand(),
                    new RollbackCommand(),
                    new CopyCommand(),
                    new RolloutCommand(),
                    new SyncCommand(),
                    new HoldCommand(),
                    new ReleaseCommand(),
                    new DiscardCommand(),
                    new GcCommand(),
                    new RouteCommand(),
                    new VerifyCommand(),
                    new DropCommand(),
                    new DoctorCommand(),
                    new RepairCommand(),
                    new BackupCommand(),
                    new AgentCommand(),
                    new ConsoleCommand(),
                    new ApplyCommand(),
                    new TopicTestCommand(),
                    TopicChange.PUBLISH,
                    TopicChange.PROMOTE,
                    new TopicListCommand(),
                    TopicChange.ROLLBACK,
                    TopicChange.WITHDRAW,
                    TopicQuarantine.QUARANTINE,
                    TopicQuarantine.REPLAY,
                    new CollectCommand(),
                    new CollectorsCommand()),
            command -> command.help().name());
    private final Terminal terminal;
    private final LogFile log;
    private @Nullable Invocation call;

    public Commands(Terminal terminal, LogFile log) {
        this.terminal = terminal;
        this.log = log;
    }

    public int run(List<String> words) {
        try {
            try {
                dispatch(words);
                return 0;
            } catch (Terminal.OutputLost e) {
                throw e;
            } catch (IOException | RuntimeException | Error e) {
                return fail(Signals.explain(e), words.contains("--json"));
            } finally {
                terminal.flush();
            }
        } catch (Terminal.OutputLost e) {
            if (!e.isReaderGone()) {
                terminal.say("fastload: cannot write the output: " + FastLoadException.describe(e));
            }
            return Fault.OTHER.exitCode();
        }
    }

    private void dispatch(List<String> words) throws IOException {
        String name = nameIn(words);
        List<String> rest = words.subList(Math.min(name.startsWith(TOPIC + " ") ? 2 : 1, words.size()), words.size());
        if (HELP.contains(name) || (name.equals(TOPIC) && !Collections.disjoint(HELP, rest))) {
            boolean ofAll = rest.isEmpty() || name.equals(TOPIC) || nameIn(rest).equals(TOPIC);
            (ofAll ? overview() : helpOf(find(nameIn(rest)).help())).forEach(terminal::print);
        } else if (Set.of("version", "--version").contains(name)) {
            terminal.print("fastload " + Release.version());
        } else if (name.isEmpty() || name.startsWith("-")) {
            throw new FastLoadException(
                    Fault.USAGE, "the command comes first, and options after it\n" + String.join("\n", overview()));
        } else {
            run(find(name), rest);
        }
    }

    /** The commands of topics have names of two words. */
    private static String nameIn(List<String> words) {
        return words.size() > 1
                        && words.get(0).equals(TOPIC)
                        && !words.get(1).startsWith("-")
                        && !HELP.contains(words.get(1))
                ? TOPIC + " " + words.get(1)
                : words.isEmpty() ? "" : words.get(0);
    }

    private void run(Command command, List<String> words) throws IOException {
        Command.Help help = command.help();
        CommandLine line = parse(help, words);
        if (line.hasOption("help")) {
            helpOf(help).forEach(terminal::print);
            return;
        }
        int given = line.getArgList().size();
        if (given > help.arguments().size() && !help.arguments().contains("[...]")) {
            throw misuse(
                    help,
                    "did not expect "
                            + Spelling.quote(
                                    line.getArgList().get(help.arguments().size())));
        }
        if (given < help.arguments().size() && !help.arguments().get(given).startsWith("[")) {
            throw misuse(help, help.name() + " needs " + help.arguments().get(given));
        }
        call = new Invocation(help.name(), line, terminal, log);
        command.run(call);
    }

    private Command find(String name) {
        if (name.equals(TOPIC)) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "the command is one of: "
                            + byName.keySet().stream()
                                    .filter(each -> each.startsWith(TOPIC))
                                    .collect(joining(", ")));
        }
        Command command = byName.get(name);
        if (command == null) {
            throw new FastLoadException(Fault.USAGE, Spelling.unknown("command", name, byName.keySet()));
        }
        return command;
    }

    private static CommandLine parse(Command.Help help, List<String> words) {
        Options options = new Options();
        Iterables.concat(help.options(), Invocation.COMMON).forEach(options::addOption);
        // The parser would cut -Dname=value at the "=".
        String[] spaced = words.stream()
                .flatMap(word -> word.matches("(?s)-D.+") ? Stream.of("-D", word.substring(2)) : Stream.of(word))
                .toArray(String[]::new);
        try {
            return DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, spaced);
        } catch (UnrecognizedOptionException e) {
            throw misuse(
                    help,
                    Spelling.unknown(
                            "option",
                            e.getOption().replaceFirst("=.*", ""),
                            options.getOptions().stream().map(Commands::spell).toList()));
        } catch (MissingArgumentException e) {
            throw misuse(help, spell(e.getOption()) + " needs a value");
        } catch (ParseException e) {
            throw misuse(help, String.valueOf(e.getMessage()));
        }
    }

    private int fail(FastLoadException failure, boolean json) {
        Signals.allowCleanUp();
        LoggerFactory.getLogger(Commands.class).error("The command failed", failure);
        boolean worthALog = failure.fault() != Fault.USAGE && (log.isOpen() || failure.getCause() != null);
        Optional<Path> file = call != null && worthALog ? call.openLog() : Optional.empty();
        terminal.say("fastload: " + failure.problem()
                + file.map(path -> "\nLog: " + path).orElse(""));
        if (json && !terminal.hasResult()) {
            terminal.printJson(ImmutableMap.of(
                    "error",
                    failure.problem(),
                    "kind",
                    Units.word(failure.fault()),
                    "code",
                    failure.code(),
                    "exit_code",
                    failure.fault().exitCode()));
        }
        return failure.fault().exitCode();
    }

    private List<String> overview() {
        Grid commands = new Grid();
        byName.values()
                .forEach(command -> commands.row(
                        "", synopsis(command.help()), command.help().summary()));
        return ImmutableList.<String>builder()
                .add(
                        "Usage: fastload COMMAND [options]",
                        "",
                        "Loads a Hive table or files into RocksDB, to be read with Redis clients.",
                        "")
                .addAll(commands.lines())
                .add("", "Each command has --help.")
                .add(
                        "Exit codes: 0 done, 1 not found or other, 2 wrong usage, 3 data refused, 4 source not ready, 5 unavailable or busy.")
                .build();
    }

    private static List<String> helpOf(Command.Help help) {
        Grid options = new Grid();
        Iterables.concat(help.options(), Invocation.COMMON)
                .forEach(option -> options.row(
                        "",
                        spell(option) + (option.hasArg() ? " " + option.getArgName() : ""),
                        option.getDescription()));
        return ImmutableList.<String>builder()
                .add("Usage: fastload " + synopsis(help) + " [options]", "", help.summary() + ".", "")
                .addAll(options.lines())
                .add("", "Example:", ("  fastload " + help.name() + " " + help.example()).stripTrailing())
                .build();
    }

    private static FastLoadException misuse(Command.Help help, String problem) {
        return new FastLoadException(
                Fault.USAGE,
                problem + "\nUsage: fastload " + synopsis(help) + " [options]. See fastload " + help.name()
                        + " --help");
    }

    private static String synopsis(Command.Help help) {
        return (help.name() + " " + String.join(" ", help.arguments())).strip();
    }

    private static String spell(Option option) {
        return option.hasLongOpt() ? "--" + option.getLongOpt() : "-" + option.getOpt();
    }
}
