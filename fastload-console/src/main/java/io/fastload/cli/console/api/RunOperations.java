package io.fastload.cli.console.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.Refusal;
import io.fastload.cli.console.jobs.DataTime;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.cli.console.schedule.internal.Ranges;
import io.fastload.cli.console.views.Report;
import io.fastload.cli.console.views.RunDetail;
import io.fastload.cli.console.views.RunIndex;
import io.fastload.cli.console.views.RunRow;
import io.fastload.cli.console.views.Tables;
import io.fastload.cli.console.views.internal.TeamUsage;
import io.fastload.cli.internal.operations.MergeRange;
import io.fastload.cli.site.Site;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.repository.Ticket;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starting, watching and counting runs. */
public record RunOperations(Site site, Jobs jobs, RunQueue queue, RunIndex runs, Tables tables) {
    private static final List<String> FLAGS =
            List.of("no_switch", "rebuild", "allow_older", "allow_rolled_back", "change_prefix");

    /** So that one team cannot fill the queue. */
    private static final int MOST_OF_A_TEAM = 100;

    private record WithUsage(@JsonUnwrapped Report report, List<TeamUsage> teams) {}

    /** @param next what to give as "before" for the next page; null on the last */
    private record Page(List<RunRow> runs, @Nullable String next) {}

    public RunOperations(Site site, Jobs jobs, RunQueue queue, RunIndex runs) {
        this(site, jobs, queue, runs, new Tables(site, jobs, runs));
    }

    public Map<String, Operation> all() {
        return Map.of(
                "listRuns", this::list,
                "startRun", this::start,
                "getRun", this::run,
                "getLog",
                        call -> Map.of(
                                "log",
                                site.repository().runs().log(run(call).row().table(), call.text("id"))),
                "cancelRun", this::cancel,
                "retryRun", this::retry,
                "report", call -> withUsage(report(call), call),
                "reportCsv",
                        call -> new Operation.Download(
                                "fastload-by-" + call.text("by") + ".csv",
                                "text/csv",
                                report(call).csv(call.text("by").equals("table"))));
    }

    private Page list(Call call) throws IOException {
        int limit = call.number("limit");
        List<RunRow> rows = runs.latest(
                new RunIndex.Filter(
                        call.parsed("table", TableName::new).orElse(null),
                        call.find("job").orElse(null),
                        call.find("state").orElse(null),
                        call.find("before").orElse(null)),
                limit + 1,
                call::sees);
        return rows.size() > limit
                ? new Page(rows.subList(0, limit), rows.get(limit - 1).id())
                : new Page(rows, null);
    }

    private RunDetail start(Call call) throws IOException {
        Jobs.Current job = JobOperations.require(jobs, call.text("job"), call);
        return enqueue(
                call,
                job,
                JobOperations.timeOf(call),
                Stream.concat(
                                FLAGS.stream().filter(call::flag).map(flag -> flag.replace('_', '-')),
                                rangeOf(call, job).stream())
                        .toList());
    }

    /** The flag by which a run is followed by one for the next day or hour. */
    private static Optional<String> rangeOf(Call call, Jobs.Current job) {
        DataTime from = JobOperations.timeOf(call);
        return call.parsed("to_date", LocalDate::parse).map(to -> {
            if (from.date() == null || call.flag("no_switch")) {
                throw new FastLoadException(
                        Fault.USAGE,
                        from.date() == null
                                ? "to_date needs date"
                                : "each merge of a range builds on the one before it, so they cannot be left prepared");
            }
            LocalDateTime last = to.atTime(
                    call.input().hasNonNull("to_hour")
                            ? call.number("to_hour")
                            : job.job().hourly() ? 23 : 0,
                    0);
            return Ranges.flagFor(new MergeRange(
                    job.job(), from.date().atTime(requireNonNullElse(from.hour(), 0), 0), last));
        });
    }

    /** For the same date, with the job as it is now. */
    private RunDetail retry(Call call) throws IOException {
        RunDetail earlier = run(call);
        RunRow run = earlier.row();
        if (run.isUnderWay()) {
            throw Refusal.conflict("run " + run.id() + " has not ended");
        }
        if (run.job() == null) {
            throw Refusal.conflict("run " + run.id()
                    + " came from a job file that the console does not have. Run it again where it was started");
        }
        Jobs.Current job = JobOperations.require(jobs, run.job(), call);
        LocalDateTime time = run.dataTime();
        return enqueue(
                call,
                job,
                new DataTime(
                        time == null ? null : time.toLocalDate(),
                        time != null && (job.job().hourly() || time.getHour() > 0) ? time.getHour() : null),
                earlier.flags());
    }

    private RunDetail enqueue(Call call, Jobs.Current job, DataTime given, List<String> flags) throws IOException {
        DataTime time = given.completedFor(job.job());
        if (call.team() != null
                && queue.all().stream()
                                .filter(other -> call.sees(other.table()))
                                .count()
                        >= MOST_OF_A_TEAM) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE, "the team already has " + MOST_OF_A_TEAM + " runs in the queue");
        }
        Ticket ticket = queue.add(
                RunQueue.ticket(job.revision(), time, flags, null, call.by()),
                call.find("Idempotency-Key")
                        .map(key -> (call.team() == null
                                        ? ""
                                        : "team " + call.team().name() + " ") + "request " + key)
                        .orElse(null));
        if (!ticket.job().equals(job.name())
                || !ticket.flags().equals(flags)
                || (given.date() != null && !given.equals(new DataTime(ticket.date(), ticket.hour())))) {
            throw Refusal.conflict(
                    "this Idempotency-Key has been used for another request, which started run " + ticket.id());
        }
        return find(ticket.id());
    }

    private RunDetail cancel(Call call) throws IOException {
        RunDetail run = run(call);
        if (run.row().isUnderWay()) {
            site.repository().runs().cancel(call.text("id"), call.by());
        } else if (run.cancelledBy() == null) {
            throw Refusal.conflict("run " + call.text("id") + " has already ended");
        }
        return run(call);
    }

    private Report report(Call call) throws IOException {
        return tables.report(
                call.parsed("table", TableName::new).orElse(null),
                call.number("days"),
                call.parsed("zone", ZoneId::of).orElseThrow(),
                !call.find("partial").equals(Optional.of("true")),
                call::sees);
    }

    private Object withUsage(Report report, Call call) {
        return new WithUsage(report, TeamUsage.of(site, call.team(), report.tables(), queue));
    }

    private RunDetail run(Call call) throws IOException {
        return find(call.text("id"));
    }

    private RunDetail find(String id) throws IOException {
        return runs.find(id).orElseThrow(() -> Refusal.notFound("run " + id));
    }
}
