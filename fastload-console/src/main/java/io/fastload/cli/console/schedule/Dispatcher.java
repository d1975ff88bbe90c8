package io.fastload.cli.console.schedule;

import static java.util.Objects.requireNonNull;

import io.fastload.cli.config.ConsoleSettings;
import io.fastload.cli.config.Job;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.internal.ClockJumps;
import io.fastload.cli.console.schedule.internal.Ranges;
import io.fastload.cli.site.Site;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.repository.Course;
import io.fastload.sst.repository.Run;
import io.fastload.sst.repository.RunHistory;
import io.fastload.sst.repository.Ticket;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Starts the queue's runs, each as a process, and sees them to their end. That includes those that an earlier console started. */
final class Dispatcher {
    /** For a process to write its first record, and to stop when it is cancelled. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int RUNS_CHECKED = 5;

    private final RunHistory history;
    private final ConsoleSettings settings;
    private final Jobs jobs;
    private final RunQueue queue;
    private final JobChanges changes;
    private final Processes processes;
    private final Function<TableName, Optional<Team>> teamOf;
    private final FairShare share;
    private final BiConsumer<Job, Run> ended;
    private final Map<String, Processes.Child> children = new HashMap<>();
    private final Map<String, Instant> stopping = new HashMap<>();

    /** @param ended is told of each run that has had its last turn */
    Dispatcher(Site site, Jobs jobs, RunQueue queue, Processes processes, BiConsumer<Job, Run> ended) {
        this.jobs = jobs;
        this.queue = queue;
        this.processes = processes;
        this.ended = ended;
        history = site.repository().runs();
        changes = new JobChanges(site.repository(), jobs, queue);
        settings = site.settings().console();
        teamOf = site.settings()::teamOf;
        share = new FairShare(teamOf);
    }

    void tick(Instant now) throws IOException {
        Set<String> cancelled = Set.copyOf(history.cancelled());
        Predicate<Ticket> started = queue.started();
        Set<TableName> busy = new HashSet<>();
        List<Ticket> ready = new ArrayList<>();
        for (Ticket ticket : queue.all()) {
            if (started.test(ticket)) {
                Optional<Run> over = endOf(ticket, cancelled.contains(ticket.id()), now);
                if (over.isPresent()) {
                    followUp(ticket, over.get(), now);
                } else {
                    busy.add(ticket.table());
                }
            } else if (cancelled.contains(ticket.id())) {
                history.save(cancelled(
                        history.find(ticket.table(), ticket.id())
                                .filter(run -> run.course() != null)
                                .orElseGet(() -> unstarted(ticket)),
                        ticket));
                queue.remove(ticket);
            } else if (!ticket.turn().notBefore().isAfter(now)
                    || ClockJumps.isAhead(
                            ticket.turn().notBefore(), now.plus(Retries.longestPause(settings.retryPause())))) {
                ready.add(ticket);
            }
        }
        startSome(ready, busy);
    }

    /** @param busy the tables that have a run under way */
    private void startSome(List<Ticket> ready, Set<TableName> busy) throws IOException {
        while (busy.size() < settings.maxRuns()) {
            ready.removeIf(waiting -> busy.contains(waiting.table()));
            Ticket ticket = share.next(ready, busy).orElse(null);
            if (ticket == null) {
                return;
            }
            ready.remove(ticket);
            boolean free = !isLoading(ticket.table());
            Optional<Ticket> current = free ? changes.current(ticket) : Optional.empty();
            if (current.isPresent() && queue.claim(ticket)) {
                if (!current.get().equals(ticket)) {
                    queue.revise(current.get());
                }
                busy.add(ticket.table());
                share.started(ticket);
                start(current.get());
            }
        }
    }

    /** Another console sees its processes through from now on. */
    void forget() throws IOException {
        for (Processes.Child child : children.values()) {
            Files.deleteIfExists(child.output());
        }
        children.clear();
        stopping.clear();
    }

    private void start(Ticket ticket) throws IOException {
        try {
            children.put(ticket.id(), processes.submit(ticket));
        } catch (IOException e) {
            history.save(unstarted(ticket)
                    .fail(FastLoadException.wrap(Fault.UNAVAILABLE, "cannot start the run's process", e), null));
        }
    }

    /** As it is when cron or a person has started a submit. */
    private boolean isLoading(TableName table) throws IOException {
        return history.newest(table, RUNS_CHECKED).stream()
                .anyMatch(run -> run.outcome() == Run.Outcome.RUNNING
                        && (run.course() == null || !run.course().isIn(RunStage.WAIT)));
    }

