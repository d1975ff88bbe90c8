package io.fastload.cli.command;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.SiteFile;
import io.fastload.cli.config.YamlEdits;
import io.fastload.cli.config.YamlFile;
import io.fastload.cli.console.jobs.Draft;
import io.fastload.cli.console.jobs.internal.Mistakes;
import io.fastload.cli.internal.site.Platform;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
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
        Site site = call.site()
                .confinedTo(call.value("team")
                        .map(name -> teamCalled(name, call.site()))
                        .orElse(null));
        List<Checked> files = call.arguments().stream()
                .map(file -> check(Path.of(file), variables, columns, site, call))
                .toList();
        List<String> lines = new ArrayList<>();
        for (Checked file : files) {
            file.problems.forEach(problem -> lines.add(problem.in(Path.of(file.file))));
            if (file.unchecked != null) {
                lines.add(file.file + (file.problems.isEmpty() ? ": ok, but" : ": also,")
                        + " its columns are not checked: " + file.unchecked);
            } else if (file.problems.isEmpty()) {
                lines.add(file.file + ": ok");
            }
        }
        long mistakes = files.stream().mapToLong(file -> file.problems.size()).sum();
        call.report(ImmutableMap.of("ok", mistakes == 0, "files", files), lines);
        if (mistakes > 0) {
            throw new FastLoadException(Fault.USAGE, "found " + Units.count(mistakes, "mistake"));
        }
    }

    private static Checked check(Path file, Variables variables, Optional<Schema> given, Site site, Invocation call) {
        try {
            String yaml = YamlFile.textOf(file);
            List<String> settings =
                    ImmutableList.copyOf(YamlEdits.settings(yaml).fieldNames());
            if (!settings.isEmpty() && settings.stream().map(Column::fold).noneMatch(OF_A_JOB::contains)) {
                SiteFile.read(file, site.home());
                return new Checked(file.toString(), List.of(), null);
            }
            Function<Optional<Schema>, List<Draft.Problem>> mistakes = columns -> Mistakes.in(
                    yaml,
                    // Without a site file, nothing is known of sinks, webhooks or other sites.
                    call.siteFile().isPresent() ? site : null,
                    text -> {
                        Job job = JobFile.parseAs(file, text, variables);
                        columns.ifPresent(job::requireFit);
                        return job;
                    });
            List<Draft.Problem> problems = mistakes.apply(given);
            if (given.isPresent()) {
                return new Checked(file.toString(), problems, null);
            }
            if (!problems.isEmpty()) {
                return new Checked(
                        file.toString(),
                        problems,
                        call.has("offline") ? "--offline is given" : "the source is asked only once these are mended");
            }
            return call.has("offline")
                    ? new Checked(file.toString(), List.of(), "--offline is given")
                    : againstSource(
                            file,
                            () -> mistakes.apply(Optional.of(site.schemaOf(JobFile.parseAs(file, yaml, variables)))));
        } catch (FastLoadException e) {
            return new Checked(file.toString(), List.of(Draft.Problem.of(e)), null);
        }
    }

    private static Team teamCalled(String name, Site site) {
        Platform platform = site.settings().platform();
        return platform.team(name)
                .orElseThrow(() -> new FastLoadException(
                        Fault.USAGE,
                        Spelling.unknown(
                                "team", name, Lists.transform(platform.teams().get(), Team::name))));
    }

    /** A source that is away or not ready is no mistake of the job's. */
    private static Checked againstSource(Path file, Supplier<List<Draft.Problem>> mistakes) {
        try {
            return new Checked(file.toString(), mistakes.get(), null);
        } catch (FastLoadException e) {
            if (e.code() == ErrorCode.WRONG_USAGE) {
                throw e;
            }
            return new Checked(
                    file.toString(),
                    List.of(),
                    e.problem().lines().findFirst().orElse("").replaceFirst("\\. [^.]*:$", ""));
        }
    }
}
