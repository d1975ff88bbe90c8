package io.fastload.tools.benchmark.peer;

import java.nio.ByteBuffer;
import org.rocksdb.EnvOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/** One SST file of a peer, from keys in order and their values. */
final class SortedFile implements AutoCloseable {
    private final Options options = Rocks.options();
    private final EnvOptions environment = new EnvOptions();
    private final SstFileWriter writer = new SstFileWriter(environment, options);
    private final ByteBuffer keyBuffer = ByteBuffer.allocateDirect(1 << 10);
    private final ByteBuffer valueBuffer = ByteBuffer.allocateDirect(1 << 20);

    SortedFile(String folder, int number) throws RocksDBException {
        writer.open(folder + "/" + number + ".sst");
    }

    void put(byte[] key, byte[] value) throws RocksDBException {
        writer.put(
                keyBuffer.clear().put(key).flip(),
                valueBuffer.clear().put(value).flip());
    }

    @Override
    public void close() throws RocksDBException {
        try (options;
                environment;
                writer) {
            writer.finish();
        }
    }
}
