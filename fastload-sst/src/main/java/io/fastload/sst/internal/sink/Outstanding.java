package io.fastload.sst.internal.sink;

import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.Keyspaces;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.read.KeyRange;
import io.fastload.sst.read.MergedCursor;
import io.fastload.sst.read.MergedLookup;
import io.fastload.sst.read.TableFiles;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys in which a sink may differ from a version. It reads only the runs that the versions do not share.
 *
 * @param earlier the versions of which the sink may hold values
 * @param whole whether to give every key of the target
 * @param indexes whether the keys of its indexes count
 */
public record Outstanding(Manifest target, List<Manifest> earlier, boolean whole, boolean indexes, TableFiles files) {
    public interface Keys {
        /** @param value null for a key to remove */
        void differs(byte[] key, @Nullable StoredValue value) throws IOException;

        /** Is called for each key that was looked at and is not given. */
        void agrees();
    }

    /** Whether two versions store a key alike, so that their files can be compared. */
    public static boolean areAlike(Version one, Version other) {
        return one.claims().equals(other.claims())
                && one.traits().indexes().equals(other.traits().indexes())
                && one.sharesKeys() == other.sharesKeys();
    }

    public void forEach(KeyRange range, Keys keys) throws IOException {
        if (!whole) {
            differences(range, keys);
            return;
        }
        Keyspaces keyspaces = target.keyspaces();
        try (MergedCursor all = new MergedCursor(runsOf(target), files, range)) {
            while (all.nextVisible()) {
                keys.differs(keyspaces.decode(all.key()), all.wholeValue());
            }
        }
        for (Manifest before : earlier) {
            if (!before.version().equals(target.version())) {
                leftovers(before, range, keys);
            }
        }
    }

    /** The target's values by the keys that clients ask for. It is quickest in the order of their slots. */
    public Lookup lookup() {
        return new Lookup(target);
    }

    public final class Lookup implements AutoCloseable {
        private final Keyspaces keyspaces;
        private final MergedLookup table;
        private final MergedLookup ofIndexes;

        private Lookup(Manifest version) {
            keyspaces = version.keyspaces();
            table = new MergedLookup(version.runs(), files);
            ofIndexes = new MergedLookup(indexRuns(version), files);
        }

        public boolean has(byte[] key) {
            byte[] stored = keyspaces.encode(key);
            return stored != null && visible(stored) != null;
        }

        private @Nullable StoredValue visible(byte[] stored) {
            StoredValue value = (KeyLayout.keyspace(stored, 0) == 0 ? table : ofIndexes).get(stored);
            return value != null && value.isVisible() ? value : null;
        }

        @Override
        public void close() {
            table.close();
            ofIndexes.close();
        }
    }

    private void leftovers(Manifest before, KeyRange range, Keys keys) throws IOException {
        Keyspaces keyspaces = before.keyspaces();
        try (MergedCursor old = new MergedCursor(runsOf(before), files, range);
                Lookup now = lookup()) {
            while (old.nextVisible()) {
                byte[] key = keyspaces.decode(old.key());
                if (now.has(key)) {
                    keys.agrees();
                } else {
                    keys.differs(key, null);
                }
            }
        }
    }

    private void differences(KeyRange range, Keys keys) throws IOException {
        List<SortedRun> unshared = earlier.stream()
                .flatMap(before -> Stream.concat(
                        SortedRun.unshared(before.runs(), target.runs()),
                        SortedRun.unshared(indexRuns(before), indexRuns(target))))
                .distinct()
                .toList();
        Keyspaces keyspaces = target.keyspaces();
        List<Lookup> befores = earlier.stream()
                .filter(before -> !before.version().equals(target.version()))
                .map(Lookup::new)
                .toList();
        try (MergedCursor candidates = new MergedCursor(unshared, files, range);
                Lookup now = lookup()) {
            while (candidates.next()) {
                byte[] stored = candidates.key();
                boolean page = candidates.value().isPage();
                StoredValue value = page ? null : now.visible(stored);
                if (page || befores.stream().allMatch(before -> agree(before.visible(stored), value))) {
                    keys.agrees();
                } else {
                    keys.differs(keyspaces.decode(stored), value);
                }
            }
        } finally {
            befores.forEach(Lookup::close);
        }
    }

    /** A new expiry is a difference here. */
    private static boolean agree(@Nullable StoredValue one, @Nullable StoredValue other) {
        return one == null
                ? other == null
                : other != null && one.expiresAt() == other.expiresAt() && one.hasSameContent(other);
    }

    private List<SortedRun> runsOf(Manifest version) {
        return indexes ? version.everyRun() : version.runs();
    }

    private List<SortedRun> indexRuns(Manifest version) {
        return runsOf(version).stream().skip(version.runs().size()).toList();
    }
}
