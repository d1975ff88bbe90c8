package io.fastload.cli.console.views;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a table's loads stand. A run counts by what the log says became of its version, and not only by how it ended. */
final class LoadStanding {
    /** How long a load from the command line that never made a table is shown. It has no job or version that could be deleted. */
    private static final Duration TABLELESS = Duration.ofDays(3);
    /** So many of the latest runs tell which modes a table is loaded in, beside its jobs and versions. */
    private static final int TELLING = 3;

    private static final Comparator<Recorded> BY_START =
            comparing(run -> run.row().started());

    private final TableName table;
    private final @Nullable TableState state;
    private final Events events;
    private final Iterable<Recorded> runs;
    private final List<Jobs.Current> jobs;
    private final Function<Jobs.Current, Instant> created;

    /**
     * @param runs newest first
     * @param created when a job was made, or made again after it had been deleted
     */
    LoadStanding(
            TableName table,
            @Nullable TableState state,
            Events events,
            Iterable<Recorded> runs,
            List<Jobs.Current> jobs,
            Function<Jobs.Current, Instant> created) {
        this.table = table;
        this.state = state;
        this.events = events;
        this.runs = runs;
        this.jobs = jobs;
        this.created = created;
    }

    /** Without those of an earlier table of the name. */
    Stream<Recorded> own() {
        Instant dropped = events.dropped(table);
        Instant since = state != null
                ? dropped
                : Comparators.max(
                        dropped,
                        jobs.stream()
                                .map(created)
                                .min(naturalOrder())
                                .orElseGet(() -> SystemClock.now().minus(TABLELESS)));
        Range<String> recent = since.equals(Instant.MIN) ? Range.all() : RunIndex.since(since);
        return Streams.stream(runs)
                .takeWhile(run ->
                        run.row().isUnderWay() || recent.contains(run.row().id()))
                .filter(run -> run.row().isUnderWay() || !run.row().started().isBefore(since));
    }

    /** The latest failure that stands. A merge that succeeds does not make up for a full load that failed, nor the other way round. */
    Optional<Recorded> failure() {
        Set<Boolean> open = new HashSet<>();
        jobs.forEach(job -> open.add(job.job().merges()));
        Optional.ofNullable(state).ifPresent(known -> known.versions().forEach(version -> open.add(isMerge(version))));
        Map<Boolean, Recorded> latest = new HashMap<>();
        Iterator<Recorded> older = own().iterator();
        for (int seen = 0; (seen < TELLING || !latest.keySet().containsAll(open)) && older.hasNext(); seen++) {
            Recorded run = older.next();
            if (!run.row().isAhead() && (run.row().hasFailed() || wentLive(run).isPresent())) {
                latest.merge(run.row().merge(), run, BinaryOperator.maxBy(BY_START));
            }
        }
        return latest.values().stream().filter(this::stands).max(BY_START);
    }

    /** How many runs of its mode have failed in a row. */
    long failuresUpTo(Recorded failure) {
        return own().filter(run -> run.row().merge() == failure.row().merge()
                        && run.row().id().compareTo(failure.row().id()) <= 0)
                .takeWhile(run -> wentLive(run).isEmpty())
                .filter(run -> run.row().hasFailed())
                .count();
    }

    /** When a run last made its data live. */
    Optional<Instant> lastSuccess() {
        return own().filter(run -> !run.row().isAhead())
                .map(this::wentLive)
                .filter(Optional::isPresent)
                .map(Optional::get)
                .findFirst();
    }

    /** Whether a job has loaded what was due at a time. */
    boolean hasLoaded(Jobs.Current job, Instant due) {
        Range<String> since = RunIndex.since(due);
        return Streams.stream(runs)
                .takeWhile(run -> since.contains(run.row().id()))
                .anyMatch(run -> run.row().standsFor(job, due) && wentLive(run).isPresent());
    }

    /** The scheduled time, or else the start, of a job's latest run that went live. */
    Optional<Instant> lastLoaded(Jobs.Current job) {
        return own().filter(run ->
                        run.row().standsFor(job, Instant.MIN) && wentLive(run).isPresent())
                .findFirst()
                .map(run ->
                        requireNonNullElse(run.row().scheduledFor(), run.row().started()));
    }

    /** When, if the run or an operator after it has made its version live. */
    private Optional<Instant> wentLive(Recorded run) {
        RunRow row = run.row();
        if (row.delivered()) {
            return Optional.of(requireNonNullElse(row.ended(), row.started()));
        }
        return Optional.ofNullable(run.version())
                .flatMap(version -> events.lastSwitch(table, version))
                .filter(at -> !at.isBefore(row.started()));
    }

    private boolean stands(Recorded run) {
        RunRow row = run.row();
        boolean wanted = row.job() == null
                || jobs.stream()
                        .anyMatch(job -> job.name().equals(row.job())
                                && !created.apply(job).isAfter(row.started()));
        boolean discarded = run.version() != null && events.wasDiscarded(table, run.version());
        boolean overtaken = state != null
                && state.versions().stream()
                        .filter(version -> isMerge(version) == row.merge())
                        .anyMatch(version -> events.firstSwitch(table, version.id())
                                .filter(row.started()::isBefore)
                                .isPresent());
        return row.hasFailed()
                && wanted
                && !discarded
                && !overtaken
                && wentLive(run).isEmpty();
    }

    private static boolean isMerge(Version version) {
        return version.traits().load() == null
                ? version.traits().merge()
                : version.traits().load().merge();
    }
}
