package io.fastload.cli.command;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.rules.BadRowException;
import io.fastload.rules.Spelling;
import io.fastload.rules.template.Variables;
import io.fastload.rules.text.TimeSpelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.internal.SystemClock;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** A job file and the values of its variables, as submit and preview take them. */
record JobArguments(Job job, @Nullable LocalDateTime dataTime) {
    static List<Option> optionsWith(Option... own) {
        return ImmutableList.<Option>builder()
                .add(Command.valued("date", "D", "The value of ${date}, such as 2024-02-29. Default: yesterday"))
                .add(Command.valued("hour", "H", "The value of ${hour}, from 0 to 23. It is filled in with two digits"))
                .add(Command.valued("var", "NAME=VALUE", "The value of ${NAME}. May be repeated"))
                .add(own)
                .build();
    }

    static JobArguments of(Invocation call) {
        return of(call, variables -> JobFile.read(Path.of(call.argument(0)), variables));
    }

    static JobArguments of(Invocation call, Function<Variables, Job> reading) {
        return at(
                call, date(call.value("date").orElse("yesterday"), "date", call), call.number("hour", 0, 23), reading);
    }

    static Variables variables(Invocation call, LocalDate date, Optional<Integer> hour) {
        Map<String, String> strings = new LinkedHashMap<>();
        call.pairs("var").forEach((name, value) -> strings.put(Column.fold(name), value));
        for (String own : List.of("date", "hour")) {
            if (strings.containsKey(own)) {
                throw call.wrong("var", "cannot set " + own + ". Use --" + own);
            }
        }
        hour.ifPresent(given -> strings.put("hour", Strings.padStart(given.toString(), 2, '0')));
        return new Variables(date, strings);
    }

    static JobArguments at(Invocation call, LocalDate date, Optional<Integer> hour, Function<Variables, Job> reading) {
        LocalDate today = SystemClock.today(ZoneId.systemDefault());
        Job job = reading.apply(variables(call, date, hour));
        // A source that uses the date would not find a mistyped one. As a mere label, it would make every later run
        // look late.
        if (!job.dated() && date.isAfter(today.plusDays(1))) {
            throw call.wrong("date", date + " is in the future, and this job's source does not use it");
        }
        if (job.schedule() != null) {
            job.schedule().times().note().ifPresent(call.terminal()::say);
        }
        return new JobArguments(
                job, job.dated() || call.has("date") || hour.isPresent() ? date.atTime(hour.orElse(0), 0) : null);
    }

    static LocalDate date(String text, String option, Invocation call) {
        LocalDate today = SystemClock.today(ZoneId.systemDefault());
        try {
            return switch (Column.fold(text)) {
                case "today" -> today;
                case "yesterday" -> today.minusDays(1);
                default -> new TimeSpelling(null).date(text.strip());
            };
        } catch (DateTimeException | BadRowException e) {
            throw call.wrong(option, "takes a date such as 2024-02-29, and got " + Spelling.quote(text));
        }
    }
}
