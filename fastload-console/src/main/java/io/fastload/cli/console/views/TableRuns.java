package io.fastload.cli.console.views;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Stopwatch;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.repository.RunHistory;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One table's recorded runs. The folder is listed again only when it has changed, and a record is read when it is first wanted. */
final class TableRuns {
    /** A folder's time is too coarse to tell of a change that comes this soon after the last. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    private static final class Slot {
        final String id;
        /** Null until it is read, and while the run may go on. */
        volatile @Nullable Recorded known;

        volatile boolean damaged;

        Slot(String id) {
            this.id = id;
        }
    }

    private final RunHistory history;
    private final TableName table;
    private final Stopwatch sinceChange = Stopwatch.createUnstarted();
    private Optional<Instant> modified = Optional.empty();
    private boolean settled;
    private List<Slot> slots = List.of();

    TableRuns(RunHistory history, TableName table) {
        this.history = history;
        this.table = table;
    }

    /**
     * Newest first, and read as they are taken.
     *
     * @param queued the ids of the runs that have tickets, whose records are only those of a try
     * @param ids which are wanted
     */
    Iterable<Recorded> newestFirst(Set<String> queued, Range<String> ids) {
        return select(queued, ids, this::read);
    }

    /** As {@link #newestFirst}, without those that have yet to be read. */
    Iterable<Recorded> known(Set<String> queued, Range<String> ids) {
        return select(queued, ids, slot -> Optional.ofNullable(slot.known));
    }

    private Iterable<Recorded> select(
            Set<String> queued, Range<String> ids, Function<Slot, Optional<Recorded>> reader) {
        List<Slot> all = list();
        return () -> new AbstractIterator<>() {
            private final Iterator<Slot> rest = all.iterator();

            @Override
            protected @Nullable Recorded computeNext() {
                while (rest.hasNext()) {
                    Slot slot = rest.next();
                    if (ids.hasLowerBound() && slot.id.compareTo(ids.lowerEndpoint()) < 0) {
                        break;
                    }
                    Optional<Recorded> run =
                            ids.contains(slot.id) && !queued.contains(slot.id) ? reader.apply(slot) : Optional.empty();
                    if (run.isPresent()) {
                        return run.get();
                    }
                }
                return endOfData();
            }
        };
    }

    private Optional<Recorded> read(Slot slot) {
        if (slot.known != null || slot.damaged) {
            return Optional.ofNullable(slot.known);
        }
        Optional<Recorded> run = history.find(table, slot.id).map(Recorded::of);
        slot.damaged = run.isEmpty();
        slot.known = run.filter(found -> !found.row().isUnderWay() && !awaitsAnotherTry(found.row()))
                .orElse(null);
        return run;
    }

    /** Its ticket came after the caller's look at the queue, which a long look leaves time for. */
    private boolean awaitsAnotherTry(RunRow run) {
        return run.job() != null
                && run.hasFailed()
                && history.queue().readIfSound(run.id()).isPresent();
    }

    private synchronized List<Slot> list() {
        Optional<Instant> now = history.modified(table);
        if (now.isEmpty() || !now.equals(modified)) {
            modified = now;
            sinceChange.reset().start();
            settled = false;
        }
        if (!settled) {
            settled = now.filter(time -> sinceChange.elapsed().compareTo(SETTLING) > 0
                            || time.isBefore(SystemClock.now().minus(Duration.ofMinutes(10))))
                    .isPresent();
            // One that only seems killed may yet be heard from, and a damaged record may be mended.
            Map<String, Slot> over =
                    slots.stream().filter(TableRuns::isFinal).collect(toMap(slot -> slot.id, slot -> slot));
            slots = Lists.reverse(history.ids(table)).stream()
                    .map(id -> requireNonNullElseGet(over.get(id), () -> new Slot(id)))
                    .toList();
        }
        return slots;
    }

    private static boolean isFinal(Slot slot) {
        Recorded known = slot.known;
        return known != null && known.row().ended() != null;
    }
}
