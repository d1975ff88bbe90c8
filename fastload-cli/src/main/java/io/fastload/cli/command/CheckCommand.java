package io.fastload.cli.command;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.SiteFile;
import io.fastload.cli.config.YamlEdits;
import io.fastload.cli.config.YamlFile;
import io.fastload.cli.console.jobs.Draft;
import io.fastload.cli.console.jobs.internal.Mistakes;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.access.internal.Team;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.template.Variables;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class CheckCommand implements Command {
    private static final Set<String> OF_A_JOB = Set.of("table", "source", "key", "value");

    /** @param unchecked why the rules were not compared with columns; null if they were, or if it is no job */
    private record Checked(
            String file,
            List<Draft.Problem> problems,
            @Nullable String unchecked) {}

    @Override
    public Help help() {
        return new Help(
                "check",
                List.of("FILE", "[...]"),
                "Find the mistakes in job files or site files, and load nothing",
                "jobs/*.yaml --offline",
                JobArguments.optionsWith(
                        Command.valued(
                                "columns",
                                "COLUMNS",
                                "The source's columns, as in \"id bigint, name string\". The source is then not asked"),
                        Command.valued("team", "NAME", "Also hold the jobs to what the site file gives this team"),
                        Command.flag("offline", "Do not ask any source for its columns")));
    }

    @Override
    public void run(Invocation call) {
        Optional<Schema> columns = call.value("columns").map(text -> {
            try {
                return Schema.parse(text);
            } catch (RuleException e) {
                throw call.wrong("columns", "cannot be read: " + e.problem());
            }
        });
        Variables variables = JobArguments.variables(
                call,
                JobArguments.date(call.value("date").orElse("yesterday"), "date", call),
                call.number("hour", 0, 23).or(() -> Optional.of(0)));
        List<Checked> files = call.arguments().stream()
                .map(file -> check(Path.of(file), variables, columns, call))
                .toList();
        List<String> lines = new ArrayList<>();
        for (Checked file : files) {
            file.problems.forEach(problem ->
                    lines.add(file.file + (problem.line() > 0 ? ":" + problem.line() : "") + ": " + problem.error()));
            if (file.problems.isEmpty()) {
                lines.add(file.file + ": ok"
                        + (file.unchecked == null ? "" : ", but its columns are not checked: " + file.unchecked));
            }
        }
        long mistakes = files.stream().mapToLong(file -> file.problems.size()).sum();
        call.report(ImmutableMap.of("ok", mistakes == 0, "files", files), lines);
        if (mistakes > 0) {
            throw new FastLoadException(Fault.USAGE, "found " + Units.count(mistakes, "mistake"));
        }
    }

    private static Checked check(Path file, Variables variables, Optional<Schema> columns, Invocation call) {
        // Without a site file, nothing is known of sinks, webhooks or other sites.
        Site site = call.siteFile().isPresent() || call.has("team") ? siteOf(call) : null;
        try {
            String yaml = YamlFile.textOf(file);
            List<String> settings =
                    ImmutableList.copyOf(YamlEdits.settings(yaml).fieldNames());
            if (!settings.isEmpty() && settings.stream().map(Column::fold).noneMatch(OF_A_JOB::contains)) {
                SiteFile.read(file, call.site().home());
                return new Checked(file.toString(), List.of(), null);
            }
            List<Draft.Problem> problems = Mistakes.in(yaml, site, text -> JobFile.parseAs(file, text, variables));
            return new Checked(
                    file.toString(),
                    problems,
                    problems.isEmpty() ? againstColumns(JobFile.parseAs(file, yaml, variables), columns, call) : null);
        } catch (FastLoadException e) {
            return new Checked(file.toString(), List.of(Draft.Problem.of(e)), null);
        }
    }

    private static Site siteOf(Invocation call) {
        Map<String, Team> teams =
                Maps.uniqueIndex(call.site().settings().platform().teams().get(), Team::name);
        return call.site()
                .confinedTo(call.value("team")
                        .map(name -> Optional.ofNullable(teams.get(name))
                                .orElseThrow(() -> new FastLoadException(
                                        Fault.USAGE, Spelling.unknown("team", name, teams.keySet()))))
                        .orElse(null));
    }

    /** Returns why it could not, or null. A source that is away or not ready is no mistake of the job's. */
    private static @Nullable String againstColumns(Job job, Optional<Schema> given, Invocation call) {
        if (given.isEmpty() && call.has("offline")) {
            return "--offline is given";
        }
        try {
            job.requireFit(given.orElseGet(() -> siteOf(call).schemaOf(job)));
            return null;
        } catch (FastLoadException e) {
            if (e.code() == ErrorCode.WRONG_USAGE) {
                throw e;
            }
            return e.problem().lines().findFirst().orElse("").replaceFirst("\\. [^.]*:$", "");
        }
    }
}
