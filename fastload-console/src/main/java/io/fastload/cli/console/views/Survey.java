package io.fastload.cli.console.views;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.cache.Cache;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import io.fastload.cli.config.Schedule;
import io.fastload.cli.config.Timetable;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.Position;
import io.fastload.cli.internal.sinks.SinkLag;
import io.fastload.cli.site.Site;
import io.fastload.cli.site.VersionRow;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One look at the log, the nodes, the jobs and the runs, which the tables' health follows from.
 *
 * @param liveRows outlast the look
 */
record Survey(
        Site site,
        SiteState state,
        RunIndex.Look runs,
        Events events,
        Jobs jobs,
        Availability nodes,
        Cache<Version, VersionRow> liveRows) {
    private static final int THREADS = 4;
    /** A run that is under way with no ticket is among its table's latest. */
    private static final int MAY_BE_RUNNING = 3;

    private static final int MOST_DEADLINES = 1000;

    /** By name. A table with no version and no job is among them while a run of it is under way, or its failure stands. */
    List<Assessment> every() throws IOException {
        Map<TableName, TableState> states = Maps.uniqueIndex(state.tables(), TableState::name);
        Map<TableName, List<Jobs.Current>> jobsOf =
                jobs.recent().stream().collect(groupingBy(job -> job.job().table()));
        List<TableName> names = ImmutableSortedSet.copyOf(
                        Iterables.concat(states.keySet(), jobsOf.keySet(), runs.tables()))
                .asList();
        return Parallel.map(
                        names, THREADS, name -> assess(name, states.get(name), jobsOf.getOrDefault(name, List.of())))
                .stream()
                .filter(table -> states.containsKey(table.summary().table())
                        || !table.summary().jobs().isEmpty()
                        || table.failure() != null
                        || table.summary().underWay() != null)
                .toList();
    }

    Assessment of(TableName name) {
        return assess(
                name,
                state.table(name).orElse(null),
                jobs.recent().stream()
                        .filter(job -> job.job().table().equals(name))
                        .toList());
    }

    private Assessment assess(TableName name, @Nullable TableState table, List<Jobs.Current> own) {
        VersionRow live = table == null
                ? null
                : table.live()
                        .map(table::require)
                        .map(version -> liveRows.asMap()
                                .computeIfAbsent(version, known -> VersionRow.of(table, known, site.repository())))
                        .orElse(null);
        LoadStanding loads = new LoadStanding(name, table, events, runs.of(name, Range.all()), own, jobs::created);
        List<RunRow> latest =
                loads.own().limit(MAY_BE_RUNNING).map(Recorded::row).toList();
        Optional<RunRow> underWay = Stream.concat(runs.queued(name).stream().map(Recorded::row), latest.stream())
                .filter(RunRow::isUnderWay)
                .max(comparing(run -> run.is(RunState.RUNNING)));
        Optional<Recorded> failure = loads.failure();

        List<Finding> findings = new ArrayList<>();
        failure.ifPresent(run -> findings.add(LoadFindings.failed(run, table, live)));
        long missed = 0;
        for (Jobs.Current job : own) {
            long ofJob = missedDeadlines(job, loads);
            if (ofJob > 0) {
                findings.add(LoadFindings.late(job, underWay.isPresent(), live));
            }
            missed += ofJob;
        }
        List<SinkLag> sinks = table == null ? List.of() : SinkLag.of(site.repository(), table);
        sinks.stream()
                .filter(sink -> sink.problem() != null)
                .forEach(sink -> findings.add(new Finding(
                        Health.DEGRADED,
                        "sink_behind",
                        "The sink " + sink.label() + " is behind: " + sink.problem(),
                        "Those who read that sink may get older data, or a mix of versions.",
                        "The console keeps trying. To try at once, run: fastload sync " + name)));
        if (table != null) {
            findings.addAll(nodes.findings(table));
            findings.addAll(LoadFindings.ofState(table, live));
        }
        findings.sort(comparing(Finding::health));
        if (!findings.isEmpty() && findings.get(0).health() == Health.UNREADABLE) {
            findings.replaceAll(each -> each.health() == Health.UNREADABLE || each.health() == Health.DEGRADED
                    ? each
                    : each.forReaders("Some keys cannot be read, as the first finding says."));
        }
        Health usual = underWay.map(run -> run.is(RunState.RUNNING) ? Health.RUNNING : Health.WAITING)
                .orElse(live == null ? Health.EMPTY : Health.OK);
        Health health = findings.isEmpty()
                ? usual
                : Comparators.min(usual, findings.get(0).health());
        Tables.Summary summary = new Tables.Summary(
                name,
                Units.word(health),
                missed > 0,
                live,
                live == null ? null : ageOf(live),
                failure.map(Recorded::row)
                        .or(() -> underWay)
                        .or(() -> latest.stream().findFirst())
                        .orElse(null),
                own.stream().map(Tables.JobRow::of).toList(),
                underWay.orElse(null),
                findings,
                sinks);
        return new Assessment(
                summary,
                loads,
                failure.orElse(null),
                runs.queued(name),
                missed,
                table == null ? 0 : nodes.unreadableShare(table));
    }

    /** Those in a row, up to the last that the scheduler has judged. */
    private long missedDeadlines(Jobs.Current job, LoadStanding loads) {
        if (job.schedule().map(Schedule::deadline).isEmpty()) {
            return 0;
        }
        Position position = Position.of(job.revision(), Position.shelf(site.repository()));
        if (!position.late() || loads.hasLoaded(job, position.judged())) {
            return 0;
        }
        Timetable times = job.schedule().orElseThrow().times();
        Instant since = Comparators.max(
                job.revision().scheduledSince(), loads.lastLoaded(job).orElse(Instant.MIN));
        return Math.max(
                1,
                Stream.iterate(times.after(since), due -> !due.isAfter(position.judged()), times::after)
                        .limit(MOST_DEADLINES)
                        .count());
    }

    /** As the nodes' metric has it. */
    private static @Nullable Long ageOf(VersionRow live) {
        Instant from = live.dataTime() == null
                ? live.builtAt()
                : live.dataTime().atZone(ZoneId.systemDefault()).toInstant();
        return from == null ? null : Duration.between(from, SystemClock.now()).toSeconds();
    }
}
