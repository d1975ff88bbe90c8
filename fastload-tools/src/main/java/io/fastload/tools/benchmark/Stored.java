package io.fastload.tools.benchmark;

import io.fastload.tools.benchmark.data.Content;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;
import org.rocksdb.SstFileReaderIterator;

/** Reads back what contenders wrote, with RocksDB alone. */
final class Stored {
    private Stored() {}

    /** Adds the keys and values of a folder's files to a digest, and returns that. */
    static Content inSstFiles(Path folder, Content content) throws IOException {
        RocksDB.loadLibrary();

        try (Stream<Path> all = Files.walk(folder);
                Options options = new Options();
                ReadOptions reading = new ReadOptions().setFillCache(false)) {
            all.filter(file -> file.toString().endsWith(".sst")).toList().parallelStream()
                    .forEach(file -> {
                        try (SstFileReader reader = new SstFileReader(options)) {
                            reader.open(file.toString());
                            try (SstFileReaderIterator each = reader.newIterator(reading)) {
                                for (each.seekToFirst(); each.isValid(); each.next()) {
                                    content.add(each.key(), each.value());
                                }
                            }
                        } catch (RocksDBException e) {
                            throw new IllegalStateException(e);
                        }
                    });
        }
        return content;
    }
}
