package io.fastload.cli.console.views;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import io.fastload.cli.config.Job;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.cli.console.schedule.internal.Heartbeat;
import io.fastload.cli.console.views.internal.LoadTrend;
import io.fastload.cli.console.views.internal.TeamUsage;
import io.fastload.cli.internal.sinks.SinkLag;
import io.fastload.cli.site.Site;
import io.fastload.cli.site.VersionRow;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.layout.Index;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.repository.internal.LoadHistory;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each table as the log, its jobs and its runs have it. A table that has only one of those is shown too. */
public final class Tables {
    private static final Logger LOG = LoggerFactory.getLogger(Tables.class);
    private static final int THREADS = 4;
    /** The report's periods, and then all that is kept. */
    private static final List<Integer> DAYS_READ_AHEAD = List.of(8, 31, 91, 367, 20_000);

    /**
     * @param nextRun null while it is paused, and if it has no schedule
     * @param scheduleNote null unless its cron expression could be read in two ways
     */
    public record JobRow(
            String name,
            TableName table,
            int revision,
            boolean merge,
            boolean dated,
            boolean hourly,
            boolean paused,
            @Nullable String schedule,
            @Nullable Instant nextRun,
            @Nullable String scheduleNote) {
        public JobRow(
                String name,
                TableName table,
                int revision,
                boolean merge,
                boolean dated,
                boolean hourly,
                boolean paused,
                @Nullable String schedule,
                @Nullable Instant nextRun) {
            this(name, table, revision, merge, dated, hourly, paused, schedule, nextRun, null);
        }

        public static JobRow of(Jobs.Current current) {
            Job job = current.job();
            return new JobRow(
                    current.name(),
                    job.table(),
                    current.revision().revision(),
                    job.merges(),
                    job.dated(),
                    job.hourly(),
                    current.revision().paused(),
                    job.schedule() == null ? null : job.schedule().times().toString(),
                    current.schedule()
                            .map(schedule -> schedule.times().after(SystemClock.now()))
                            .orElse(null),
                    job.schedule() == null
                            ? null
                            : job.schedule().times().note().orElse(null));
        }
    }

    /**
     * @param lastRun the one that explains its health: a failure that stands, or else the latest
     * @param underWay a run that is running, or else one that is queued or waiting
     * @param findings the worst first
     */
    public record Summary(
            TableName table,
            String health,
            boolean late,
            @Nullable VersionRow live,
            @Nullable Long dataAgeSeconds,
            @Nullable RunRow lastRun,
            List<JobRow> jobs,
            @Nullable RunRow underWay,
            List<Finding> findings,
            List<SinkLag> sinks) {
        public Summary(
                TableName table,
                String health,
                boolean late,
                @Nullable VersionRow live,
                @Nullable Long dataAgeSeconds,
                @Nullable RunRow lastRun,
                List<JobRow> jobs) {
            this(table, health, late, live, dataAgeSeconds, lastRun, jobs, null, List.of(), List.of());
        }
    }

    public record Detail(
            @JsonUnwrapped Summary summary,
            String prefix,
            String suffix,
            List<Index> indexes,
            String store,
            @Nullable VersionId previous,
            TableState.@Nullable Hold hold,
            List<VersionRow> versions,
            List<Events.Event> events,
            @JsonUnwrapped Choices choices) {
        public Detail(
                Summary summary,
                String prefix,
                String suffix,
                List<Index> indexes,
                String store,
                @Nullable VersionId previous,
                TableState.@Nullable Hold hold,
                List<VersionRow> versions,
                List<Events.Event> events) {
            this(
                    summary,
                    prefix,
                    suffix,
                    indexes,
                    store,
                    previous,
                    hold,
                    versions,
                    events,
                    new Choices(null, Map.of()));
        }
    }

    /** @param beforeFullLoad where a rollback past the live full load leads */
    record Choices(@Nullable VersionId beforeFullLoad, Map<String, Cautions.Caution> cautions) {}

    private final Site site;
    private final Jobs jobs;
    private final RunIndex runs;
    private final Events events;
    private final NodeWatch nodes;
    private final Cache<Version, VersionRow> liveRows =
            CacheBuilder.newBuilder().maximumSize(10_000).build();
    /** From when on every run has been read. */
    private volatile Instant readSince = Instant.MAX;

    public Tables(Site site, Jobs jobs, RunIndex runs) {
        this.site = site;
        this.jobs = jobs;
        this.runs = runs;
        events = new Events(site.repository().log());
        nodes = new NodeWatch(site);
    }

