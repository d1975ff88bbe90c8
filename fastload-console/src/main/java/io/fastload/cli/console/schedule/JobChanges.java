package io.fastload.cli.console.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Comparators;
import io.fastload.cli.console.jobs.DataTime;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.RunHistory;
import io.fastload.sst.repository.Shelf;
import io.fastload.sst.repository.Ticket;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Makes the runs that have yet to end follow their jobs as those are now. */
final class JobChanges {
    private final RunHistory history;
    private final Shelf<Position> positions;
    private final Jobs jobs;
    private final RunQueue queue;

    JobChanges(Repository repository, Jobs jobs, RunQueue queue) {
        this.jobs = jobs;
        this.queue = queue;
        history = repository.runs();
        positions = Position.shelf(repository);
    }

    /** Tells those runs to stop that their jobs no longer want. It comes before the scheduler's step, which then sees the same jobs. */
    void tick() {
        Map<String, List<Ticket>> byJob = queue.all().stream()
                .filter(ticket -> history.cancelledBy(ticket.id()).isEmpty())
                .collect(groupingBy(Ticket::job));
        Predicate<Ticket> started = queue.started();
        byJob.forEach((name, tickets) -> {
            try {
                Optional<Jobs.Current> job = jobs.find(name);
                tickets.forEach(ticket -> follow(ticket, job, started.test(ticket)));
            } catch (FastLoadException e) {
                // The run of a job that cannot be read says so itself.
                if (e.fault() == Fault.UNAVAILABLE) {
                    throw e;
                }
            }
        });
    }

    /** The ticket for a try that starts now. Empty if the next {@link #tick} will stop it. */
    Optional<Ticket> current(Ticket ticket) {
        try {
            return jobs.find(ticket.job())
                    .filter(job -> wants(job, ticket) && job.job().table().equals(ticket.table()))
                    .map(job -> revised(ticket, job));
        } catch (FastLoadException e) {
            if (e.fault() == Fault.UNAVAILABLE) {
                throw e;
            }
            return Optional.of(ticket);
        }
    }

    private void follow(Ticket ticket, Optional<Jobs.Current> found, boolean started) {
        if (found.isEmpty()) {
            history.cancel(ticket.id(), "the scheduler, since the job is deleted");
            return;
        }
        Jobs.Current job = found.get();
        String by = job.revision().by();
        if (!wants(job, ticket)) {
            countAsMissed(ticket, job);
            history.cancel(
                    ticket.id(),
                    by + (job.revision().paused() ? ", who paused the job" : ", who removed the job's schedule"));
        } else if (!started && !job.job().table().equals(ticket.table())) {
            // A run's record belongs to its table.
            Ticket revised = revised(ticket, job);
            queue.add(
                    RunQueue.ticket(
                            job.revision(),
                            new DataTime(revised.date(), revised.hour()),
                            ticket.flags(),
                            ticket.scheduledFor(),
                            ticket.by()),
                    "instead of " + ticket.id());
            history.cancel(ticket.id(), by + ", who gave the job another table. It has a new run there");
        }
    }

    /** A pause is of the schedule, so it leaves runs by hand alone. */
    private static boolean wants(Jobs.Current job, Ticket ticket) {
        return ticket.scheduledFor() == null || job.schedule().isPresent();
    }

    /** So that the time is made up once the job goes on. */
    private void countAsMissed(Ticket ticket, Jobs.Current job) {
        Instant due = requireNonNull(ticket.scheduledFor());
        Position position = Position.of(job.revision(), positions);
        queue.forgetKey(RunQueue.keyOf(job.name(), due));
        positions.replace(
                job.name(),
                new Position(
                        Comparators.min(position.queued(), due.minusMillis(1)), position.judged(), position.late()));
    }

    /** A date that a person gave stays. */
    private static Ticket revised(Ticket ticket, Jobs.Current job) {
        if (ticket.revision() == job.revision().revision()) {
            return ticket;
        }
        DataTime time = ticket.scheduledFor() != null || ticket.date() == null
                ? DataTime.at(requireNonNullElse(ticket.scheduledFor(), ticket.at()), job.job())
                : new DataTime(ticket.date(), ticket.hour());
        return new Ticket(
                ticket.id(),
                ticket.table(),
                ticket.job(),
                job.revision().revision(),
                ticket.by(),
                ticket.at(),
                ticket.scheduledFor(),
                time.date(),
                time.hour(),
                ticket.flags(),
                ticket.turn());
    }
}
