package io.fastload.mr.record;

import io.fastload.mr.source.FileFormat;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.Slice;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;

/** The files in which one job's reducers leave records for the next job's mappers: sequence files of blocks, each under its checksum. */
public record HandoverFormat() implements FileFormat {
    public static final String FILE_PREFIX = "handover-";

    static final Schema SCHEMA = Schema.parse("record binary");

    /** The files that a job left in its folder. */
    public static Input inputIn(org.apache.hadoop.fs.Path folder, Configuration configuration) throws IOException {
        return inputIn(folder, name -> name.startsWith(FILE_PREFIX), configuration);
    }

    /** Only some of them, since an attempt that lost may still be writing its own. */
    public static Input inputIn(org.apache.hadoop.fs.Path folder, Predicate<String> names, Configuration configuration)
            throws IOException {
        return new Input(
                "the first job's records",
                null,
                SCHEMA,
                List.of(),
                Arrays.stream(folder.getFileSystem(configuration)
                                .listStatus(folder, file -> names.test(file.getName())))
                        .map(file -> InputFile.of(file, new HandoverFormat(), List.of()))
                        .toList());
    }

    public static int checksum(BytesWritable block) {
        CRC32C crc = new CRC32C();
        crc.update(block.getBytes(), 0, block.getLength());
        return (int) crc.getValue();
    }

    @Override
    public boolean splits(String path) {
        return true;
    }

    @Override
    public RowReader open(Slice slice, Projection columns, Configuration configuration) throws IOException {
        return new Reader(slice, configuration);
    }

    private static final class Reader implements RowReader {
        private final org.apache.hadoop.mapred.SequenceFileRecordReader<IntWritable, BytesWritable> blocks;
        private final IntWritable checksum = new IntWritable();
        private final BytesWritable block = new BytesWritable();
        private int at;
        private long consumed;

        Reader(Slice slice, Configuration configuration) throws IOException {
            blocks = new org.apache.hadoop.mapred.SequenceFileRecordReader<>(
                    configuration,
                    new org.apache.hadoop.mapred.FileSplit(
                            new org.apache.hadoop.fs.Path(slice.file().path()),
                            slice.start(),
                            slice.length(),
                            new String[0]));
        }

        @Override
        public boolean next(Row row) throws IOException {
            while (at == block.getLength()) {
                at = 0;
                if (!blocks.next(checksum, block)) {

                    block.setSize(0);
                    return false;
                }
                if (checksum(block) != checksum.get()) {
                    throw new IOException("a block does not match its checksum");
                }
            }
            int length = RecordLayout.length(block.getBytes(), at);
            row.cell(0).set(block.getBytes(), at, length);
            at += length;
            consumed += length;
            return true;
        }

        @Override
        public String position() {
            return "byte " + consumed;
        }

        @Override
        public long consumed() {
            return consumed;
        }

        @Override
        public void close() throws IOException {
            blocks.close();
        }
    }
}
