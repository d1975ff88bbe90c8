package io.fastload.sst.internal.sink;

import com.google.common.primitives.Bytes;
import io.fastload.sst.internal.RocksLibrary;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.routing.Slots;
import io.fastload.sst.storage.DurableFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/** Any number of keys in the order of their slots, in a RocksDB that lasts until this is closed. */
final class SortedKeys implements Sink.Listing, Closeable {
    private static final byte[] NOTHING = {};
    private static final int SLOT_BYTES = 2;

    private final Path folder;
    private final Options options;
    private final WriteOptions writing;
    private final RocksDB db;

    SortedKeys(Path scratch) throws IOException {
        RocksLibrary.require();
        folder = Files.createTempDirectory(scratch, "keys");
        options = new Options().setCreateIfMissing(true).setAvoidFlushDuringShutdown(true);
        writing = new WriteOptions().setDisableWAL(true);
        try {
            db = RocksDB.open(options, folder.toString());
        } catch (RocksDBException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void found(byte[] key, boolean present) throws IOException {
        byte[] sorted = Bytes.concat(KeyLayout.startOfSlot(Slots.of(key)), key);
        try {
            if (present) {
                db.put(writing, sorted, NOTHING);
            } else {
                db.delete(writing, sorted);
            }
        } catch (RocksDBException e) {
            throw new IOException(e);
        }
    }

    void forEach(Sink.Listing keys) throws IOException {
        try (RocksIterator all = db.newIterator()) {
            for (all.seekToFirst(); all.isValid(); all.next()) {
                byte[] sorted = all.key();
                keys.found(Arrays.copyOfRange(sorted, SLOT_BYTES, sorted.length), true);
            }
            all.status();
        } catch (RocksDBException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        db.close();
        writing.close();
        options.close();
        DurableFiles.deleteTree(folder);
    }
}
