package io.fastload.internal.sources.lake;

import io.fastload.mr.source.Slice;
import io.fastload.mr.source.SourceFiles;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * A bitmap of the deleted rows, which Iceberg and Delta store alike: its length, a magic number, the bitmap and a checksum.
 *
 * @param path empty for one that is in the table's log
 * @param inline the magic number and the bitmap, in Base64, if it is in the log
 */
public record DeletionVector(String path, long offset, String inline, long rows) implements Deletes {
    private static final int MAGIC = 1_681_511_377;

    @Override
    public Test open(Slice slice, Configuration configuration) {
        try {
            byte[] bytes = path.isEmpty() ? Base64.getDecoder().decode(inline) : read(configuration);
            if (ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt() != MAGIC) {
                throw new IOException("its deletion vector is damaged, or of a kind that is not known");
            }
            Roaring64NavigableMap deleted = new Roaring64NavigableMap();
            deleted.deserializePortable(
                    new DataInputStream(new ByteArrayInputStream(bytes, Integer.BYTES, bytes.length - Integer.BYTES)));
            if (deleted.getLongCardinality() != rows) {
                throw new IOException("its deletion vector has " + deleted.getLongCardinality()
                        + " rows, and the table says " + rows);
            }
            return deleted::contains;
        } catch (IOException | RuntimeException e) {
            throw SourceFiles.failure(path.isEmpty() ? slice.file().path() : path, e);
        }
    }

    @Override
    public List<String> paths() {
        return path.isEmpty() ? List.of() : List.of(path);
    }

    private byte[] read(Configuration configuration) throws IOException {
        try (FSDataInputStream in = SourceFiles.open(path, configuration)) {
            in.seek(offset);
            byte[] bytes = in.readNBytes(in.readInt());
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            if (in.readInt() != (int) checksum.getValue()) {
                throw new IOException("its deletion vector does not match its checksum");
            }
            return bytes;
        }
    }
}
