package io.fastload.sst.read;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ComparisonChain;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.Keyspaces;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.SlotSet;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a version from the repository, so it needs no node and can read one that was refused. */
public final class VersionReader {
    /** How many members of a collection a difference shows. */
    public static final int MEMBERS_COMPARED = 1000;

    private final Manifest manifest;
    private final TableFiles files;
    private final Keyspaces keyspaces;

    /**
     * A key that two versions disagree on. A value is null in the version that lacks the key.
     *
     * @param index the name of the one that the key is in; empty for the table's own
     */
    @SuppressWarnings("ArrayRecordComponent") // Differences are passed along, never compared.
    public record Difference(
            byte[] key,
            @Nullable StoredValue before,
            @Nullable StoredValue after,
            String index) {
        /** One that can be kept after the call that got it. */
        public Difference detached() {
            return new Difference(
                    key,
                    before == null ? null : before.detached(MEMBERS_COMPARED),
                    after == null ? null : after.detached(MEMBERS_COMPARED),
                    index);
        }
    }

    public VersionReader(Repository repository, Manifest manifest) {
        Stores.of(manifest.store())
                .require(Capability.READ_VERSIONS, "version " + manifest.version() + " of " + manifest.table());
        this.manifest = manifest;
        files = new TableFiles(repository, manifest.table(), Path.of(System.getProperty("java.io.tmpdir")));
        keyspaces = manifest.keyspaces();
    }

    public Optional<StoredValue> get(byte[] key) {
        return get(key, Integer.MAX_VALUE);
    }

    /** @param members how many of a collection's to read */
    public Optional<StoredValue> get(byte[] key, int members) {
        byte[] stored = keyspaces.encode(key);
        if (stored == null) {
            return Optional.empty();
        }
        try (MergedCursor cursor = cursor(KeyRange.only(stored))) {
            return cursor.nextVisible() ? Optional.of(cursor.wholeValue().detached(members)) : Optional.empty();
        }
    }

    /** A collection's members can be read once, during the call that gets it. */
    public void forEach(Consumer<Entry> entries) {
        try (MergedCursor cursor = cursor(KeyRange.ALL)) {
            while (cursor.nextVisible()) {
                entries.accept(new Entry(keyspaces.decode(cursor.key()), cursor.wholeValue()));
            }
        }
    }

    /** Compares with a version that has the same prefix and suffix. Returns the number of the table's keys that they agree on. */
    public long diff(VersionReader other, Consumer<Difference> differences) {
        return diff(other, manifest.keysIn(SlotSet.ALL), differences);
    }

    /**
     * As {@link #diff(VersionReader, Consumer)}. Where the two share their base, and this one's keys are counted and never expire, it reads only what may differ.
     *
     * @param keys how many this version has, if that is known
     */
    public long diff(VersionReader other, Optional<Long> keys, Consumer<Difference> differences) {
        Optional<LayerDiff> layers = layersBeside(other);
        if (layers.isEmpty() || keys.isEmpty() || !manifest.runs().stream().allMatch(SortedRun::permanent)) {
            return readBoth(other, differences);
        }
        KeyChanges changes = layers.get().run(differences);
        return keys.get() - changes.changed() - changes.removed();
    }

    /** As {@link #diff}, without the count. So wherever the two share their base, it reads only what may differ. */
    public void forEachDifference(VersionReader other, Consumer<Difference> differences) {
        layersBeside(other).ifPresentOrElse(layers -> layers.run(differences), () -> readBoth(other, differences));
    }

    private Optional<LayerDiff> layersBeside(VersionReader other) {
        checkArgument(manifest.keyPattern().equals(other.manifest.keyPattern()));
        return LayerDiff.of(manifest, other.manifest, files);
    }

    @CanIgnoreReturnValue
    private long readBoth(VersionReader other, Consumer<Difference> differences) {
        long same = 0;
        try (MergedCursor before = cursor(KeyRange.ALL);
                MergedCursor after = other.cursor(KeyRange.ALL)) {
            boolean moreBefore = before.nextVisible();
            boolean moreAfter = after.nextVisible();
            while (moreBefore || moreAfter) {
                int order = !moreAfter ? -1 : !moreBefore ? 1 : compare(before.key(), other, after.key());
                Keyspaces spaces = order <= 0 ? keyspaces : other.keyspaces;
                byte[] stored = (order <= 0 ? before : after).key();
                if (order == 0 && before.value().hasSameContent(after.value())) {
                    same += spaces.indexOf(stored).isEmpty() ? 1 : 0;
                } else {
                    differences.accept(new Difference(
                            spaces.decode(stored),
                            order <= 0 ? before.wholeValue() : null,
                            order >= 0 ? after.wholeValue() : null,
                            spaces.indexOf(stored)));
                }
                moreBefore = order <= 0 ? before.nextVisible() : moreBefore;
                moreAfter = order >= 0 ? after.nextVisible() : moreAfter;
            }
        }
        return same;
    }

    /** An index may have another keyspace in the other version, or another prefix, so it counts by its name. */
    private int compare(byte[] key, VersionReader other, byte[] otherKey) {
        if (KeyLayout.keyspace(key, 0) == 0
                || KeyLayout.keyspace(otherKey, 0) == 0
                || manifest.indexList().equals(other.manifest.indexList())) {
            return Arrays.compareUnsigned(key, otherKey);
        }
        return ComparisonChain.start()
                .compare(KeyLayout.slot(key, 0), KeyLayout.slot(otherKey, 0))
                .compare(keyspaces.indexOf(key), other.keyspaces.indexOf(otherKey))
                .compare(keyspaces.decode(key), other.keyspaces.decode(otherKey), Arrays::compareUnsigned)
                .result();
    }

    private MergedCursor cursor(KeyRange range) {
        return new MergedCursor(manifest.everyRun(), files, range);
    }
}
