package io.fastload.cli.console.views;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import de.siegmar.fastcsv.writer.CsvWriter;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.SystemClock;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs that succeeded or failed over some days. Those that were cancelled or are under way do not count.
 *
 * @param complete false if it lacks older runs, which the console has yet to read
 */
public record Report(
        LocalDate from,
        LocalDate to,
        Line total,
        List<Line> days,
        List<Line> tables,
        List<RunRow> slowest,
        boolean complete) {
    private static final int SLOWEST = 10;
    private static final Comparator<RunRow> BY_SECONDS = comparingDouble(run -> requireNonNullElse(run.seconds(), 0.0));

    public Report(LocalDate from, LocalDate to, Line total, List<Line> days, List<Line> tables, List<RunRow> slowest) {
        this(from, to, total, days, tables, slowest, true);
    }

    /**
     * @param name the day or the table
     * @param successRate from 0 to 1; null if nothing ran
     * @param rows of the versions that went live
     * @param bytes of those of them that were full loads
     */
    public record Line(
            String name,
            long runs,
            long succeeded,
            long failed,
            @Nullable Double successRate,
            long rows,
            long bytes,
            @Nullable Double slowestSeconds,
            @Nullable String slowestRun) {}

    /** @param counts whether its version went live, and no other run has the credit for that */
    record Entry(Recorded run, boolean counts) {}

    private static final class Sum {
        private long succeeded;
        private long failed;
        private long rows;
        private long bytes;
        private @Nullable RunRow slowest;

        void add(Entry entry) {
            RunRow run = entry.run().row();
            if (run.hasSucceeded()) {
                succeeded++;
                slowest = slowest == null ? run : Comparators.max(slowest, run, BY_SECONDS);
            } else if (run.hasFailed()) {
                failed++;
            }
            if (entry.counts()) {
                rows += entry.run().rows();
                bytes += run.merge() ? 0 : entry.run().bytes();
            }
        }

        Line line(String name) {
            long runs = succeeded + failed;
            return new Line(
                    name,
                    runs,
                    succeeded,
                    failed,
                    runs == 0 ? null : Math.round(1e4 * succeeded / runs) / 1e4,
                    rows,
                    bytes,
                    slowest == null ? null : slowest.seconds(),
                    slowest == null ? null : slowest.id());
        }
    }

    /**
     * By the runs' own word.
     *
     * @param zone where a day starts
     * @deprecated use {@link Tables#report}, which knows from the log what went live
     */
    @Deprecated
    public static Report of(List<RunRow> all, int days, ZoneId zone) {
        return of(entriesOf(Lists.transform(all, Recorded::of), version -> Optional.empty()), days, zone, true);
    }

    /**
     * A version counts once, for the last run that worked on it before it first went live.
     *
     * @param runs of one table, newest first
     */
    static List<Entry> entriesOf(Iterable<Recorded> runs, Function<VersionId, Optional<Instant>> firstSwitch) {
        Set<VersionId> counted = new HashSet<>();
        List<Entry> entries = new ArrayList<>();
        for (Recorded run : runs) {
            Optional<Instant> switched = Optional.ofNullable(run.version()).flatMap(firstSwitch);
            boolean counts = switched.isEmpty()
                    ? run.leftLive() && run.row().rows() > 0
                    : run.rows() > 0
                            && !run.row().started().isAfter(switched.get())
                            && counted.add(requireNonNull(run.version()));
            if (counts || run.row().hasSucceeded() || run.row().hasFailed()) {
                entries.add(new Entry(run, counts));
            }
        }
        return entries;
    }

    static Instant startOf(int days, ZoneId zone) {
        return SystemClock.today(zone).minusDays(days - 1).atStartOfDay(zone).toInstant();
    }

    static Report of(Iterable<Entry> entries, int days, ZoneId zone, boolean complete) {
        LocalDate to = SystemClock.today(zone);
        LocalDate from = to.minusDays(days - 1);
        NavigableMap<Instant, Sum> byDay = new TreeMap<>();
        from.datesUntil(to.plusDays(1))
                .forEach(day -> byDay.put(day.atStartOfDay(zone).toInstant(), new Sum()));
        Instant end = to.plusDays(1).atStartOfDay(zone).toInstant();
        Map<TableName, Sum> byTable = new HashMap<>();
        Sum total = new Sum();
        List<RunRow> built = new ArrayList<>();
        for (Entry entry : entries) {
            RunRow run = entry.run().row();
            Map.Entry<Instant, Sum> day = byDay.floorEntry(run.started());
            if (day != null && run.started().isBefore(end)) {
                day.getValue().add(entry);
                byTable.computeIfAbsent(run.table(), table -> new Sum()).add(entry);
                total.add(entry);
                if (run.hasSucceeded() && run.rows() > 0) {
                    built.add(run);
                }
            }
        }
        return new Report(
                from,
                to,
                total.line("total"),
                byDay.entrySet().stream()
                        .map(day -> day.getValue()
                                .line(LocalDate.ofInstant(day.getKey(), zone).toString()))
                        .toList(),
                new TreeMap<>(byTable)
                        .entrySet().stream()
                                .map(table ->
                                        table.getValue().line(table.getKey().name()))
                                .toList(),
                built.stream().collect(Comparators.greatest(SLOWEST, BY_SECONDS)),
                complete);
    }

    /** Every cell is a number, a date, a run's id or a table's name, and none of those can start a formula. */
    public String csv(boolean byTable) throws IOException {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().build(text)) {
            csv.writeRecord(
                    byTable ? "table" : "day",
                    "runs",
                    "succeeded",
                    "failed",
                    "success_rate",
                    "rows",
                    "bytes",
                    "slowest_seconds",
                    "slowest_run");
            for (Line line : byTable ? tables : days) {
                csv.writeRecord(Stream.<@Nullable Object>of(
                                line.name(),
                                line.runs(),
                                line.succeeded(),
                                line.failed(),
                                line.successRate(),
                                line.rows(),
                                line.bytes(),
                                line.slowestSeconds(),
                                line.slowestRun())
                        .map(cell -> cell instanceof Double number
                                ? BigDecimal.valueOf(number).toPlainString()
                                : Objects.toString(cell, ""))
                        .toList());
            }
        }
        return text.toString();
    }
}
