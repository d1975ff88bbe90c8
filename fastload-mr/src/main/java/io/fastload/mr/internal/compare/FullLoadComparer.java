package io.fastload.mr.internal.compare;

import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.plan.internal.Comparison;
import io.fastload.sst.read.MergedCursor;
import io.fastload.sst.read.TableFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks the live version beside a full load's entries, through one task's span of the keys. */
final class FullLoadComparer implements Comparer {
    private static final int KEYS_PER_REPORT = 4096;

    private final Walk shared;
    private final Walk above;
    private final Walk kept;
    private final int keptAfter;
    private final KeySpan span;
    private final RowSchemas schemas;
    private final DifferenceWriter out;
    private final Runnable progress;
    private final ChangeCounter counter = new ChangeCounter();
    private long passed;

    FullLoadComparer(
            Comparison comparison,
            KeySpan span,
            TableFiles files,
            RowSchemas schemas,
            DifferenceWriter out,
            Runnable progress) {
        shared = new Walk(new MergedCursor(comparison.shared(), files, span.range()));
        above = new Walk(new MergedCursor(comparison.above(), files, span.range()));
        kept = new Walk(new MergedCursor(comparison.kept(), files, span.range()));
        keptAfter = comparison.keptAfter();
        this.span = span;
        this.schemas = schemas;
        this.out = out;
        this.progress = progress;
    }

    @Override
    public void write(byte[] bytes, int start, int keyLength, int valueLength)
            throws IOException, InterruptedException {
        byte[] key = Arrays.copyOfRange(bytes, start, start + keyLength);
        passKeysBefore(key);
        StoredValue loaded =
                new StoredValue(Arrays.copyOfRange(bytes, start + keyLength, start + keyLength + valueLength), schemas);
        StoredValue under = compare(key, loaded);
        out.add(bytes, start, keyLength, valueLength, under == null || !under.hasSameContent(loaded));
        out.sharedSoFar(shared.cursor.bytesPassed());
    }

    @Override
    public Compared finish() throws IOException, InterruptedException {
        passKeysBefore(null);
        out.sharedSoFar(shared.cursor.bytesPassed());
        return out.finish(counter.changes(), span);
    }

    @Override
    public void close() {
        Stream.of(shared, above, kept).forEach(walk -> walk.cursor.close());
    }

    /** The load lacks these. The pages of a collection that is gone need no deletes, since nothing leads to them. */
    private void passKeysBefore(byte @Nullable [] end) throws IOException, InterruptedException {
        for (byte[] key = nextKey();
                key != null && (end == null || Arrays.compareUnsigned(key, end) < 0);
                key = nextKey()) {
            StoredValue under = compare(key, null);
            if (under != null && !under.isDeleted() && !under.isPage()) {
                out.remove(key);
                out.sharedSoFar(shared.cursor.bytesPassed());
            }
            if (++passed % KEYS_PER_REPORT == 0) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                progress.run();
            }
        }
    }

    /** Counts what becomes of a key, and returns the shared runs' entry for it. */
    private @Nullable StoredValue compare(byte[] key, @Nullable StoredValue loaded) {
        StoredValue under = shared.take(key);
        StoredValue over = above.take(key);
        StoredValue newer = kept.take(key);
        counter.count(over == null ? under : over, newer != null && kept.cursor.hour() > keptAfter ? newer : loaded);
        return under;
    }

    private byte @Nullable [] nextKey() {
        return least(shared.key(), least(above.key(), kept.key()));
    }

    private static byte @Nullable [] least(byte @Nullable [] one, byte @Nullable [] other) {
        return one == null || (other != null && Arrays.compareUnsigned(other, one) < 0) ? other : one;
    }

    /** A cursor that stays on an entry until that is taken. */
    private static final class Walk {
        private final MergedCursor cursor;
        private boolean taken = true;
        private boolean more = true;

        Walk(MergedCursor cursor) {
            this.cursor = cursor;
        }

        /** Null at the end. */
        byte @Nullable [] key() {
            if (taken) {
                taken = false;
                try {
                    more = cursor.next();
                } catch (FastLoadException e) {
                    throw LiveFiles.unreadable(e);
                }
            }
            return more ? cursor.key() : null;
        }

        @Nullable
        StoredValue take(byte[] key) {
            taken = Arrays.equals(key(), key);
            return taken ? cursor.value() : null;
        }
    }
}
