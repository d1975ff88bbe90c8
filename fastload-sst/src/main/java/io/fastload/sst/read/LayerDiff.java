package io.fastload.sst.read;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.Keyspaces;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.Indexes;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares two versions that share their base. It reads the layers that only one of them has, and looks their keys up in the rest. */
final class LayerDiff {
    private final Manifest from;
    private final Manifest to;
    private final TableFiles files;
    private long addedKeys;
    private long changedKeys;
    private long removedKeys;

    private LayerDiff(Manifest from, Manifest to, TableFiles files) {
        this.from = from;
        this.to = to;
        this.files = files;
    }

    /** Empty if they share no base, or have other indexes. */
    static Optional<LayerDiff> of(Manifest from, Manifest to, TableFiles files) {
        return SortedRun.shared(from.runs(), to.runs()) > 0 && from.indexList().equals(to.indexList())
                ? Optional.of(new LayerDiff(from, to, files))
                : Optional.empty();
    }

    /** Passes on the differences in the order of their stored keys, and counts those of the table's own keys. */
    @CanIgnoreReturnValue
    KeyChanges run(Consumer<VersionReader.Difference> differences) {
        List<SortedRun> unshared = Stream.concat(
                        SortedRun.unshared(from.runs(), to.runs()), SortedRun.unshared(indexRuns(from), indexRuns(to)))
                .toList();
        Keyspaces keyspaces = from.keyspaces();
        try (MergedCursor keys = new MergedCursor(unshared, files, KeyRange.ALL);
                Side before = new Side(from, files);
                Side after = new Side(to, files)) {
            while (keys.next()) {
                byte[] key = keys.key();
                StoredValue one = keys.value().isPage() ? null : before.visible(key);
                StoredValue other = keys.value().isPage() ? null : after.visible(key);
                if (one == null ? other != null : other == null || !one.hasSameContent(other)) {
                    count(key, one, other);
                    differences.accept(
                            new VersionReader.Difference(keyspaces.decode(key), one, other, keyspaces.indexOf(key)));
                }
            }
        }
        return new KeyChanges(addedKeys, changedKeys, removedKeys);
    }

    private void count(byte[] key, @Nullable StoredValue before, @Nullable StoredValue after) {
        if (KeyLayout.keyspace(key, 0) == 0) {
            addedKeys += before == null ? 1 : 0;
            removedKeys += after == null ? 1 : 0;
            changedKeys += before != null && after != null ? 1 : 0;
        }
    }

    private static List<SortedRun> indexRuns(Manifest manifest) {
        Indexes indexes = manifest.indexes();
        return indexes == null ? List.of() : indexes.runs();
    }

    private record Side(MergedLookup table, MergedLookup indexes) implements AutoCloseable {
        Side(Manifest manifest, TableFiles files) {
            this(new MergedLookup(manifest.runs(), files), new MergedLookup(indexRuns(manifest), files));
        }

        @Nullable
        StoredValue visible(byte[] key) {
            StoredValue value = (KeyLayout.keyspace(key, 0) == 0 ? table : indexes).get(key);
            return value != null && value.isVisible() ? value : null;
        }

        @Override
        public void close() {
            table.close();
            indexes.close();
        }
    }
}
