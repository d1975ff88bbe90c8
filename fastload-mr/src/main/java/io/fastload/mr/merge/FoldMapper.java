package io.fastload.mr.merge;

import com.google.common.primitives.Bytes;
import io.fastload.mr.internal.mapreduce.HadoopContext;
import io.fastload.mr.internal.task.FoldCounts;
import io.fastload.mr.plan.Meter;
import io.fastload.mr.plan.TaskFailure;
import io.fastload.mr.record.RecordLayout;
import io.fastload.mr.record.Tally;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.sst.Json;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.read.MergedCursor;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/**
 * Merges one key range of several sorted runs, and passes it on in blocks, followed by its {@link FoldCounts}.
 */
public final class FoldMapper extends Mapper<IntWritable, NullWritable, IntWritable, BytesWritable> {
    private static final int BLOCK_BYTES = 64 << 10;
    private static final StoredValue DELETED = new StoredValue(new byte[] {StoredValue.DELETED});

    private final ByteBuilder block = new ByteBuilder();
    private long written;
    private long forgotten;
    private long expiring;
    private final Set<Integer> schemas = new HashSet<>();

    @Override
    protected void map(IntWritable range, NullWritable nothing, Context context)
            throws IOException, InterruptedException {
        TaskFailure.noting(context, () -> {
            FoldPlan plan = FoldPlan.of(context.getConfiguration());

            try (MergedCursor entries = new MergedCursor(
                    plan.folding().runs(),
                    new HadoopContext(context).filesOf(plan.repository(), plan.table()),
                    plan.spans().get(range.get()).range())) {
                fold(entries, plan.folding(), range, context);
            }
            context.write(
                    new IntWritable(FoldCounts.KEY),
                    new BytesWritable(Json.write(new FoldCounts(written, forgotten, expiring, schemas))));
            context.write(new IntWritable(Tally.KEY), Tally.ofOneSlice().write());
        });
    }

    private void fold(MergedCursor entries, Folding folding, IntWritable range, Context context)
            throws IOException, InterruptedException {
        int oldest = folding.oldestHour();
        // What the pages start with that belong to the latest key which was kept. Any others are of values that are
        // gone.
        byte[] pages = {};
        for (long seen = 1; entries.next(); seen++) {
            boolean visible = entries.value().isVisible();
            if (entries.value().isPage()) {
                if (pages.length > 0 && Arrays.mismatch(entries.key(), pages) == pages.length) {
                    append(entries.key(), entries.value().bytes());
                }
            } else if (!visible && entries.hour() <= folding.forgetThrough()) {
                forgotten += entries.hour() > folding.floorHour() ? 1 : 0;
            } else if (entries.hour() > folding.keepAfter()) {
                // An expired key must go on hiding the values before it.
                append(
                        entries.key(),
                        (visible ? entries.value() : DELETED)
                                .dated(entries.hour(), oldest)
                                .unprinted());
                if (visible) {
                    expiring += entries.value().expiresAt() == StoredValue.NEVER ? 0 : 1;
                    entries.value().schema().ifPresent(schema -> schemas.add(schema.id()));
                }
                byte[] generation = entries.value().generation();
                pages = visible && generation.length > 0 ? Bytes.concat(entries.key(), generation) : new byte[0];
            }
            if (block.length() >= BLOCK_BYTES || seen % BLOCK_BYTES == 0) {
                flush(range, context);
            }
        }
        flush(range, context);
    }

    private void append(byte[] key, byte[] value) {
        RecordLayout.append(key, value, block);
        written++;
    }

    private void flush(IntWritable range, Context context) throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        context.write(range, new BytesWritable(block.array(), block.length()));
        context.getCounter(Meter.INPUT_BYTES).increment(block.length());
        context.progress();
        block.setLength(0);
    }
}
