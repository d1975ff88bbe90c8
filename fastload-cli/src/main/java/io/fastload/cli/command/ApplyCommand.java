package io.fastload.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import io.fastload.cli.config.YamlFile;
import io.fastload.cli.console.jobs.Draft;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.Tls;
import io.fastload.ingest.access.internal.SecretFile;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class ApplyCommand implements Command {
    private static final int CONTEXT_LINES = 2;

    private enum Action {
        CREATE,
        UPDATE,
        DELETE,
        KEEP,
        UNCHANGED
    }

    /** @param difference in the unified form */
    private record Step(
            String job,
            String action,
            List<String> difference,
            @JsonIgnore Runnable work) {
        Step(String job, Action action, String before, String after, Runnable work) {
            this(
                    job,
                    Units.word(action),
                    UnifiedDiffUtils.generateUnifiedDiff(
                            "console/" + job,
                            "folder/" + job,
                            before.lines().toList(),
                            DiffUtils.diff(
                                    before.lines().toList(), after.lines().toList()),
                            CONTEXT_LINES),
                    work);
        }
    }

    @Override
    public Help help() {
        return new Help(
                "apply",
                List.of("DIR"),
                "Make a console's jobs equal the files in a folder, each of which is named after its job",
                "jobs --url https://fastload.example.com --dry-run",
                List.of(
                        Command.valued("url", "CONSOLE", "Default: the site file's console.url"),
                        Command.valued(
                                "token-file",
                                "FILE",
                                "Has a team's token, or the site's. Default: the site file's token_file"),
                        Command.valued(
                                "ca-file",
                                "FILE",
                                "The certificates that vouch for the console. Default: those that Java trusts"),
                        Command.flag("dry-run", "Show the difference, and change nothing"),
                        Command.flag("prune", "Delete the jobs that the token sees and the folder lacks")));
    }

    @Override
    public void run(Invocation call) throws IOException {
        SortedMap<String, Path> files = filesIn(Path.of(call.argument(0)));
        Map<String, String> wanted = ImmutableMap.copyOf(
                Maps.transformValues(files, file -> YamlFile.textOf(file).replace("\r\n", "\n")));
        ConsoleClient console = consoleOf(call);
        requireSound(wanted, files, console);
        Set<String> there = Streams.stream(console.call("GET", "jobs", null).path("jobs"))
                .map(job -> job.path("name").asText())
                .collect(Collectors.toSet());
        List<Step> steps = ImmutableSortedSet.copyOf(Sets.union(wanted.keySet(), there)).stream()
                .map(name -> stepFor(
                        name,
                        wanted.get(name),
                        there.contains(name) ? console.call("GET", "jobs/" + name, null) : MissingNode.getInstance(),
                        console,
                        call.has("prune")))
                .toList();
        List<String> lines = new ArrayList<>();
        for (Step step : steps) {
            String line = step.action + " " + step.job
                    + (step.action.equals(Units.word(Action.KEEP))
                            ? ", which the folder lacks. --prune deletes it"
                            : "");
            if (!call.has("dry-run")) {
                carryOut(step, lines);
            }
            lines.add(line);
            lines.addAll(call.has("dry-run") ? Lists.transform(step.difference, Spelling::printable) : List.of());
        }
        lines.addAll(call.has("dry-run") ? List.of("Nothing was changed.") : List.of());
        call.report(ImmutableMap.of("applied", !call.has("dry-run"), "jobs", steps), lines);
    }

    private static void carryOut(Step step, List<String> done) {
        try {
            step.work.run();
        } catch (FastLoadException e) {
            throw new FastLoadException(
                    e.code(),
                    "cannot " + step.action + " " + step.job + ": " + e.problem()
                            + (done.isEmpty() ? "" : "\nBefore that: " + String.join("; ", done)),
                    e);
        }
    }

    /** A pause is an operator's, so it stays. */
    private static Step stepFor(
            String name, @Nullable String wanted, JsonNode saved, ConsoleClient console, boolean prunes) {
        String before = saved.path("yaml").asText("");
        if (wanted == null) {
            return prunes
                    ? new Step(name, Action.DELETE, before, "", () -> console.call("DELETE", "jobs/" + name, null))
                    : new Step(name, Action.KEEP, "", "", () -> {});
        }
        return wanted.equals(before)
                ? new Step(name, Action.UNCHANGED, "", "", () -> {})
                : new Step(
                        name,
                        saved.isMissingNode() ? Action.CREATE : Action.UPDATE,
                        before,
                        wanted,
                        () -> console.call(
                                "PUT",
                                "jobs/" + name,
                                Map.of(
                                        "yaml",
                                        wanted,
                                        "revision",
                                        saved.path("revision").asInt(),
                                        "paused",
                                        saved.path("paused").asBoolean())));
    }

    /** So that one wrong file keeps all from being applied. */
    private static void requireSound(Map<String, String> wanted, Map<String, Path> files, ConsoleClient console) {
        List<String> problems = new ArrayList<>();
        wanted.forEach((name, yaml) -> console.call("POST", "drafts", Map.of("yaml", yaml))
                .path("problems")
                .forEach(problem -> problems.add(new Draft.Problem(
                                problem.path("error").asText(),
                                "",
                                problem.path("line").asInt())
                        .in(requireNonNull(files.get(name))))));
        if (!problems.isEmpty()) {
            throw new FastLoadException(Fault.USAGE, "nothing was changed:\n" + String.join("\n", problems));
        }
    }

    /** At any depth, without hidden ones. */
    private static SortedMap<String, Path> filesIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new FastLoadException(Fault.USAGE, folder + " is not a folder");
        }
        SortedMap<String, Path> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : all.filter(each -> Files.isRegularFile(each)
                            && ("/" + folder.relativize(each)).matches("(/[^./][^/]*)+\\.(?i:ya?ml)"))
                    .sorted()
                    .toList()) {
                String name = MoreFiles.getNameWithoutExtension(file);
                Path other = files.put(name, file);
                if (other != null || !TableName.isValid(name)) {
                    throw new FastLoadException(
                            Fault.USAGE,
                            other != null
                                    ? other + " and " + file + " would both be the job " + name
                                    : file + " cannot name a job, which has only letters, digits, _ and -");
                }
            }
        }
        if (files.isEmpty()) {
            throw new FastLoadException(Fault.USAGE, folder + " has no file that ends in .yaml or .yml");
        }
        return files;
    }

    private static ConsoleClient consoleOf(Invocation call) {
        String url = call.value("url")
                .or(() -> Optional.ofNullable(call.site().settings().console().url())
                        .map(URI::toString))
                .orElse("");
        if (!url.matches("https?://[\\w.:\\[\\]-]+(/[\\w./#-]*)?")) {
            throw call.wrong("url", "must be the console's address, as in http://127.0.0.1:8380");
        }
        Secret token = call.value("token-file")
                .map(file -> {
                    try {
                        return new Secret(SecretFile.read(Path.of(file)));
                    } catch (IOException e) {
                        throw call.wrong("token-file", "names no file that can be read");
                    }
                })
                .orElseGet(() -> call.site().settings().token().get());
        return new ConsoleClient(
                URI.create(url),
                token,
                call.value("ca-file")
                        .map(Path::of)
                        .map(ca -> new Tls(ca, ca, ca))
                        .orElse(null));
    }
}
