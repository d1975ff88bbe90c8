package io.fastload.mr.internal.compare;

import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.internal.store.Encoding;
import io.fastload.sst.plan.internal.Comparison;
import io.fastload.sst.read.TableFiles;
import java.io.IOException;

/** Takes a task's entries in key order, compares them with a {@link Reference}, and passes on those that must be written. */
public interface Comparer extends Encoding, AutoCloseable {
    /**
     * @param schemas those of the load's own rows
     * @param progress is run now and then
     */
    static Comparer of(
            Reference reference, int task, TableFiles files, RowSchemas schemas, Encoding out, Runnable progress) {
        Comparison comparison = reference.comparison();
        KeySpan span = reference.spans().get(task);
        return switch (comparison.kind()) {
            case MERGE -> new MergeComparer(comparison, files, schemas, out);
            case FULL_LOAD ->
                new FullLoadComparer(
                        comparison,
                        span,
                        files,
                        schemas,
                        comparison.shared().isEmpty()
                                ? DifferenceWriter.whole(out)
                                : DifferenceWriter.undecided(
                                        out, reference.spans().size()),
                        progress);
        };
    }

    /** Deals with the keys after the last entry, and passes on all that is held back. */
    Compared finish() throws IOException, InterruptedException;

    @Override
    void close();
}
