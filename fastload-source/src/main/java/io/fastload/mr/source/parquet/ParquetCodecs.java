package io.fastload.mr.source.parquet;

import io.fastload.mr.source.DetourException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopCodecs;

/** Parquet's own codecs, a quicker way to Snappy, and Brotli, for which it names a class that it does not ship. */
final class ParquetCodecs implements CompressionCodecFactory {
    private final CompressionCodecFactory shipped;

    ParquetCodecs(Configuration configuration) {
        shipped = HadoopCodecs.newFactory(configuration, 0);
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return shipped.getCompressor(codec);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        try {
            return switch (codec) {
                case BROTLI -> new Brotli();
                case SNAPPY -> new Snappy();
                default -> shipped.getDecompressor(codec);
            };
        } catch (org.apache.parquet.hadoop.BadConfigurationException e) {
            throw DetourException.export(
                    "a Parquet file is compressed with " + codec + ", which FastLoad cannot unpack without "
                            + codec.getHadoopCompressionCodecClassName() + " on FASTLOAD_CLASSPATH");
        }
    }

    @Override
    public void release() {
        shipped.release();
    }

    /** The library's own copies each page three times. */
    private static final class Snappy extends Decompressor {
        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            byte[] bytes = new byte[size];
            if (size > 0) {
                PageBytes packed = PageBytes.of(page);
                int length = packed.remaining();
                int start = packed.take(length);
                // Snappy writes as much as the page says, whatever room there is.
                if (org.xerial.snappy.Snappy.uncompressedLength(packed.array(), start, length) != size) {
                    throw new IOException("a page has another size than its header says");
                }
                org.xerial.snappy.Snappy.uncompress(packed.array(), start, length, bytes, 0);
            }
            return BytesInput.from(ByteBuffer.wrap(bytes));
        }
    }

    private static final class Brotli extends Decompressor {
        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            try (InputStream in = new BrotliCompressorInputStream(page.toInputStream())) {
                byte[] bytes = in.readNBytes(size);
                if (bytes.length < size) {
                    throw new EOFException();
                }
                return BytesInput.from(bytes);
            }
        }
    }

    private abstract static class Decompressor implements BytesInputDecompressor {

        @Override
        public void decompress(ByteBuffer page, int pageSize, ByteBuffer out, int size) throws IOException {
            byte[] packed = new byte[pageSize];
            page.get(packed);
            out.put(decompress(BytesInput.from(packed), size).toInputStream().readAllBytes());
        }

        @Override
        public void release() {}
    }
}
