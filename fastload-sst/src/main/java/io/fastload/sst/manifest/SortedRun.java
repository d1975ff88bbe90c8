package io.fastload.sst.manifest;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.row.RowSchema;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.routing.SlotSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files in key order whose keys do not overlap.
 *
 * @param oldestHour no entry's data is for an earlier {@link DataHour}
 * @param newestHour nor for a later one
 * @param expiresAt when the last of its keys expires; null if one never does
 * @param schemas those that its typed rows name
 * @param permanent whether it is known that none of its keys expires
 * @param difference whether it belongs to the same full load as the runs before it, and has what that load has otherwise than they do
 */
public record SortedRun(
        List<SstFile> files,
        int oldestHour,
        int newestHour,
        @Nullable Instant expiresAt,
        List<RowSchema> schemas,
        Boolean permanent,
        boolean difference) {
    /** One of printed values, which is no difference. */
    public SortedRun(List<SstFile> files, int oldestHour, int newestHour, @Nullable Instant expiresAt) {
        this(files, oldestHour, newestHour, expiresAt, List.of(), isSurelyPermanent(files, expiresAt), false);
    }

    public SortedRun {
        files = List.copyOf(files);
        schemas = List.copyOf(requireNonNullElse(schemas, List.of()));
        permanent = requireNonNullElse(permanent, isSurelyPermanent(files, expiresAt));
        for (int i = 1; i < files.size(); i++) {
            // Lower-case hex sorts as the unsigned bytes do.
            checkArgument(
                    files.get(i - 1).lastKey().compareTo(files.get(i).firstKey()) < 0,
                    "%s and %s overlap",
                    files.get(i - 1).name(),
                    files.get(i).name());
        }
    }

    /** When the last key of these runs expires. Null if one never does, or there are none. */
    public static @Nullable Instant expiryOf(List<SortedRun> runs) {
        List<@Nullable Instant> times = new ArrayList<>();
        runs.stream().filter(run -> run.keys() > 0).forEach(run -> times.add(run.expiresAt));
        return times.isEmpty() || times.contains(null) ? null : Collections.max(times);
    }

    /** How many runs two versions start with alike. */
    public static int shared(List<SortedRun> one, List<SortedRun> other) {
        return (int) IntStream.range(0, Math.min(one.size(), other.size()))
                .takeWhile(run -> one.get(run).files().equals(other.get(run).files()))
                .count();
    }

    /** The runs of both after those. */
    public static Stream<SortedRun> unshared(List<SortedRun> one, List<SortedRun> other) {
        int shared = shared(one, other);
        return Stream.concat(one.stream().skip(shared), other.stream().skip(shared));
    }

    public static RowSchemas schemasOf(List<SortedRun> runs) {
        return RowSchemas.of(runs.stream().flatMap(run -> run.schemas.stream()).toList());
    }

    /** A run of one load's rows, as that load's for another hour. */
    public SortedRun at(int hour) {
        return new SortedRun(files, hour, hour, expiresAt, schemas, permanent, difference);
    }

    /** Those that have a value. */
    public long keys() {
        return files.stream().mapToLong(file -> file.keys() - file.pages()).sum() - deletes();
    }

    public long deletes() {
        return files.stream().mapToLong(SstFile::deletes).sum();
    }

    public long bytes() {
        return files.stream().mapToLong(SstFile::bytes).sum();
    }

    public List<SstFile> filesFor(SlotSet slots) {
        return files.stream().filter(file -> slots.overlaps(file.slots())).toList();
    }

    /** Format 2 does not say. There, a fold may have mixed keys that expire with others. */
    private static boolean isSurelyPermanent(List<SstFile> files, @Nullable Instant expiresAt) {
        return expiresAt == null && files.stream().noneMatch(file -> file.name().startsWith("fold"));
    }
}
