package io.fastload.sst.manifest;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fastload.sst.Json;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.NewestFormat;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.Index;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.layout.Keyspaces;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.routing.Slots;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one immutable version. The version exists once this is in the repository.
 *
 * @param accounting of this version's own load, which for a merge is the delta
 * @param runs the base, any differences that complete its full load, then the merges' layers. Of two that have a key, the later wins
 * @param slotKeys the number of keys that the base and its differences have in each of the 16384 slots
 * @param merge whether its load was one
 * @param floorHour data for an earlier {@link DataHour} comes too late: a full load has covered it, or deletes that followed it are forgotten
 * @param newestHour of the newest data that has been loaded
 */
@NewestFormat(Manifest.NEWEST_FORMAT)
public record Manifest(
        TableName table,
        VersionId version,
        Instant builtAt,
        KeyPattern keyPattern,
        Origin origin,
        Accounting accounting,
        List<SortedRun> runs,
        List<Long> slotKeys,
        boolean merge,
        int floorHour,
        int newestHour,
        @JsonUnwrapped StoreParts parts,
        Written written) {
    /** The highest format of a manifest that this release reads. It has typed rows and differences. */
    public static final int NEWEST_FORMAT = 3;

    /**
     * The version's store, and the files that only some stores have.
     *
     * @param indexes null if it has none
     * @param members null unless the store keeps fields and members apart from their keys, which are then the one run
     */
    public record StoreParts(
            Store store,
            @Nullable Indexes indexes,
            @Nullable SortedRun members) {
        public StoreParts {
            store = requireNonNullElse(store, storeOfRelease01(members));
        }

        /** Release 0.1 did not write the store, and wrote members for Kvrocks alone. */
        private static Store storeOfRelease01(@Nullable SortedRun members) {
            return members == null ? Store.BUILTIN : Store.KVROCKS;
        }
    }

    /** @deprecated name the store in {@link StoreParts} */
    @Deprecated
    public Manifest(
            TableName table,
            VersionId version,
            Instant builtAt,
            KeyPattern keyPattern,
            Origin origin,
            Accounting accounting,
            List<SortedRun> runs,
            List<Long> slotKeys,
            boolean merge,
            int floorHour,
            int newestHour,
            @Nullable Indexes indexes,
            @Nullable SortedRun members) {
        this(
                table,
                version,
                builtAt,
                keyPattern,
                origin,
                accounting,
                runs,
                slotKeys,
                merge,
                floorHour,
                newestHour,
                new StoreParts(StoreParts.storeOfRelease01(members), indexes, members),
                Written.UNKNOWN);
    }

    /** For FastLoad's own nodes, with no indexes. */
    public Manifest(
            TableName table,
            VersionId version,
            Instant builtAt,
            KeyPattern keyPattern,
            Origin origin,
            Accounting accounting,
            List<SortedRun> runs,
            List<Long> slotKeys,
            boolean merge,
            int floorHour,
            int newestHour) {
        this(
                table,
                version,
                builtAt,
                keyPattern,
                origin,
                accounting,
                runs,
                slotKeys,
                merge,
                floorHour,
                newestHour,
                new StoreParts(Store.BUILTIN, null, null),
                Written.UNKNOWN);
    }

    public Manifest {
        written = requireNonNullElse(written, Written.UNKNOWN);
        runs = List.copyOf(runs);
        slotKeys = List.copyOf(slotKeys);
        checkArgument(!runs.isEmpty(), "a version has a base");
        checkArgument(slotKeys.size() == Slots.COUNT, "a version has a key count for each slot");
        boolean hasDifferences = runs.size() > 1 && runs.get(1).difference();
        if (!merge && newestHour == DataHour.UNDATED && !hasDifferences) {
            // Format 1 has the time in the origin alone.
            checkArgument(runs.size() == 1, "a full load with no date has one sorted run");
            newestHour = DataHour.of(origin.dataTime());
            floorHour = newestHour;
            runs = List.of(runs.get(0).at(floorHour));
        }
        long inFiles = runs.get(0).keys();
        long inSlots = slotKeys.stream().mapToLong(Long::longValue).sum();
        checkArgument(
                (hasDifferences || inFiles == inSlots)
                        && (merge || newestHour != floorHour || inSlots == accounting.keys()),
                "the rows gave %s keys, but the files have %s and the slots %s",
                accounting.keys(),
                inFiles,
                inSlots);
    }

    public Store store() {
        return parts.store;
    }

    /** Null if it has none. */
    public @Nullable Indexes indexes() {
        return parts.indexes;
    }

    public @Nullable SortedRun members() {
        return parts.members;
    }

    public List<Index> indexList() {
        return parts.indexes == null ? List.of() : parts.indexes.list();
    }

    public Keyspaces keyspaces() {
        return new Keyspaces(keyPattern, indexList());
    }

    /** The table's runs, then those of its indexes or of its members. */
    public List<SortedRun> everyRun() {
        return Stream.concat(
                        runs.stream(),
                        parts.indexes == null ? Stream.ofNullable(parts.members) : parts.indexes.runs().stream())
                .toList();
    }

    /** The base and its differences. */
    public List<SortedRun> baseRuns() {
        return runs.subList(
                0, 1 + (int) runs.stream().filter(SortedRun::difference).count());
    }

    /** Those that its typed rows name. */
    public RowSchemas schemas() {
        return SortedRun.schemasOf(runs);
    }

    /** The lowest that a reader must know. */
    public int format() {
        return everyRun().stream()
                        .anyMatch(run -> run.difference() || !run.schemas().isEmpty())
                ? NEWEST_FORMAT
                : Json.FORMAT;
    }

    /** Of the files that it shares with no earlier version. */
    public long bytesWritten() {
        return files().stream()
                .filter(file -> file.version().equals(version))
                .mapToLong(SstFile::bytes)
                .sum();
    }

    public List<SstFile> files() {
        return everyRun().stream().flatMap(run -> run.files().stream()).toList();
    }

    /** The files that a node with these slots needs. */
    public List<SstFile> filesFor(SlotSet slots) {
        return everyRun().stream().flatMap(run -> run.filesFor(slots).stream()).toList();
    }

    /** Whether it has data from merges, its own or those that a full load kept. */
    public boolean hasMerges() {
        return merge || newestHour != floorHour;
    }

    /** Empty for a version with merges' layers, whose keys only the nodes can count. */
    public Optional<Long> keysIn(SlotSet slots) {
        return runs.size() > baseRuns().size()
                ? Optional.empty()
                : Optional.of(slots.stream().mapToLong(slotKeys::get).sum());
    }

    public long bytes() {
        return everyRun().stream().mapToLong(SortedRun::bytes).sum();
    }

    public @Nullable LocalDateTime dataTime() {
        return DataHour.time(newestHour);
    }

    /** When its last key expires, if all do. */
    public @Nullable Instant expiresAt() {
        return SortedRun.expiryOf(runs);
    }
}
