package io.fastload.cli.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.SiteFile;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.config.internal.FollowedSiteFile;
import io.fastload.cli.process.LogFile;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Terminal;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.SystemClock;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/** One parsed command line, and the site that it names. */
final class Invocation {
    static final List<Option> COMMON = List.of(
            Command.valued(
                    "home",
                    "DIR",
                    "State of the embedded default, and logs. Default: $FASTLOAD_HOME, else ~/.fastload"),
            Command.valued("conf", "FILE", "The site file. Default: $FASTLOAD_CONF, else the embedded default"),
            Command.flag("json", "Print one JSON document in place of text"),
            Option.builder("D")
                    .hasArg()
                    .argName("NAME=VALUE")
                    .desc("A Hadoop setting. May be repeated")
                    .get(),
            Option.builder("h").longOpt("help").desc("Show this help").get());

    private static final Pattern SHELL_SAFE = Pattern.compile("[\\w@%+=:,./-]+");

    private final String command;
    private final CommandLine line;
    private final Terminal terminal;
    private final LogFile log;
    private final Supplier<Site> site = Suppliers.memoize(this::openSite);

    Invocation(String command, CommandLine line, Terminal terminal, LogFile log) {
        this.command = command;
        this.line = line;
        this.terminal = terminal;
        this.log = log;
    }

    Terminal terminal() {
        return terminal;
    }

    Site site() {
        return site.get();
    }

    @CanIgnoreReturnValue
    Optional<Path> openLog() {
        return log.open(home(), command.replace(' ', '-'));
    }

    String logTail() {
        return log.tail();
    }

    /** The options that give another command the same site. */
    List<String> siteOptions() {
        List<String> words = new ArrayList<>(List.of("--home", home().toString()));
        siteFile()
                .ifPresent(file ->
                        words.addAll(List.of("--conf", file.toAbsolutePath().toString())));
        pairs("D").forEach((name, value) -> words.add("-D" + name + "=" + value));
        return words;
    }

    boolean has(String flag) {
        return line.hasOption(flag);
    }

    Rollout rollout() {
        return site().rollout(terminal::say);
    }

    List<String> arguments() {
        return line.getArgList();
    }

    String argument(int index) {
        return line.getArgList().get(index);
    }

    Optional<String> optionalArgument(int index) {
        return line.getArgList().stream().skip(index).findFirst();
    }

    Optional<String> value(String option) {
        String[] values = line.getOptionValues(option);
        if (values != null && Set.copyOf(List.of(values)).size() > 1) {
            throw wrong(option, "is given more than once");
        }
        if (values != null && values[0].isEmpty()) {
            throw wrong(option, "needs a value, and got an empty one");
        }
        return Optional.ofNullable(line.getOptionValue(option));
    }

    Optional<Integer> number(String option, int least, int most) {
        return value(option)
                .map(text -> Optional.ofNullable(Ints.tryParse(text))
                        .filter(number -> least <= number && number <= most)
                        .orElseThrow(() -> wrong(option, "takes a number from " + least + " to " + most)));
    }

    /** The values of a repeated NAME=VALUE option. */
    Map<String, String> pairs(String option) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : requireNonNullElse(line.getOptionValues(option), new String[0])) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw wrong(option, "takes NAME=VALUE, and got " + Spelling.quote(pair));
            }
            pairs.put(pair.substring(0, equals), pair.substring(equals + 1));
        }
        return pairs;
    }

    FastLoadException wrong(String option, String problem) {
        return new FastLoadException(Fault.USAGE, (option.length() == 1 ? "-" : "--") + option + " " + problem);
    }

    /** Prints the result in the form that was asked for. */
    void report(Object json, List<String> lines) {
        if (has("json")) {
            terminal.printJson(json);
        } else {
            lines.forEach(terminal::print);
        }
    }

    /** Another command on the same site, ready to paste into a shell. */
    String suggest(String... words) {
        List<String> all = new ArrayList<>(List.of(System.getProperty("fastload.launcher", "fastload")));
        all.addAll(List.of(words));
        for (String option : List.of("home", "conf")) {
            value(option)
                    .ifPresent(path -> all.addAll(List.of(
                            "--" + option, Path.of(path).toAbsolutePath().toString())));
        }
        return all.stream()
                .map(word -> SHELL_SAFE.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }

    private Path home() {
        return path("home", "FASTLOAD_HOME")
                .orElse(Path.of(System.getProperty("user.home"), ".fastload"))
                .toAbsolutePath()
                .normalize();
    }

    /** For a server, which takes up changed teams and secrets while it runs. */
    Site followedSite(FollowedSiteFile.Logins logins) {
        return siteFile()
                .map(file ->
                        new Site(home(), FollowedSiteFile.follow(file, home(), logins, timedWarnings()), pairs("D")))
                .orElseGet(this::site);
    }

    Optional<Path> siteFile() {
        return path("conf", "FASTLOAD_CONF");
    }

    private Site openSite() {
        return new Site(
                home(),
                siteFile().map(file -> SiteFile.read(file, home())).orElseGet(() -> SiteSettings.embedded(home())),
                pairs("D"));
    }

    private Optional<Path> path(String option, String variable) {
        return value(option)
                .or(() -> Optional.ofNullable(Strings.emptyToNull(System.getenv(variable))))
                .map(Path::of);
    }

    /** For a server: it says each warning with its time. */
    Consumer<String> timedWarnings() {
        return warning -> terminal.say(Units.time(SystemClock.now()) + " " + warning);
    }
}
