package io.fastload.cli.console.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.Schedule;
import io.fastload.cli.console.jobs.DataTime;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.jobs.Revision;
import io.fastload.cli.console.schedule.internal.ClockJumps;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Shelf;
import io.fastload.sst.repository.Ticket;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns scheduled times into tickets, and notices missed deadlines. */
final class Scheduler {
    private static final int MOST_WAITING = 24;

    interface Lateness {
        void report(Jobs.Current job, Instant due, Instant deadline);
    }

    private final RunQueue queue;
    private final Shelf<Position> shelf;
    private final BiPredicate<Jobs.Current, Instant> succeeded;
    private final Lateness lateness;
    private final Consumer<String> news;
    private final Map<Revision, Position> positions = new HashMap<>();

    /** @param succeeded whether a job has loaded what was due at a time */
    Scheduler(
            Repository repository,
            RunQueue queue,
            BiPredicate<Jobs.Current, Instant> succeeded,
            Lateness lateness,
            Consumer<String> news) {
        this.news = news;
        this.queue = queue;
        this.succeeded = succeeded;
        this.lateness = lateness;
        shelf = Position.shelf(repository);
    }

    void tick(List<Jobs.Current> jobs, Instant now) {
        positions.keySet().retainAll(jobs.stream().map(Jobs.Current::revision).collect(toSet()));
        Supplier<List<Ticket>> requested = Suppliers.memoize(queue::scheduled);
        List<Jobs.Current> scheduled =
                jobs.stream().filter(job -> job.schedule().isPresent()).toList();
        scheduled.forEach(job -> positions.put(job.revision(), positionOf(job.revision(), requested, now)));
        Map<String, List<Ticket>> underWay = queue.all().stream()
                .filter(ticket -> ticket.scheduledFor() != null)
                .collect(groupingBy(Ticket::job));
        for (Jobs.Current job : scheduled) {
            Schedule schedule = job.schedule().orElseThrow();
            Position before = requireNonNull(positions.get(job.revision()));
            Position after = judge(
                    job,
                    schedule,
                    holdUp(underWay.getOrDefault(job.name(), List.of()), job.job())
                            ? before
                            : enqueue(job, schedule, before, now),
                    now);
            if (!after.equals(before)) {
                shelf.replace(job.name(), after);
                positions.put(job.revision(), after);
            }
        }
    }

    /** Another console has been scheduling. */
    void forget() {
        positions.clear();
    }

    /** A position that is lost, or that a clock set far ahead, is worked out again from the runs that were asked for. */
    private Position positionOf(Revision job, Supplier<List<Ticket>> requested, Instant now) {
        Position known = positions.get(job);
        boolean lost = known == null && shelf.readIfSound(job.name()).isEmpty();
        Position position = known != null ? known : Position.of(job, shelf);
        boolean ahead = ClockJumps.isAhead(Comparators.max(position.queued(), position.judged()), now);
        if (!lost && !ahead) {
            return position;
        }
        Optional<Instant> latest = requested.get().stream()
                .filter(ticket -> ticket.job().equals(job.name()))
                .map(ticket -> requireNonNull(ticket.scheduledFor()))
                .filter(due -> !due.isAfter(now))
                .max(Comparator.naturalOrder());
        if (!ahead && latest.isEmpty() && !shelf.names().contains(job.name())) {
            return position;
        }
        if (ahead) {
            queue.withdrawAfter(job.name(), now);
            news.accept("The clock has gone back from " + Units.time(position.queued()) + " or later, so the job "
                    + job.name() + " is scheduled from now.");
        }
        Instant queued = Comparators.max(latest.orElse(now), Comparators.min(job.scheduledSince(), now));
        Position found = new Position(
                queued,
                latest.filter(queued::equals).map(due -> due.minusMillis(1)).orElse(queued),
                false);
        shelf.replace(job.name(), found);
        return found;
    }

    /** A merge has one ticket at a time, which keeps their order. A full load that is being tried again must not keep newer data out. */
    private static boolean holdUp(List<Ticket> earlier, Job job) {
        return earlier.size() >= MOST_WAITING
                || earlier.stream()
                        .anyMatch(ticket -> job.merges() || ticket.turn().number() == 1);
    }

    /** A full load makes earlier ones pointless, and a merge does not. */
    private Position enqueue(Jobs.Current job, Schedule schedule, Position position, Instant now) {
        Instant first = schedule.times().after(position.queued());
        if (first.isAfter(now)) {
            return position;
        }
        Instant due = job.job().merges()
                ? first
                : schedule.times().latest(position.queued(), now).orElse(first);
        queue.add(
                RunQueue.ticket(job.revision(), DataTime.at(due, job.job()), List.of(), due, "the scheduler"),
                RunQueue.keyOf(job.name(), due));
        return new Position(due, position.judged(), position.late());
    }

    private Position judge(Jobs.Current job, Schedule schedule, Position position, Instant now) {
        if (schedule.deadline() == null) {
            return position;
        }
        Optional<Instant> last = Streams.findLast(Stream.iterate(
                schedule.times().after(position.judged()),
                due -> !schedule.deadlineOf(due).orElseThrow().isAfter(now),
                schedule.times()::after));
        if (last.isEmpty()) {
            return position;
        }
        boolean late = !succeeded.test(job, last.get());
        Instant deadline = schedule.deadlineOf(last.get()).orElseThrow();
        if (late) {
            lateness.report(job, last.get(), deadline);
        }
        return new Position(position.queued(), last.get(), late);
    }
}