    /** How the ticket's present turn ended, if it has. A process that left no word of that gets one here. */
    private Optional<Run> endOf(Ticket ticket, boolean cancelled, Instant now) throws IOException {
        Processes.Child child = children.get(ticket.id());
        if (child != null && child.process().isAlive()) {
            if (cancelled
                    && stopping.computeIfAbsent(ticket.id(), id -> now)
                            .plus(PATIENCE)
                            .isBefore(now)) {
                child.process().destroyForcibly();
            }
            return Optional.empty();
        }
        Optional<Run> recorded = recordOf(ticket);
        if (child == null
                && recorded.map(run -> run.outcome() == Run.Outcome.RUNNING)
                        .orElseGet(() -> queue.claimedAt(ticket)
                                .filter(at -> at.plus(PATIENCE).isAfter(now) && !ClockJumps.isAhead(at, now))
                                .isPresent())) {
            return Optional.empty();
        }
        if (child == null && !queue.find(ticket.id()).equals(Optional.of(ticket))) {
            // Another console has seen this turn through meanwhile.
            return Optional.empty();
        }
        // Again, for what the process wrote between the first look and its end.
        Run run = recordOf(ticket).orElseGet(() -> unstarted(ticket));
        if (!run.isOver()) {
            Optional<FastLoadException> said =
                    child == null ? Optional.empty() : child.failure().map(failure -> toldTo(ticket.table(), failure));
            run = cancelled ? cancelled(run, ticket) : said.isPresent() ? run.fail(said.get(), null) : run.killed();
            history.save(run);
        }
        if (child != null) {
            children.remove(ticket.id());
            stopping.remove(ticket.id());
            child.close();
        }
        return Optional.of(run);
    }

    /** A mistake in the site file may name another team's tables or files. */
    private FastLoadException toldTo(TableName table, FastLoadException failure) {
        return failure.problem().startsWith(Processes.BAD_SITE_FILE)
                        && teamOf.apply(table).isPresent()
                ? new FastLoadException(
                        failure.code(), Processes.BAD_SITE_FILE + ". An administrator can see why with fastload check")
                : failure;
    }

    private Optional<Run> recordOf(Ticket ticket) {
        return history.find(ticket.table(), ticket.id())
                .filter(run -> run.ticket() != null
                        && run.ticket().turn().number() >= ticket.turn().number());
    }

    private void followUp(Ticket ticket, Run run, Instant now) {
        Optional<Job> job = jobOf(ticket);
        Optional<Ticket.Turn> next = job.map(Job::schedule)
                .flatMap(schedule -> new Retries(schedule, settings.retryPause()).after(ticket, run, now));
        if (next.isPresent()) {
            queue.again(ticket, next.get());
        } else {
            if (run.outcome() == Run.Outcome.SUCCEEDED
                    && history.cancelledBy(ticket.id()).isEmpty()) {
                job.flatMap(known -> Ranges.after(ticket, known))
                        .ifPresent(time -> jobs.find(ticket.job())
                                .filter(current -> current.job().table().equals(ticket.table()))
                                .ifPresent(current -> queue.add(
                                        RunQueue.ticket(current.revision(), time, ticket.flags(), null, ticket.by()),
                                        "after " + ticket.id())));
            }
            queue.remove(ticket);
            job.ifPresent(known -> ended.accept(known, run));
        }
    }

    /** As it is now. Empty if it is deleted, or corrupt, which the run has said. That must not hold up the queue. */
    private Optional<Job> jobOf(Ticket ticket) {
        try {
            return jobs.find(ticket.job()).map(Jobs.Current::job);
        } catch (FastLoadException e) {
            if (e.fault() == Fault.UNAVAILABLE) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Run unstarted(Ticket ticket) {
        return Run.start(ticket.table(), ticket)
                .along(new Course(
                        RunStage.PLAN.word(),
                        0,
                        Map.of(),
                        List.of(),
                        SystemClock.now(),
                        jobOf(ticket).map(Job::merges).orElse(false),
                        null,
                        null,
                        null));
    }

    private Run cancelled(Run run, Ticket ticket) {
        String by = history.cancelledBy(ticket.id()).orElse("");
        Course last = requireNonNull(run.course());
        return run.along(new Course(
                        last.stage(),
                        last.done(),
                        last.seconds(),
                        last.notes(),
                        last.seen(),
                        last.merge(),
                        last.dataTime(),
                        last.result(),
                        by))
                .fail(new FastLoadException(ErrorCode.CANCELLED, "cancelled by " + by), run.accounting());
    }
}
