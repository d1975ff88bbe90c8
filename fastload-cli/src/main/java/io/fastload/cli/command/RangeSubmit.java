package io.fastload.cli.command;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.YamlFile;
import io.fastload.cli.internal.operations.MergeRange;
import io.fastload.cli.pipeline.Outcome;
import io.fastload.rules.template.Variables;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A submit with --from and --to. It stops at the first run that fails. */
record RangeSubmit(Invocation call) {
    private static final Pattern WITH_HOUR = Pattern.compile("(.{6,}?)[Tt ]+([01]?\\d|2[0-3])(:00){0,2}");

    void run() {
        for (String option : List.of("date", "hour", "no-switch")) {
            if (call.has(option)) {
                throw call.wrong(option, "cannot go with --from and --to");
            }
        }
        // Read once, so that an edit does not change the job half way.
        Path file = Path.of(call.argument(0));
        String text = YamlFile.textOf(file);
        Function<Variables, Job> reading = variables -> JobFile.parseAs(file, text, variables);
        Job job = reading.apply(JobArguments.variables(call, LocalDate.EPOCH, Optional.of(0)));
        MergeRange range = new MergeRange(job, time("from", 0), time("to", job.hourly() ? 23 : 0));
        String key = text + new TreeMap<>(call.pairs("var"));
        List<LocalDateTime> times = range.remaining(call.site(), key);
        if (!times.get(0).equals(range.first())) {
            call.terminal()
                    .say("Going on from " + range.label(times.get(0))
                            + ", where an earlier run of this range stopped.");
        }
        List<Object> runs = new ArrayList<>();
        Outcome last = null;
        for (LocalDateTime time : times) {
            JobArguments arguments = JobArguments.at(
                    call, time.toLocalDate(), job.hourly() ? Optional.of(time.getHour()) : Optional.empty(), reading);
            last = SubmitCommand.load(call, call.site(), arguments, null, (summary, sinks) -> {
                if (summary.outcome().state() == Outcome.State.ROLLED_BACK) {
                    throw new FastLoadException(
                            Fault.DATA,
                            "the rows of " + range.label(time)
                                    + " were rolled back, and going on would leave a gap. Mend them, start the range after them, or give --allow-rolled-back");
                }
                range.note(call.site(), key, time, summary.outcome().manifest().version());
                runs.add(((ObjectNode) Json.tree(SyncCommand.withResults(summary.json(), sinks)))
                        .put("data_time", time.toString()));

                if (!call.has("json")) {
                    call.terminal()
                            .print(range.label(time) + ": " + summary.outcome().sentence());
                    call.terminal().flush();
                }
            });
        }
        SubmitCommand.rollOut(call, requireNonNull(last), ImmutableMap.of("table", job.table(), "runs", runs));
    }

    /** @param usualHour for a date that has none */
    private LocalDateTime time(String option, int usualHour) {
        String text = call.value(option)
                .orElseThrow(() -> call.wrong(option, "is needed too"))
                .strip();
        Matcher parts = WITH_HOUR.matcher(text);
        return parts.matches()
                ? JobArguments.date(parts.group(1), option, call).atTime(Integer.parseInt(parts.group(2)), 0)
                : JobArguments.date(text, option, call).atTime(usualHour, 0);
    }
}
