package io.fastload.ingest.disk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Bytes;
import io.fastload.ingest.store.Shard;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.file.SstOptions;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.Keyspaces;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.routing.Slots;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.TableProperties;

/** A shard in a RocksDB that is open for reading only. */
final class RocksShard extends Shard {
    /** The type, the expiry and the hour. */
    private static final int HEAD = 1 + Long.BYTES + Integer.BYTES;

    private static final int LARGE = 64 << 10;
    private static final int HEADS_BYTES = 4 << 20;

    private final Keyspaces keyspaces;
    private final RowSchemas schemas;
    private final SstOptions options;
    private final RocksDB db;
    private final TableFolder table;
    private final BlockCache cache;
    private final long indexBytes;
    /** The starts of values that have been found large, so that a question about such a key reads its block once. */
    private final Cache<ByteBuffer, StoredValue> largeHeads = CacheBuilder.newBuilder()
            .maximumWeight(HEADS_BYTES)
            .<ByteBuffer, StoredValue>weigher((key, head) -> 128 + key.remaining())
            .build();

    RocksShard(TableFolder table, ShardMetadata metadata, BlockCache cache) throws IOException {
        super(metadata.manifest(), metadata.slots(), metadata.keysBySlot());
        this.table = table;
        keyspaces = metadata.manifest().keyspaces();
        schemas = metadata.manifest().schemas();
        this.cache = cache;
        options = new SstOptions(cache.blocks());
        if (table.isDamaged(version())) {
            markDamaged();
        }

        try {
            db = RocksDB.openReadOnly(options.options(), table.of(version()).toString());
        } catch (RocksDBException e) {
            options.close();
            throw new IOException(e);
        }
        try {
            Collection<TableProperties> files = db.getPropertiesOfAllTables().values();
            indexBytes = files.stream()
                    .mapToLong(file -> file.getIndexSize() + file.getFilterSize())
                    .sum();
            requireEntries(files, metadata.files());
            warm(metadata.files());
        } catch (RocksDBException | IOException e) {
            free();
            throw new IOException(e);
        }
    }

    @Override
    public @Nullable StoredValue get(byte[] key) {
        byte[] stored = keyspaces.encode(key);
        StoredValue value = stored == null ? null : read(stored);
        return value != null && value.isVisible() ? withPages(requireNonNull(stored), value) : null;
    }

    @Override
    public @Nullable StoredValue head(byte[] key) {
        byte[] stored = keyspaces.encode(key);
        if (stored == null) {
            return null;
        }
        StoredValue head = largeHeads.getIfPresent(ByteBuffer.wrap(stored));
        if (head == null) {
            byte[] start = new byte[HEAD];
            int length;
            try {
                length = db.get(stored, start);
            } catch (RocksDBException e) {
                throw unreadable(e);
            }
            if (length == RocksDB.NOT_FOUND) {
                return null;
            }
            head = new StoredValue(start);
            if (length >= LARGE) {
                largeHeads.put(ByteBuffer.wrap(stored), head);
            }
        }
        return head.isVisible() ? head : null;
    }

    @Override
    public long indexBytes() {
        return indexBytes;
    }

    @Override
    public Cursor cursor() {
        return new SlotCursor();
    }

    @Override
    protected void free() {
        db.close();
        options.close();
    }

    private StoredValue withPages(byte[] stored, StoredValue value) {
        return value.isCollection() ? value.with(name -> read(Bytes.concat(stored, name))) : value;
    }

    private @Nullable StoredValue read(byte[] stored) {
        try {
            byte[] bytes = cache.get(db, stored);
            return bytes == null ? null : new StoredValue(bytes, schemas);
        } catch (RocksDBException e) {
            throw unreadable(e);
        }
    }

    private static void requireEntries(Collection<TableProperties> present, List<SstFile> files) throws IOException {
        long found = present.stream().mapToLong(TableProperties::getNumEntries).sum();
        long listed = files.stream().mapToLong(SstFile::keys).sum();
        if (found != listed) {
            throw new IOException("the DB has " + found + " entries, and the manifest says " + listed);
        }
    }

    /** A seek reads the index of each file that spans its key, and a look-up of an absent key the filter. */
    private void warm(List<SstFile> files) throws RocksDBException {
        try (RocksIterator iterator = db.newIterator()) {
            for (SstFile file : files) {
                byte[] first = HexFormat.of().parseHex(file.firstKey());
                iterator.seek(first);
                iterator.status();
                db.get(first);
                db.get(Arrays.copyOf(first, first.length + 1));
            }
        }
    }

    private FastLoadException unreadable(RocksDBException cause) {
        if (!isDamaged()) {
            markDamaged();
            table.markDamaged(version());
        }
        return FastLoadException.wrap(
                ErrorCode.VERSION_DAMAGED, "cannot read version " + version() + " of " + table(), cause);
    }

    /** It leaves the block cache to the keys that clients ask for. */
    private final class SlotCursor implements Cursor {
        private final ReadOptions reading = new ReadOptions().setFillCache(false);
        private final RocksIterator iterator = db.newIterator(reading);
        private int slot;
        private byte[] stored = {};

        @Override
        public boolean start(int slot) {
            return seek(KeyLayout.startOfSlot(slot));
        }

        @Override
        public boolean resume(byte[] key) {
            // The key may be of an index that only an earlier version had.
            return seek(requireNonNullElse(keyspaces.encode(key), KeyLayout.startOfSlot(Slots.of(key))));
        }

        @Override
        public boolean next() {
            iterator.next();
            return isInSlot();
        }

        @Override
        public byte[] key() {
            return keyspaces.decode(stored);
        }

        @Override
        public StoredValue value() {
            return withPages(stored, new StoredValue(iterator.value(), schemas));
        }

        private boolean seek(byte[] target) {
            slot = KeyLayout.slot(target, 0);
            iterator.seek(target);
            return isInSlot();
        }

        private boolean isInSlot() {
            while (iterator.isValid()) {
                stored = iterator.key();
                if (KeyLayout.withoutPage(stored).length == stored.length) {
                    return KeyLayout.slot(stored, 0) == slot;
                }
                iterator.seek(KeyLayout.after(stored));
            }
            try {
                // An iterator that meets a corrupt block just ends.
                iterator.status();
                return false;
            } catch (RocksDBException e) {
                throw unreadable(e);
            }
        }

        @Override
        public void close() {
            iterator.close();
            reading.close();
        }
    }
}
