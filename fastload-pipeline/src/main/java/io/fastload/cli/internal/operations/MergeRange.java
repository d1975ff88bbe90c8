package io.fastload.cli.internal.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.fastload.cli.config.Job;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.Shelf;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The days or hours from one to another, for each of which a merge job runs in turn. */
public record MergeRange(Job job, LocalDateTime first, LocalDateTime last) {
    private static final int MOST_STEPS = 20_000;

    /** How far a range has got. It goes when the range is done, so that running it again loads it again. */
    record Reached(LocalDateTime time, VersionId version) {}

    public MergeRange {
        String problem = !job.merges()
                ? "a range is for a job with mode: merge. A full load replaces the one before it, so submit only the last"
                : !job.dated()
                        ? "this job's source uses neither ${date} nor ${hour}, so every run of a range would load the same"
                        : !job.hourly() && (first.getHour() > 0 || last.getHour() > 0)
                                ? "this job's source does not use ${hour}, so a range of it has whole days"
                                : last.isBefore(first)
                                        ? "the range ends before it starts"
                                        : Duration.between(first, last).dividedBy(stepOf(job)) >= MOST_STEPS
                                                ? "a range has at most " + Units.count(MOST_STEPS) + " runs"
                                                : null;
        if (problem != null) {
            throw new FastLoadException(Fault.USAGE, problem);
        }
    }

    /** For people. In an hourly range, midnight has its hour too. */
    public String label(LocalDateTime time) {
        return time.toLocalDate() + (job.hourly() ? " " + time.toLocalTime() : "");
    }

    public static Duration stepOf(Job job) {
        return job.hourly() ? Duration.ofHours(1) : Duration.ofDays(1);
    }

    /**
     * The times that are left after an earlier run of the same range, unless the table has since lost what that loaded.
     *
     * @param jobKey the same for the same job and variables
     */
    public List<LocalDateTime> remaining(Site site, String jobKey) {
        Optional<TableState> table = site.state().table(job.table());
        LocalDateTime start = shelf(site)
                .readIfSound(nameOf(jobKey))
                .filter(reached ->
                        table.filter(known -> has(known, reached.version)).isPresent())
                .map(reached -> reached.time.plus(stepOf(job)))
                .orElse(first);
        return Stream.iterate(start, time -> !time.isAfter(last), time -> time.plus(stepOf(job)))
                .toList();
    }

    public void note(Site site, String jobKey, LocalDateTime loaded, VersionId version) {
        if (loaded.plus(stepOf(job)).isAfter(last)) {
            shelf(site).delete(nameOf(jobKey));
        } else {
            shelf(site).replace(nameOf(jobKey), new Reached(loaded, version));
        }
    }

    private static boolean has(TableState table, VersionId version) {
        return table.live()
                        .filter(live -> live.equals(version)
                                || table.descentOf(live).merges().stream()
                                        .anyMatch(merge -> merge.version().equals(version)))
                        .isPresent()
                || table.ready().stream().anyMatch(held -> held.id().equals(version));
    }

    private String nameOf(String jobKey) {
        return job.table() + "."
                + Hashing.sha256()
                        .hashString(first + " " + last + " " + jobKey, UTF_8)
                        .toString()
                        .substring(0, 16);
    }

    private static Shelf<Reached> shelf(Site site) {
        return site.repository().shelf("ranges", Reached.class);
    }
}
