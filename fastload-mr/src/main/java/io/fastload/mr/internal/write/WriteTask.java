package io.fastload.mr.internal.write;

import static java.util.stream.Collectors.toMap;

import io.fastload.mr.internal.compare.Compared;
import io.fastload.mr.internal.compare.Comparer;
import io.fastload.mr.internal.compare.Reference;
import io.fastload.mr.internal.task.FoldCounts;
import io.fastload.mr.internal.task.TaskOutput;
import io.fastload.mr.plan.Output;
import io.fastload.mr.record.IndexKeys;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.record.RecordLayout;
import io.fastload.mr.record.Tally;
import io.fastload.mr.reduce.Report;
import io.fastload.rules.Limits;
import io.fastload.sst.file.SstWriter;
import io.fastload.sst.internal.row.RowSchema;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.internal.store.Encoding;
import io.fastload.sst.internal.store.Pass;
import io.fastload.sst.internal.stores.builtin.BuiltinStore;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.routing.Slots;
import java.io.Closeable;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes sorted blocks to SST files in their store's encoding, and counts what it writes. */
public final class WriteTask implements Closeable {
    private final TaskOutput output;
    private final SstFiles files;
    private final HandoverBlocks handover;
    private final Encoding encoding;
    private final @Nullable IndexKeys indexKeysOfRows;
    private final boolean writesIndexes;
    private final long[] slotKeys = new long[Slots.COUNT];
    private final long[] indexKeys = new long[1 + Limits.INDEXES];
    private final RowSum content;
    private final @Nullable Comparer comparer;
    private @Nullable String firstKey;

    public WriteTask(Output plan, TaskOutput output) throws IOException {
        this.output = output;
        Recipe recipe = plan.recipe();
        files = new SstFiles(plan, recipe == null ? new BuiltinStore() : recipe.layout(), output);
        handover = new HandoverBlocks(output);
        Encoding.Target target = new FilesAndHandover(files, handover);
        Encoding stored = recipe == null
                ? BuiltinStore.asTheyAre(target)
                : recipe.layout().encoding(recipe.keyPattern(), recipe.pass(), plan.expiresAt(), target);
        Optional<RowSchema> schema = Optional.ofNullable(recipe).flatMap(Recipe::rowSchema);
        content = new RowSum(schema.orElse(null));
        Reference reference = plan.reference();
        comparer = reference == null || output.taskNumber() >= reference.spans().size()
                ? null
                : Comparer.of(
                        reference,
                        output.taskNumber(),
                        output.filesOf(reference.repository(), reference.table()),
                        RowSchemas.of(schema.stream().toList()),
                        stored,
                        output::progress);
        encoding = comparer == null ? stored : comparer;
        indexKeysOfRows = recipe != null && recipe.handsOverIndexKeys() ? new IndexKeys(recipe) : null;
        writesIndexes = recipe != null && recipe.pass() instanceof Pass.IndexEntries;
    }

    public void write(byte[] bytes, int length) throws IOException, InterruptedException {
        for (int at = 0; at < length; at += RecordLayout.length(bytes, at)) {
            writeRecord(bytes, at);
        }
        files.endIfFull();
    }

    /** A method of its own, since the compiler goes by the number of calls. */
    private void writeRecord(byte[] bytes, int at) throws IOException, InterruptedException {
        int key = at + RecordLayout.HEADER;
        int keyLength = RecordLayout.keyLength(bytes, at);
        int valueLength = RecordLayout.valueLength(bytes, at);
        encoding.write(bytes, key, keyLength, valueLength);
        if (indexKeysOfRows != null) {
            indexKeysOfRows.entriesOf(bytes, at, handover::add);
        }
        int keys = StoredValue.isDeleted(bytes[key + keyLength]) || StoredValue.isPage(bytes[key + keyLength]) ? 0 : 1;
        slotKeys[RecordLayout.slot(bytes, at)] += keys;
        if (writesIndexes) {
            indexKeys[KeyLayout.keyspace(bytes, key)] += keys;
        }
        if (firstKey == null && keys > 0) {
            firstKey = HexFormat.of().formatHex(bytes, key, key + keyLength);
        }
        content.add(bytes, key, keyLength, valueLength);
    }

    /** Completes the files, and returns what they hold. */
    public Report finish(Tally tally, FoldCounts fold) throws IOException, InterruptedException {
        Compared compared = comparer == null ? Compared.NONE : comparer.finish();
        return new Report(
                files.finish(),
                counted(slotKeys),
                content.value(),
                tally,
                handover.finish(),
                counted(indexKeys),
                fold,
                compared,
                firstKey,
                output.handovers());
    }

    @Override
    public void close() throws IOException {
        try (comparer) {
            files.close();
        }
    }

    private static Map<Integer, Long> counted(long[] counts) {
        return IntStream.range(0, counts.length)
                .filter(i -> counts[i] > 0)
                .boxed()
                .collect(toMap(i -> i, i -> counts[i]));
    }

    private record FilesAndHandover(SstFiles files, HandoverBlocks handover) implements Encoding.Target {
        @Override
        public SstWriter fileFor(int slot) throws IOException, InterruptedException {
            return files.at(slot);
        }

        @Override
        public void handOver(byte[] key, byte[] value) throws IOException {
            handover.add(key, value);
        }
    }
}