    /** Reads the past, the latest first, so that no visitor has to wait for it. */
    public void warmUp() {
        try {
            LOG.info("The site has {} tables", overview().size());
            events.readBack();
            for (int days : DAYS_READ_AHEAD) {
                Instant since = SystemClock.now().minus(Duration.ofDays(days));
                RunIndex.Look look = runs.look();
                LOG.info(
                        "It has had {} runs in {} days",
                        look.tables().stream()
                                .mapToLong(table -> Iterables.size(look.of(table, RunIndex.since(since))))
                                .sum(),
                        days);
                readSince = since;
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot read ahead", e);
        } finally {
            readSince = Instant.MIN;
        }
    }

    /** Those in trouble first. */
    public List<Summary> overview() throws IOException {
        return survey().every().stream()
                .map(Assessment::summary)
                .sorted(comparing(
                        table -> Comparators.min(Health.valueOf(Ascii.toUpperCase(table.health())), Health.RUNNING)))
                .toList();
    }

    public Optional<Detail> find(TableName name) {
        Survey survey = survey();
        Optional<TableState> state = survey.state().table(name);
        Iterable<Recorded> past = survey.runs().of(name, Range.all());
        List<Events.Event> history = TableHistory.of(events.of(name), jobs.revisionsFor(name), past);
        if (state.isEmpty() && history.isEmpty() && Iterables.isEmpty(past)) {
            return Optional.empty();
        }
        KeyPattern keys = state.map(TableState::keyPattern).orElse(KeyPattern.defaultFor(name));
        List<VersionRow> versions = state.map(table -> Parallel.map(
                        table.newestFirst(), THREADS, version -> VersionRow.of(table, version, site.repository())))
                .orElse(List.of());
        Optional<TableState> rollsBack =
                state.filter(table -> Stores.of(table.store()).can(Capability.ROLLBACK));
        return Optional.of(new Detail(
                survey.of(name).summary(),
                keys.prefix(),
                keys.suffix(),
                state.map(TableState::indexes).orElse(List.of()),
                Units.word(site.settings().store()),
                rollsBack.flatMap(TableState::previous).orElse(null),
                state.map(TableState::hold).orElse(null),
                versions,
                history,
                new Choices(
                        rollsBack.flatMap(TableState::beforeFullLoad).orElse(null),
                        state.map(table -> Cautions.of(table, versions)).orElse(Map.of()))));
    }

    public Cluster cluster() {
        SiteState state = site.state();
        return Cluster.of(site, state, nodes.look(state));
    }

    /** Whether a job has loaded what was due at a time. A run by hand since then counts, and so does a switch to what a run left. */
    public boolean hasLoaded(Jobs.Current job, Instant due) {
        events.catchUp(site.state());
        TableName table = job.job().table();
        return new LoadStanding(table, null, events, runs.look().of(table, Range.all()), List.of(job), jobs::created)
                .hasLoaded(job, due);
    }

    /**
     * @param table null for all
     * @param waits whether it reads the runs that the console has yet to, or leaves them out
     */
    public Report report(@Nullable TableName table, int days, ZoneId zone, boolean waits) throws IOException {
        return report(table, days, zone, waits, any -> true);
    }

    /** Of only some tables. */
    public Report report(@Nullable TableName table, int days, ZoneId zone, boolean waits, Predicate<TableName> seen)
            throws IOException {
        events.catchUp(site.state());
        Instant start = Report.startOf(days, zone);
        boolean whole = waits || table != null || !start.isBefore(readSince);
        RunIndex.Look look = runs.look();
        Range<String> ids = RunIndex.since(start);
        List<List<Report.Entry>> entries = Parallel.map(
                List.copyOf(table == null ? Sets.filter(look.tables(), seen::test) : Set.of(table)),
                THREADS,
                name -> Report.entriesOf(
                        whole ? look.of(name, ids) : look.known(name, ids),
                        version -> events.firstSwitch(name, version)));
        return Report.of(Iterables.concat(entries), days, zone, whole);
    }

    /** In Prometheus's text format. */
    public String metrics() throws IOException {
        return metrics(null);
    }

    /** @param team null for those of every table and team */
    public String metrics(@Nullable Team team) throws IOException {
        return LoadMetrics.of(
                survey().every().stream()
                        .filter(table ->
                                team == null || team.owns(table.summary().table()))
                        .toList(),
                TeamUsage.of(site, team, List.of(), new RunQueue(site.repository())),
                Heartbeat.silence(site.repository(), site.repository().clock().instant())
                        .isEmpty());
    }

    /** The figures of a table's latest full loads or merges, with those of one column. */
    public LoadTrend trend(TableName table, boolean merges, @Nullable String column, int count) {
        events.catchUp(site.state());
        return LoadTrend.of(
                new LoadHistory(site.repository()).latest(table, merges, count),
                column,
                version -> events.firstSwitch(table, version).isPresent());
    }

    private Survey survey() {
        // Runs first, so that the log has whatever a run that has ended did.
        RunIndex.Look look = runs.look();
        SiteState state = site.state();
        events.catchUp(state);
        return new Survey(
                site,
                state,
                look,
                events,
                jobs,
                new Availability(nodes.look(state), site.settings().store()),
                liveRows);
    }
}
