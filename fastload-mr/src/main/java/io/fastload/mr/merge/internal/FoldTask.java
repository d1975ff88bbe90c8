package io.fastload.mr.merge.internal;

import com.google.common.primitives.Bytes;
import io.fastload.mr.internal.task.BlockSink;
import io.fastload.mr.internal.task.FoldCounts;
import io.fastload.mr.internal.task.TaskContext;
import io.fastload.mr.merge.Folding;
import io.fastload.mr.plan.Meter;
import io.fastload.mr.record.RecordLayout;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.read.MergedCursor;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Merges one key range of several sorted runs, and passes it on in blocks. */
public final class FoldTask {
    private static final int BLOCK_BYTES = 64 << 10;
    private static final StoredValue DELETED = new StoredValue(new byte[] {StoredValue.DELETED});

    private final ByteBuilder block = new ByteBuilder();
    private long written;
    private long forgotten;
    private long expiring;
    private final Set<Integer> schemas = new HashSet<>();

    private final TaskContext context;
    private final BlockSink sink;

    public FoldTask(TaskContext context, BlockSink sink) {
        this.context = context;
        this.sink = sink;
    }

    public FoldCounts run(FoldPlan plan, int task, Configuration fileSystems) throws IOException, InterruptedException {
        try (MergedCursor entries = new MergedCursor(
                plan.folding().runs(),
                context.filesOf(plan.repository(), plan.table(), fileSystems),
                plan.spans().get(task).range())) {
            fold(entries, plan.folding());
        }
        return new FoldCounts(written, forgotten, expiring, schemas);
    }

    private void fold(MergedCursor entries, Folding folding) throws IOException, InterruptedException {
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
                flush();
            }
        }
        flush();
    }

    private void append(byte[] key, byte[] value) {
        RecordLayout.append(key, value, block);
        written++;
    }

    private void flush() throws IOException, InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        sink.accept(block.array(), block.length());
        context.count(Meter.INPUT_BYTES, block.length());
        context.progress();
        block.setLength(0);
    }
}
