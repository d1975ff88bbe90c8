package io.fastload.sst.read;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.file.SstOptions;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.StoredValue;
import java.nio.file.Path;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;
import org.rocksdb.SstFileReaderIterator;

/** Walks one SST file on a local disk, in key order. Each block is checked as it is read. */
public final class FileCursor implements AutoCloseable {
    private final String name;
    private final SstOptions options = new SstOptions();
    private final SstFileReader reader = new SstFileReader(options.options());
    private final ReadOptions reading = new ReadOptions().setFillCache(false);
    private final SstFileReaderIterator iterator;
    private final RowSchemas schemas;
    private boolean started;

    /** @param from the first step goes to this key, or to the next after it */
    public FileCursor(Path file, byte[] from) {
        this(file, from, new SchemasNearby(file));
    }

    FileCursor(Path file, byte[] from, RowSchemas schemas) {
        this.schemas = schemas;
        name = file.toString();
        try {
            reader.open(name);
        } catch (RocksDBException e) {
            closeReader();
            throw corrupt(e);
        }
        iterator = reader.newIterator(reading);
        iterator.seek(from);
    }

    /** Moves to the next entry, and returns false if there is none. */
    public boolean next() {
        if (started) {
            iterator.next();
        }
        started = true;
        if (iterator.isValid()) {
            return true;
        }
        try {
            // An iterator that meets a corrupt block just ends.
            iterator.status();
            return false;
        } catch (RocksDBException e) {
            throw corrupt(e);
        }
    }

    /** The next step goes to this key, or to the next after it. */
    void seek(byte[] key) {
        iterator.seek(key);
        started = false;
    }

    /** In its stored form. */
    public byte[] key() {
        return iterator.key();
    }

    public StoredValue value() {
        return new StoredValue(iterator.value(), schemas);
    }

    @Override
    public void close() {
        iterator.close();
        closeReader();
    }

    private void closeReader() {
        reading.close();
        reader.close();
        options.close();
    }

    private FastLoadException corrupt(RocksDBException cause) {
        return FastLoadException.wrap(ErrorCode.VERSION_DAMAGED, name + " is corrupt", cause);
    }
}
