package io.fastload.cli.config;

import static com.google.common.base.Preconditions.checkArgument;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.SystemClock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The times of a cron expression. They are wall-clock times, and each comes exactly once: one that daylight saving skips
 * comes when the clocks jump, and one that it repeats comes the first time. Where both the day of the month and
 * the weekday are limited, a day need match only one. Saved jobs rely on that, so it must not change.
 */
public final class Timetable {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly",
            "0 * * * *",
            "@daily",
            "0 0 * * *",
            "@midnight",
            "0 0 * * *",
            "@weekly",
            "0 0 * * 0",
            "@monthly",
            "0 0 1 * *",
            "@yearly",
            "0 0 1 1 *",
            "@annually",
            "0 0 1 1 *");
    private static final Pattern EVERY_DAY = Pattern.compile("\\*(/0*1)?");
    private static final int LONGEST = 400;

    private final String cron;
    private final ZoneId zone;
    private final ExecutionTime times;
    /** The latest stretch that was found to have none of its times. A scheduler asks about the same one all day. */
    private volatile @Nullable Range<Instant> lastGap;

    Timetable(String text, ZoneId zone) {
        checkArgument(text.length() <= LONGEST, "a cron expression has at most %s characters", LONGEST);
        this.cron = NICKNAMES.getOrDefault(
                Column.fold(text), CharMatcher.whitespace().trimAndCollapseFrom(text, ' '));
        this.zone = zone;
        List<String> fields = Splitter.on(' ').splitToList(cron);
        checkArgument(
                fields.size() == 5,
                "%s does not have cron's five fields: minute, hour, day, month and weekday, as in \"0 3 * * *\"",
                Spelling.quote(text));
        try {
            String numbers = String.join(
                    " ",
                    CronField.MINUTE.inNumbers(fields.get(0)),
                    CronField.HOUR.inNumbers(fields.get(1)),
                    fields.get(2),
                    CronField.MONTH.inNumbers(fields.get(3)),
                    CronField.WEEKDAY.inNumbers(fields.get(4)));
            times = ExecutionTime.forCron(PARSER.parse(numbers).validate());
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    Spelling.quote(text) + " is not a cron expression: "
                            + Spelling.printable(FastLoadException.describe(e)
                                    .replaceFirst("^Failed to parse cron expression\\. ", "")),
                    e);
        }
        checkArgument(
                times.nextExecution(wall(SystemClock.now())).isPresent(),
                "%s names a day that never comes",
                Spelling.quote(text));
    }

    public ZoneId zone() {
        return zone;
    }

    /** Says which days it names, if it limits both the day of the month and the weekday: programs differ on that. */
    public Optional<String> note() {
        List<String> fields = Splitter.on(' ').splitToList(cron);
        String day = fields.get(2);
        String weekday = fields.get(4);
        if (EVERY_DAY.matcher(day).matches() || EVERY_DAY.matcher(weekday).matches()) {
            return Optional.empty();
        }
        return Optional.of("The schedule runs on every day that matches either the day of the month " + day
                + " or the weekday " + weekday + "."
                + (day.startsWith("*") || weekday.startsWith("*")
                        ? " A crontab would need both to match, because one starts with *."
                        : ""));
    }

    /** The first that is later than a moment. */
    public Instant after(Instant moment) {
        Range<Instant> known = lastGap;
        if (known == null || !known.contains(moment)) {
            known = Range.closedOpen(moment, search(moment));
            lastGap = known;
        }
        return known.upperEndpoint();
    }

    private Instant search(Instant moment) {
        ZonedDateTime wall = wall(moment);
        do {
            wall = times.nextExecution(wall).orElseThrow();
        } while (!instantOf(wall).isAfter(moment));
        return instantOf(wall);
    }

    /** The last that is later than one moment, and no later than another. */
    public Optional<Instant> latest(Instant since, Instant until) {
        // While an hour repeats, the clock's last time is not the latest, so this is only where the search starts.
        Instant near = times.lastExecution(wall(until))
                .map(this::instantOf)
                .orElse(since)
                .minusSeconds(1);
        return Streams.findLast(
                Stream.iterate(after(Comparators.max(since, near)), time -> !time.isAfter(until), this::after));
    }

    /** The same for two timetables that were written alike. */
    @Override
    public String toString() {
        return cron + " " + zone;
    }

    /** The clock's reading, in a zone that never changes. */
    private ZonedDateTime wall(Instant moment) {
        return LocalDateTime.ofInstant(moment, zone)
                .truncatedTo(ChronoUnit.SECONDS)
                .atZone(ZoneOffset.UTC);
    }

    private Instant instantOf(ZonedDateTime wall) {
        ZoneOffsetTransition change = zone.getRules().getTransition(wall.toLocalDateTime());
        return change != null && change.isGap()
                ? change.getInstant()
                : wall.toLocalDateTime().atZone(zone).toInstant();
    }
}
