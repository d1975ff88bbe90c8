package io.fastload.mr.internal.compare;

import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.internal.store.Encoding;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.plan.internal.Comparison;
import io.fastload.sst.read.MergedLookup;
import io.fastload.sst.read.TableFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Looks each of a merge's keys up in the version that it builds on. */
final class MergeComparer implements Comparer {
    private final MergedLookup before;
    private final int hour;
    private final RowSchemas schemas;
    private final Encoding out;
    private final ChangeCounter counter = new ChangeCounter();
    private long entries;

    MergeComparer(Comparison comparison, TableFiles files, RowSchemas schemas, Encoding out) {
        before = new MergedLookup(comparison.above(), files);
        hour = comparison.keptAfter();
        this.schemas = schemas;
        this.out = out;
    }

    @Override
    public void write(byte[] bytes, int key, int keyLength, int valueLength) throws IOException, InterruptedException {
        int value = key + keyLength;
        if (!StoredValue.isPage(bytes[value])) {
            StoredValue old;
            try {
                old = before.get(Arrays.copyOfRange(bytes, key, value));
            } catch (FastLoadException e) {
                throw LiveFiles.unreadable(e);
            }
            if (old == null || before.hour() <= hour) {
                counter.count(old, new StoredValue(Arrays.copyOfRange(bytes, value, value + valueLength), schemas));
            }
        }
        out.write(bytes, key, keyLength, valueLength);
        entries++;
    }

    @Override
    public Compared finish() {
        return new Compared(counter.changes(), Compared.NONE.sizes(), List.of(), null, entries);
    }

    @Override
    public void close() {
        before.close();
    }
}
