package io.fastload.cli.console.views;

import static java.util.Objects.requireNonNullElse;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.VersionId;
import io.fastload.sst.repository.Course;
import io.fastload.sst.repository.Run;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run, with what health and the report need of its record beyond its row.
 *
 * @param version the one that it made or reused; null until it has begun
 * @param leftLive whether that version was live when it ended
 * @param rows that the version was built of, also if an earlier run read them
 * @param code of its failure, if it failed
 */
record Recorded(
        RunRow row,
        @Nullable VersionId version,
        boolean leftLive,
        long rows,
        long bytes,
        @Nullable String cancelledBy,
        ErrorCode code) {
    static Recorded of(Run run) {
        Optional<Course> course = Optional.ofNullable(run.course());
        Optional<Course.Result> result = course.map(Course::result);
        RunRow row = RunRow.of(run);
        return new Recorded(
                row,
                result.map(Course.Result::version).orElse(run.version()),
                row.hasSucceeded()
                        && result.map(left -> left.state().equals("live")).orElse(true),
                run.accounting() == null ? 0 : run.accounting().rowsRead(),
                result.map(Course.Result::bytes).orElse(0L),
                row.is(RunState.CANCELLED) ? course.map(Course::cancelledBy).orElse(null) : null,
                run.failure().orElse(ErrorCode.OTHER));
    }

    /** All that a row tells. */
    static Recorded of(RunRow row) {
        return new Recorded(
                row, null, row.delivered(), row.rows(), requireNonNullElse(row.bytes(), 0L), null, ErrorCode.OTHER);
    }
}
