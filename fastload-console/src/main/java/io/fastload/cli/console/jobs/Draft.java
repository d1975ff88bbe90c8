package io.fastload.cli.console.jobs;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.Mistake;
import io.fastload.cli.config.Schedule;
import io.fastload.cli.config.YamlEdits;
import io.fastload.cli.console.jobs.internal.Mistakes;
import io.fastload.cli.site.Site;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.SystemClock;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job that is being written, and all that can be said of it without its source.
 *
 * @param settings null if it is not YAML
 * @param scheduleNote null unless its cron expression could be read in two ways
 */
public record Draft(
        String yaml,
        @Nullable JsonNode settings,
        List<Problem> problems,
        List<Due> nextRuns,
        @Nullable String scheduleNote) {
    private static final int NEXT_RUNS = 5;

    public record Problem(String error, String setting, int line) {
        /** As compilers and editors place one. */
        public String in(Path file) {
            return file + (line > 0 ? ":" + line : "") + ": " + error;
        }

        public static Problem of(FastLoadException failure) {
            return failure.getCause() instanceof Mistake mistake
                    ? new Problem(String.valueOf(mistake.getMessage()), mistake.setting(), mistake.line())
                    : new Problem(failure.problem(), "", 0);
        }
    }

    /** A scheduled time, and the variables that its run gets. */
    public record Due(
            Instant at,
            String zone,
            @Nullable LocalDate date,
            @Nullable Integer hour) {}

    public Draft(String yaml, @Nullable JsonNode settings, List<Problem> problems, List<Due> nextRuns) {
        this(yaml, settings, problems, nextRuns, null);
    }

    public static Draft of(String yaml, Site site) {
        Set<Problem> problems = new LinkedHashSet<>();
        Optional<JsonNode> settings = attempt(() -> YamlEdits.settings(yaml), problems);
        if (settings.isEmpty()) {
            return new Draft(yaml, null, List.copyOf(problems), List.of());
        }
        problems.addAll(Mistakes.in(yaml, site));
        Optional<Job> job = problems.isEmpty() ? Optional.of(check(yaml, site)) : Optional.empty();
        Optional<Schedule> given =
                attempt(() -> JobFile.scheduleOf(yaml), new HashSet<>()).flatMap(schedule -> schedule);
        List<Due> next = given.stream()
                .flatMap(schedule -> Stream.iterate(SystemClock.now(), schedule.times()::after)
                        .skip(1)
                        .limit(NEXT_RUNS)
                        .map(at -> {
                            DataTime time =
                                    job.map(whole -> DataTime.at(at, whole)).orElse(new DataTime(null, null));
                            return new Due(at, schedule.times().zone().getId(), time.date(), time.hour());
                        }))
                .toList();
        return new Draft(
                yaml,
                settings.get(),
                List.copyOf(problems),
                next,
                given.flatMap(schedule -> schedule.times().note()).orElse(null));
    }

    /** Refuses what could never run on this site. */
    @CanIgnoreReturnValue
    public static Job check(String yaml, Site site) {
        return Mistakes.check(yaml, site);
    }

    private static <T> Optional<T> attempt(Supplier<T> step, Set<Problem> problems) {
        try {
            return Optional.of(step.get());
        } catch (FastLoadException e) {
            problems.add(Problem.of(e));
            return Optional.empty();
        }
    }
}
