package io.fastload.mr.internal.sort;

import io.fastload.mr.internal.task.BlockSink;
import io.fastload.mr.record.IndexKeys;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.record.RecordLayout;
import io.fastload.mr.record.Tally;
import io.fastload.rules.Spelling;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.StoredValue;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps one record for each key. */
final class DuplicateReducer implements KeyReducer {
    private final boolean mustAgree;
    private final @Nullable IndexKeys indexKeys;
    private final RowSchemas schemas;
    private final BlockSink sink;
    private final Conflicts conflicts;
    private byte[] block = new byte[2 * BLOCK_BYTES];

    /** Where the best record so far for the current key is. It is the block's last. */
    private int best;

    private int length;
    private long duplicates;

    DuplicateReducer(Recipe recipe, BlockSink sink) {
        this.sink = sink;
        schemas = RowSchemas.of(recipe.rowSchema().stream().toList());
        mustAgree = recipe.rules().winner() == null;
        indexKeys = recipe.handsOverIndexKeys() ? new IndexKeys(recipe) : null;
        conflicts = new Conflicts(recipe);
    }

    @Override
    public void accept(byte[] bytes, int record) throws IOException, InterruptedException {
        if (length > 0 && RecordLayout.haveSameKey(bytes, record, block, best)) {
            challenge(bytes, record);
            return;
        }
        if (length >= BLOCK_BYTES) {
            flush();
        }
        best = length;
        keep(bytes, record);
    }

    @Override
    public void flush() throws IOException, InterruptedException {
        if (length > 0) {
            sink.accept(block, length);
            length = 0;
        }
    }

    @Override
    public Tally tally() {
        return conflicts.tally(duplicates, 0, 0);
    }

    private void challenge(byte[] bytes, int record) {
        duplicates++;
        int order = indexKeys == null
                ? RecordLayout.compareRanks(bytes, record, block, best)
                : RecordLayout.compareRanksBeforeIndexKeys(bytes, record, block, best);
        if (order == 0 && !RecordLayout.haveSameValue(bytes, record, block, best)) {
            StoredValue challenger = RecordLayout.value(bytes, record, schemas);
            StoredValue holder = RecordLayout.value(block, best, schemas);
            order = challenger.compareContent(holder);
            disagree(order, () -> Spelling.quote(challenger.toString()), () -> Spelling.quote(holder.toString()));
        }
        if (order == 0 && indexKeys != null) {
            // An index may be on a column that the value does not have.
            IndexKeys keys = indexKeys;
            order = IndexKeys.compare(bytes, record, block, best);
            disagree(order, () -> "in " + keys.show(bytes, record), () -> "in " + keys.show(block, best));
        }
        if (order > 0) {
            keep(bytes, record);
        }
    }

    private void disagree(int order, Supplier<String> challenger, Supplier<String> holder) {
        if (mustAgree && order != 0) {
            conflicts.note(
                    RecordLayout.key(block, best),
                    () -> "is " + (order < 0 ? challenger : holder).get() + " and "
                            + (order < 0 ? holder : challenger).get());
        }
    }

    private void keep(byte[] bytes, int record) {
        int size = RecordLayout.length(bytes, record);
        if (best + size > block.length) {
            block = Arrays.copyOf(block, BLOCK_BYTES + size);
        }
        System.arraycopy(bytes, record, block, best, size);
        length = best + size;
    }
}
