package io.fastload.sst.repository;

import io.fastload.sst.VersionId;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.log.LogPosition;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a run has got.
 *
 * @param done of the stage, from 0 to 1
 * @param seconds by stage, in their order
 * @param seen when the run last showed that it is alive
 * @param log how far the run had seen the log; null if release 0.1 recorded it
 */
public record Course(
        String stage,
        double done,
        Map<String, Double> seconds,
        List<String> notes,
        Instant seen,
        boolean merge,
        @Nullable LocalDateTime dataTime,
        @Nullable Result result,
        @Nullable String cancelledBy,
        @Nullable LogPosition log) {
    public Course(
            String stage,
            double done,
            Map<String, Double> seconds,
            List<String> notes,
            Instant seen,
            boolean merge,
            @Nullable LocalDateTime dataTime,
            @Nullable Result result,
            @Nullable String cancelledBy) {
        this(stage, done, seconds, notes, seen, merge, dataTime, result, cancelledBy, null);
    }
    /**
     * What a run left. One that failed has this only if it made or reused a version.
     *
     * @param state as in submit's JSON, or "failed"
     * @param keys of the whole version; null if they were not counted
     */
    public record Result(
            VersionId version,
            String state,
            boolean reused,
            String source,
            @Nullable Long keys,
            long bytes) {
        boolean isLive() {
            return state.equals("live");
        }

        boolean isPrepared() {
            return state.equals("prepared");
        }
    }

    public boolean isIn(RunStage wanted) {
        return RunStage.named(stage).equals(Optional.of(wanted));
    }

    /** In these stages, a run may be without its table's lock. */
    boolean mayBeUnlocked() {
        return RunStage.named(stage).filter(known -> !known.holdsLock()).isPresent();
    }
}
