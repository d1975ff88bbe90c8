package io.fastload.cli.console.views;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.LogEntry;
import io.fastload.sst.log.SiteLog;
import io.fastload.sst.log.SiteState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What the site's log says was done to each table, and by whom. */
final class Events {
    private static final int KEPT_PER_TABLE = 100;
    /** As many as a table keeps runs. */
    private static final int MARKS_PER_TABLE = 1000;

    private static final int ENTRIES_READ_BACK = 200_000;
    private static final int READ_TOGETHER = 1000;
    private static final int THREADS = 4;

    /** @param forced whether it overruled a refusal */
    record Event(
            Instant at, String by, String action, @Nullable VersionId version, String detail, boolean forced) {}

    private static final class OfTable {
        final NavigableMap<Long, List<Event>> events = new TreeMap<>();
        /** When each version first went live, by its name. */
        final NavigableMap<String, Instant> switched = new TreeMap<>();
        /** When each last did. */
        final NavigableMap<String, Instant> switchedLast = new TreeMap<>();

        final NavigableMap<String, Instant> discarded = new TreeMap<>();
        Instant dropped = Instant.MIN;
    }

    private final SiteLog log;
    private final Map<TableName, OfTable> byTable = new HashMap<>();
    private final long start;
    private long newest;

    Events(SiteLog log) {
        this.log = log;
        start = Math.max(0, log.read().entries() - READ_TOGETHER);
        newest = start;
    }

    /** Reads what came before the latest entries, the latest first. Pages need not wait for it. */
    void readBack() {
        long first = Math.max(1, start - ENTRIES_READ_BACK);
        for (long last = start; last >= first; last -= READ_TOGETHER) {
            read(Math.max(first, last - READ_TOGETHER + 1), last);
        }
    }

    /** What the other methods answer is as new as the state that this was last given. */
    synchronized void catchUp(SiteState state) {
        read(newest + 1, state.entries());
        newest = Math.max(newest, state.entries());
    }

    /** Newest first. */
    synchronized List<Event> of(TableName table) {
        return marksOf(table).events.descendingMap().values().stream()
                .flatMap(entry -> Lists.reverse(entry).stream())
                .toList();
    }

    synchronized Optional<Instant> firstSwitch(TableName table, VersionId version) {
        return Optional.ofNullable(marksOf(table).switched.get(version.name()));
    }

    synchronized Optional<Instant> lastSwitch(TableName table, VersionId version) {
        return Optional.ofNullable(marksOf(table).switchedLast.get(version.name()));
    }

    synchronized boolean wasDiscarded(TableName table, VersionId version) {
        return marksOf(table).discarded.containsKey(version.name());
    }

    /** {@link Instant#MIN} if it never was. */
    synchronized Instant dropped(TableName table) {
        return marksOf(table).dropped;
    }

    private OfTable marksOf(TableName table) {
        return byTable.computeIfAbsent(table, name -> new OfTable());
    }

    private void read(long first, long last) {
        List<Long> numbers = LongStream.rangeClosed(first, last).boxed().toList();
        List<Optional<LogEntry>> entries = Parallel.map(numbers, THREADS, log::entry);
        Streams.forEachPair(
                numbers.stream(), entries.stream(), (number, entry) -> entry.ifPresent(found -> add(number, found)));
    }

    private synchronized void add(long number, LogEntry entry) {
        for (Change change : entry.changes()) {
            Deed.of(change).ifPresent(deed -> {
                NavigableMap<Long, List<Event>> events = marksOf(deed.table()).events;
                events.computeIfAbsent(number, first -> new ArrayList<>())
                        .add(new Event(
                                entry.at(),
                                entry.by(),
                                deed.action(),
                                deed.version(),
                                deed.detail(),
                                change instanceof Change.Switch done && done.forced()));
                if (events.size() > KEPT_PER_TABLE) {
                    events.pollFirstEntry();
                }
            });
            if (change instanceof Change.Switch done) {
                mark(marksOf(done.table()).switched, done.version(), entry.at(), Comparators::min);
                mark(marksOf(done.table()).switchedLast, done.version(), entry.at(), Comparators::max);
            } else if (change instanceof Change.Remove done && done.discarded()) {
                mark(marksOf(done.table()).discarded, done.version(), entry.at(), Comparators::max);
            } else if (change instanceof Change.Drop done) {
                marksOf(done.table()).dropped = Comparators.max(marksOf(done.table()).dropped, entry.at());
            }
        }
    }

    private static void mark(
            NavigableMap<String, Instant> marks, VersionId version, Instant at, BinaryOperator<Instant> which) {
        marks.merge(version.name(), at, which);
        if (marks.size() > MARKS_PER_TABLE) {
            marks.pollFirstEntry();
        }
    }
}
