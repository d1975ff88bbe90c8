package io.fastload.cli.console.views;

import static java.util.Comparator.comparing;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.repository.Run;
import io.fastload.sst.repository.RunHistory;
import io.fastload.sst.repository.Ticket;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every run, from the command line or a console. A look reads only the records that it needs, and that are new or may still change. */
public final class RunIndex {
    private static final int THREADS = 4;
    /** A run that is under way with no ticket is among its table's latest. */
    private static final int MAY_BE_RUNNING = 20;

    private static final Comparator<Recorded> NEWEST_FIRST =
            (one, other) -> other.row().id().compareTo(one.row().id());

    private final RunHistory history;
    private final RunQueue queue;
    private final Map<TableName, TableRuns> tables = new ConcurrentHashMap<>();
    /** The tables of the runs that were asked for by id. */
    private final Cache<String, TableName> places =
            CacheBuilder.newBuilder().maximumSize(1000).build();

    /** The queue at one moment, and the records as they are from then on. A ticket leaves the queue only after its record is final. */
    final class Look {
        private final ListMultimap<TableName, Recorded> queued = ArrayListMultimap.create();
        private final Set<String> open = new HashSet<>();

        private Look() {
            Predicate<Ticket> started = queue.started();
            for (Ticket ticket :
                    ImmutableList.sortedCopyOf(comparing(Ticket::id).reversed(), queue.all())) {
                queued.put(
                        ticket.table(),
                        Recorded.of(
                                RunRow.of(ticket, started.test(ticket), history.find(ticket.table(), ticket.id()))));
                open.add(ticket.id());
            }
        }

        Set<TableName> tables() throws IOException {
            return ImmutableSortedSet.copyOf(Iterables.concat(history.tables(), queued.keySet()));
        }

        List<Recorded> queued(TableName table) {
            return queued.containsKey(table) ? queued.get(table) : List.of();
        }

        /** Newest first. */
        Iterable<Recorded> of(TableName table, Range<String> ids) {
            Iterable<Recorded> recorded = runsOf(table).newestFirst(open, ids);
            return queued(table).isEmpty()
                    ? recorded
                    : Iterables.mergeSorted(
                            List.of(
                                    recorded,
                                    Iterables.filter(
                                            queued(table),
                                            run -> ids.contains(run.row().id()))),
                            NEWEST_FIRST);
        }

        /** Those that need not be read. */
        Iterable<Recorded> known(TableName table, Range<String> ids) {
            return runsOf(table).known(open, ids);
        }
    }

    /**
     * Which runs are wanted. Each that is null leaves none out.
     *
     * @param before a run's id
     */
    public record Filter(
            @Nullable TableName table,
            @Nullable String job,
            @Nullable String state,
            @Nullable String before) {}

    public RunIndex(RunHistory history, RunQueue queue) {
        this.history = history;
        this.queue = queue;
    }

    /** Newest first. It reads every record. */
    public List<RunRow> all() throws IOException {
        return latest(new Filter(null, null, null, null), Integer.MAX_VALUE);
    }

    public List<RunRow> of(TableName table) {
        return Streams.stream(look().of(table, Range.all())).map(Recorded::row).toList();
    }

    /** Newest first. */
    public List<RunRow> latest(Filter filter, int count) throws IOException {
        return latest(filter, count, table -> true);
    }

    /** Of only some tables. */
    public List<RunRow> latest(Filter filter, int count, Predicate<TableName> seen) throws IOException {
        Look look = look();
        Range<String> ids = filter.before() == null ? Range.all() : Range.lessThan(filter.before());
        boolean underWay = Stream.of(RunState.QUEUED, RunState.RUNNING, RunState.WAITING)
                .anyMatch(state -> state.word().equals(filter.state()));
        List<Iterator<Recorded>> each = Parallel.map(
                List.copyOf(filter.table() == null ? Sets.filter(look.tables(), seen::test) : Set.of(filter.table())),
                THREADS,
                table -> {
                    Iterator<Recorded> found = Iterators.filter(
                            (underWay ? underWay(look, table, ids) : look.of(table, ids)).iterator(),
                            run -> (filter.state() == null
                                            || filter.state().equals(run.row().state()))
                                    && (filter.job() == null
                                            || filter.job().equals(run.row().job())));
                    // Each table's first is read here, side by side with the others'.
                    return found.hasNext() ? found : Collections.emptyIterator();
                });
        return Streams.stream(Iterators.limit(Iterators.mergeSorted(each, NEWEST_FIRST), count))
                .map(Recorded::row)
                .toList();
    }

    public Optional<RunDetail> find(String id) throws IOException {
        Optional<Ticket> ticket = queue.find(id);
        if (ticket.isPresent()) {
            Optional<Run> last = history.find(ticket.get().table(), id);
            return Optional.of(RunDetail.of(
                    RunRow.of(ticket.get(), queue.started().test(ticket.get()), last),
                    ticket.get(),
                    last,
                    history.cancelledBy(id)));
        }
        Optional<Run> run = Optional.ofNullable(places.getIfPresent(id)).flatMap(table -> history.find(table, id));
        if (run.isEmpty()) {
            run = history.tables().stream()
                    .map(table -> history.find(table, id))
                    .filter(Optional::isPresent)
                    .map(Optional::get)
                    .findFirst();
        }
        run.ifPresent(found -> places.put(id, found.table()));
        return run.map(
                found -> RunDetail.of(RunRow.of(found), found.ticket(), Optional.of(found), history.cancelledBy(id)));
    }

    /**
     * Whether a job's runs say that it has loaded what was due at a time.
     *
     * @deprecated use {@link Tables#hasLoaded}, which also knows what operators have switched to
     */
    @Deprecated
    public boolean hasSucceeded(Jobs.Current job, Instant due) {
        return Streams.stream(look().of(job.job().table(), since(due)))
                .anyMatch(run -> run.row().delivered() && run.row().standsFor(job, due));
    }

    Look look() {
        return new Look();
    }

    /** The ids of the runs that may have started at or after a time. An id has the time at which its run was asked for. */
    static Range<String> since(Instant time) {
        return Range.atLeast(VersionId.startedAt(time.minus(Duration.ofDays(1))).name());
    }

    private static Iterable<Recorded> underWay(Look look, TableName table, Range<String> ids) {
        return Stream.concat(
                        look.queued(table).stream()
                                .filter(run -> ids.contains(run.row().id())),
                        Streams.stream(look.of(table, ids)).limit(MAY_BE_RUNNING))
                .filter(run -> run.row().isUnderWay())
                .distinct()
                .sorted(NEWEST_FIRST)
                .toList();
    }

    private TableRuns runsOf(TableName table) {
        return tables.computeIfAbsent(table, name -> new TableRuns(history, name));
    }
}
