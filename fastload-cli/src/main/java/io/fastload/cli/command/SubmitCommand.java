package io.fastload.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.Quantities;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.jobs.Revision;
import io.fastload.cli.console.schedule.Processes;
import io.fastload.cli.internal.sinks.TableSinks;
import io.fastload.cli.internal.sites.SiteRollout;
import io.fastload.cli.pipeline.Order;
import io.fastload.cli.pipeline.Outcome;
import io.fastload.cli.pipeline.Submit;
import io.fastload.cli.pipeline.Watch;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Stages;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.repository.Ticket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

final class SubmitCommand implements Command {

    @Override
    public Help help() {
        return new Help(
                "submit",
                List.of("JOB"),
                "Build a version, check it, roll it out and switch to it",
                "passenger.yaml --date 2024-02-29 --wait 2h",
                JobArguments.optionsWith(
                        Command.valued(
                                "from",
                                "DATE",
                                "With --to, run a merge for each day or hour in turn, as from 2024-02-01 or 2024-02-01T06"),
                        Command.valued(
                                "to",
                                "DATE",
                                "The last of those. A range that was interrupted goes on where it stopped"),
                        Command.flag("no-switch", "Leave the version prepared, for the switch command"),
                        Command.valued(
                                "wait", "TIME", "How long to wait for a missing partition or path, such as 90m or 2h"),
                        Command.flag("rebuild", "Build even if the rules and the input are unchanged"),
                        Command.flag("allow-older", "Load even if the table has data for a later date"),
                        Command.flag("allow-rolled-back", "Load even if the same rows were rolled back"),
                        Command.flag("change-prefix", "Allow a prefix or suffix other than the live version's")));
    }

    @Override
    public void run(Invocation call) {
        if (call.has("from") || call.has("to")) {
            new RangeSubmit(call).run();
            return;
        }
        Optional<Ticket> ticket = Optional.ofNullable(System.getenv(Processes.TICKET))
                .map(id -> siteOfConsole(call)
                        .repository()
                        .runs()
                        .queue()
                        .read(id)
                        .orElseThrow(() -> new FastLoadException(Fault.OTHER, "run " + id + " is not in the queue")));
        Optional<Revision> saved =
                ticket.map(given -> new Jobs(call.site().repository()).revision(given.job(), given.revision()));
        JobArguments arguments = JobArguments.of(
                call,
                variables -> saved.map(revision -> revision.parse(variables))
                        .orElseGet(() -> JobFile.read(Path.of(call.argument(0)), variables)));
        Site site = call.site()
                .confinedTo(saved.map(Revision::team)
                        .map(name -> teamCalled(name, call.site()))
                        .orElse(null));
        load(call, site, arguments, ticket.orElse(null), (summary, sinks) -> {
            // A console carries on its own runs' rollouts, so that they hold no place in its queue.
            if (ticket.isPresent() || arguments.job().rollout().isEmpty()) {
                summary.print(call, sinks);
            } else if (call.has("json")) {
                rollOut(call, summary.outcome(), SyncCommand.withResults(summary.json(), sinks));
            } else {
                summary.print(call, sinks);
                rollOut(call, summary.outcome(), Map.of());
            }
        });
    }

    /** Runs one load, and brings the table's sinks up to date. */
    @CanIgnoreReturnValue
    static Outcome load(
            Invocation call,
            Site site,
            JobArguments arguments,
            @Nullable Ticket ticket,
            BiConsumer<Summary, List<TableSinks.Result>> report) {
        Set<Order.Flag> flags = Sets.filter(
                EnumSet.allOf(Order.Flag.class),
                flag -> call.has(Units.word(flag).replace('_', '-')));
        Order order = new Order(
                arguments.job(),
                arguments.dataTime(),
                call.value("wait").map(text -> patience(text, call)).orElse(Duration.ZERO),
                flags);
        call.openLog();
        Stages stages = new Stages(call.terminal());
        Submit submit = new Submit(site, order, ticket, new Watch(stages, stages::seconds, call::logTail));
        return SyncCommand.after(
                        call,
                        List.of(order.job().table()),
                        () -> new Summary(submit.run(), ImmutableMap.copyOf(stages.seconds())),
                        report)
                .outcome();
    }

    /** Follows the rollout of a load's version, and then prints the command's JSON with it. */
    static void rollOut(Invocation call, Outcome load, Object json) {
        call.terminal().flush();
        Optional<SiteRollout> rollout = RolloutCommand.follow(
                call, load.manifest().table(), load.manifest().version(), true);
        call.report(
                rollout.<Object>map(found ->
                                ((ObjectNode) Json.tree(json)).set("rollout", Json.tree(RolloutCommand.json(found))))
                        .orElse(json),
                rollout.map(RolloutCommand::lines).orElse(List.of()));
        rollout.ifPresent(found -> RolloutCommand.requireSound(call, found));
    }

    private static Site siteOfConsole(Invocation call) {
        try {
            return call.site();
        } catch (FastLoadException e) {
            throw new FastLoadException(e.code(), Processes.BAD_SITE_FILE + ": " + e.problem(), e);
        }
    }

    private static Team teamCalled(String name, Site site) {
        return site.settings()
                .platform()
                .team(name)
                .orElseThrow(
                        () -> new FastLoadException(
                                ErrorCode.WRONG_SITE,
                                "the team " + name
                                        + " wrote this job, and the site file no longer has it. Change and save the job with another token"));
    }

    private static Duration patience(String text, Invocation call) {
        try {
            return Quantities.time(text);
        } catch (IllegalArgumentException e) {
            throw call.wrong("wait", "takes a time with its unit, such as 30s, 90m, 2h or 1h30m");
        }
    }
}
