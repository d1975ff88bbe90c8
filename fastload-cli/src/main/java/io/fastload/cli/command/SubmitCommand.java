package io.fastload.cli.command;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.Quantities;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.Processes;
import io.fastload.cli.pipeline.Order;
import io.fastload.cli.pipeline.Submit;
import io.fastload.cli.pipeline.Watch;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Stages;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.repository.Ticket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class SubmitCommand implements Command {

    @Override
    public Help help() {
        return new Help(
                "submit",
                List.of("JOB"),
                "Build a version, check it, roll it out and switch to it",
                "passenger.yaml --date 2024-02-29 --wait 2h",
                JobArguments.optionsWith(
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
        Optional<Ticket> ticket = Optional.ofNullable(System.getenv(Processes.TICKET))
                .map(id -> call.site()
                        .repository()
                        .runs()
                        .queue()
                        .read(id)
                        .orElseThrow(() -> new FastLoadException(Fault.OTHER, "run " + id + " is not in the queue")));
        JobArguments arguments = JobArguments.of(
                call,
                variables -> ticket.map(given -> new Jobs(call.site().repository())
                                .revision(given.job(), given.revision())
                                .parse(variables))
                        .orElseGet(() -> JobFile.read(Path.of(call.argument(0)), variables)));
        Set<Order.Flag> flags = Sets.filter(
                EnumSet.allOf(Order.Flag.class),
                flag -> call.has(Units.word(flag).replace('_', '-')));
        Order order = new Order(
                arguments.job(),
                arguments.dataTime(),
                call.value("wait").map(text -> patience(text, call)).orElse(Duration.ZERO),
                flags);
        Site site = call.site();
        call.openLog();
        Stages stages = new Stages(call.terminal());
        Submit submit = new Submit(site, order, ticket.orElse(null), new Watch(stages, stages::seconds, call::logTail));
        SyncCommand.after(
                call,
                List.of(order.job().table()),
                () -> new Summary(submit.run(), ImmutableMap.copyOf(stages.seconds())),
                (summary, sinks) -> summary.print(call, sinks));
    }

    private static Duration patience(String text, Invocation call) {
        try {
            return Quantities.time(text);
        } catch (IllegalArgumentException e) {
            throw call.wrong("wait", "takes a time with its unit, such as 30s, 90m, 2h or 1h30m");
        }
    }
}
