package io.fastload.mr.internal.map;

import io.fastload.mr.internal.task.TaskContext;
import io.fastload.mr.plan.Meter;
import io.fastload.mr.plan.Plan;
import io.fastload.mr.plan.Ranges;
import io.fastload.mr.record.Encoder;
import io.fastload.mr.record.MappedRows;
import io.fastload.mr.record.Tally;
import io.fastload.mr.source.Slice;
import io.fastload.sst.manifest.BadRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Applies the rules to rows, and packs the records of each range into blocks. An engine then moves thousands of blocks, not millions of rows. */
public final class MapTask {
    /** Few enough that a task on slow storage still reports to its engine in time. */
    private static final int ROWS_PER_BATCH = 4096;

    /** Takes a block of one range. The array is the sink's to read only during the call. */
    public interface RangeSink {
        void accept(int range, byte[] block, int length) throws IOException, InterruptedException;
    }

    private final TaskContext context;
    private final RangeSink sink;
    private final Encoder encoder;
    private final Ranges ranges;
    private final int blockBytes;
    private final byte[][] blocks;
    private final int[] filled;
    private final List<BadRow> badRows = new ArrayList<>();
    private long slices;
    private long records;
    private long filtered;
    private long rejected;

    public MapTask(Plan plan, TaskContext context, RangeSink sink) {
        this.context = context;
        this.sink = sink;
        encoder = plan.recipe().encoder();
        ranges = new Ranges(plan.cuts());
        blockBytes = plan.blockBytes();
        blocks = new byte[ranges.count()][blockBytes];
        filled = new int[ranges.count()];
    }

    /** @param fileSystems the settings with which the slice's file is opened */
    public void map(Slice slice, Configuration fileSystems) throws IOException, InterruptedException {
        long reported = 0;
        try (MappedRows rows = new MappedRows(slice, encoder, fileSystems)) {
            while (mapBatch(rows)) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                long consumed = Math.min(rows.consumed(), slice.length());
                context.count(Meter.INPUT_BYTES, consumed - reported);
                context.progress();
                reported = consumed;
            }
        }
        context.count(Meter.INPUT_BYTES, slice.length() - reported);
        slices++;
    }

    /** Passes on the blocks that are not full, and returns what became of the rows. */
    public Tally finish() throws IOException, InterruptedException {
        for (int range = 0; range < blocks.length; range++) {
            flush(range);
        }
        return new Tally(
                slices,
                records + rejected,
                filtered,
                rejected,
                badRows,
                0,
                0,
                List.of(),
                encoder.nulls(),
                0,
                0,
                encoder.columns());
    }

    /** Returns false at the end of the rows. */
    private boolean mapBatch(MappedRows rows) throws IOException, InterruptedException {
        for (int row = 0; row < ROWS_PER_BATCH; row++) {
            MappedRows.Step step = rows.next();
            if (step == MappedRows.Step.RECORD) {
                add(encoder.record(), encoder.recordLength());
            } else if (step == MappedRows.Step.FILTERED) {
                filtered++;
            } else if (step == MappedRows.Step.END) {
                return false;
            } else if (rejected++ < Tally.EXAMPLES) {
                badRows.add(rows.badRow());
            }
        }
        return true;
    }

    private void add(byte[] record, int length) throws IOException, InterruptedException {
        records++;
        int range = ranges.of(record);
        if (length > blockBytes - filled[range]) {
            if (length > blockBytes) {
                emit(range, record, length);
                return;
            }
            flush(range);
        }
        System.arraycopy(record, 0, blocks[range], filled[range], length);
        filled[range] += length;
    }

    private void flush(int range) throws IOException, InterruptedException {
        if (filled[range] > 0) {
            emit(range, blocks[range], filled[range]);
            filled[range] = 0;
        }
    }

    private void emit(int range, byte[] block, int length) throws IOException, InterruptedException {
        sink.accept(range, block, length);
        context.count(Meter.MAPPED_BYTES, length);
    }
}
