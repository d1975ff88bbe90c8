package io.fastload.cli.console.views;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.internal.ClockJumps;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.repository.Course;
import io.fastload.sst.repository.Run;
import io.fastload.sst.repository.Ticket;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run in a list.
 *
 * @param job null for a run from the command line
 * @param delivered whether it left its data live
 * @param started when it was asked for, until it has begun
 * @param message its first line
 * @param keys that the table had after it; null unless it succeeded
 * @param bytes likewise
 * @param rows that it read; 0 if it reused an earlier build
 */
public record RunRow(
        String id,
        TableName table,
        @Nullable String job,
        String trigger,
        String by,
        String state,
        boolean delivered,
        boolean merge,
        @Nullable Instant scheduledFor,
        @Nullable LocalDateTime dataTime,
        Instant started,
        @Nullable Instant ended,
        @Nullable Double seconds,
        @Nullable Integer exitCode,
        String message,
        long rows,
        @Nullable Long keys,
        @Nullable Long bytes) {
    private static final int LONGEST_MESSAGE = 300;
    /** A site has hundreds of thousands of rows, and few people. */
    private static final Interner<String> NAMES = Interners.newWeakInterner();

    /** A run that has no ticket in the queue. */
    static RunRow of(Run run) {
        Optional<Course> course = Optional.ofNullable(run.course());
        Optional<Course.Result> result = course.map(Course::result);
        Ticket ticket = run.ticket();
        RunState state = RunState.of(run);
        Optional<Course.Result> left = result.filter(any -> state == RunState.SUCCEEDED);
        return new RunRow(
                run.id(),
                run.table(),
                ticket == null ? null : ticket.job(),
                ticket == null ? "command" : triggerOf(ticket),
                NAMES.intern(ticket == null ? run.user() : ticket.by()),
                state.word(),
                run.hasDelivered(),
                course.map(Course::merge).orElse(false),
                ticket == null ? null : ticket.scheduledFor(),
                ticket == null ? course.map(Course::dataTime).orElse(null) : dataTimeOf(ticket),
                run.started(),
                run.ended(),
                run.ended() == null
                        ? null
                        : Duration.between(run.started(), run.ended()).toMillis() / 1e3,
                run.exitCode(),
                state == RunState.KILLED ? run.killed().message() : firstLine(run.message()),
                run.accounting() == null || result.map(Course.Result::reused).orElse(false)
                        ? 0
                        : run.accounting().rowsRead(),
                left.map(Course.Result::keys).orElse(null),
                left.map(Course.Result::bytes).orElse(null));
    }

    /** @param last the record of its latest turn, if there is one */
    static RunRow of(Ticket ticket, boolean started, Optional<Run> last) {
        RunState state = started ? RunState.RUNNING : ticket.turn().number() == 1 ? RunState.QUEUED : RunState.WAITING;
        return new RunRow(
                ticket.id(),
                ticket.table(),
                ticket.job(),
                triggerOf(ticket),
                ticket.by(),
                state.word(),
                false,
                last.map(Run::course).map(Course::merge).orElse(false),
                ticket.scheduledFor(),
                dataTimeOf(ticket),
                last.map(Run::started).orElse(ticket.at()),
                null,
                null,
                null,
                started ? "" : firstLine(last.map(Run::message).orElse("")),
                0,
                null,
                null);
    }

    boolean is(RunState wanted) {
        return state.equals(wanted.word());
    }

    public boolean hasSucceeded() {
        return is(RunState.SUCCEEDED);
    }

    public boolean hasFailed() {
        return is(RunState.FAILED) || is(RunState.KILLED);
    }

    public boolean isUnderWay() {
        return !hasSucceeded() && !hasFailed() && !is(RunState.CANCELLED);
    }

    /** Whether it is of what a job was due to load at a time, or of something later. A run by hand since then counts. */
    boolean standsFor(Jobs.Current due, Instant time) {
        return !isAhead()
                && (job == null ? merge == due.job().merges() : job.equals(due.name()))
                && !requireNonNullElse(scheduledFor, started).isBefore(time);
    }

    /** As it is when a clock was set wrong. */
    boolean isAhead() {
        return ClockJumps.isAhead(started, SystemClock.now());
    }

    private static String triggerOf(Ticket ticket) {
        return ticket.scheduledFor() == null ? "console" : "schedule";
    }

    private static @Nullable LocalDateTime dataTimeOf(Ticket ticket) {
        return ticket.date() == null ? null : ticket.date().atTime(requireNonNullElse(ticket.hour(), 0), 0);
    }

    private static String firstLine(String message) {
        return Ascii.truncate(message.lines().findFirst().orElse(""), LONGEST_MESSAGE, "...");
    }
}
