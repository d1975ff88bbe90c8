package io.fastload.cli.console.schedule.internal;

import static java.util.Objects.requireNonNullElse;

import io.fastload.cli.config.Job;
import io.fastload.cli.console.jobs.DataTime;
import io.fastload.cli.internal.operations.MergeRange;
import io.fastload.sst.repository.Ticket;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;

/** A range of merges in the console is a chain of runs. Each has a flag with the range's end, and its success queues the next. */
public final class Ranges {
    private static final String FLAG = "until=";

    private Ranges() {}

    public static String flagFor(MergeRange range) {
        return FLAG + range.last();
    }

    /** It is for the console, and no option of submit. */
    public static boolean isFlag(String flag) {
        return flag.startsWith(FLAG);
    }

    /** The time of the run that follows a ticket's, if one does. */
    public static Optional<DataTime> after(Ticket ticket, Job job) {
        LocalDate date = ticket.date();
        if (date == null || !job.merges() || !job.dated()) {
            return Optional.empty();
        }
        LocalDateTime next =
                date.atTime(requireNonNullElse(ticket.hour(), 0), 0).plus(MergeRange.stepOf(job));
        return ticket.flags().stream()
                .filter(Ranges::isFlag)
                .map(flag -> LocalDateTime.parse(flag.substring(FLAG.length())))
                .filter(last -> !next.isAfter(last))
                .findFirst()
                .map(last ->
                        new DataTime(next.toLocalDate(), job.hourly() || next.getHour() > 0 ? next.getHour() : null));
    }
}
