package io.fastload.mr.merge;

import io.fastload.mr.internal.compare.KeySpan;
import io.fastload.mr.reduce.Report;
import io.fastload.sst.manifest.SortedRun;
import java.util.List;

/**
 * Sorted runs that are to become one.
 *
 * @param keepAfter entries for this {@link DataHour} or an earlier one are left out
 * @param forgetThrough so are deletes and expired keys up to this one
 * @param floorHour a forgotten delete matters only if it is after this one
 * @param only the spans that are to be folded, or none for all keys
 */
public record Folding(List<SortedRun> runs, int keepAfter, int forgetThrough, int floorHour, List<KeySpan> only) {
    public Folding(List<SortedRun> runs, int keepAfter, int forgetThrough, int floorHour) {
        this(runs, keepAfter, forgetThrough, floorHour, List.of());
    }

    /** Of a full load's runs, in some spans of the keys. Its deletes are of no more use then. */
    public static Folding ofSpans(List<SortedRun> runs, List<KeySpan> spans) {
        return new Folding(runs, NO_HOUR, Integer.MAX_VALUE, Integer.MAX_VALUE, spans);
    }

    static final int NO_HOUR = -1;

    public int oldestHour() {
        return Math.max(
                keepAfter + 1,
                runs.stream().mapToInt(SortedRun::oldestHour).min().orElseThrow());
    }

    /** The run that the fold has written. */
    public SortedRun result(Report report) {
        return new SortedRun(
                report.files(),
                oldestHour(),
                runs.stream().mapToInt(SortedRun::newestHour).max().orElseThrow(),
                SortedRun.expiryOf(runs),
                runs.stream()
                        .flatMap(run -> run.schemas().stream())
                        .filter(schema -> report.fold().schemas().contains(schema.id()))
                        .distinct()
                        .toList(),
                report.fold().expiring() == 0,
                false);
    }
}
