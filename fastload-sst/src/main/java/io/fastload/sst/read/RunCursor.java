package io.fastload.sst.read;

import static java.util.Objects.requireNonNull;

import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.SortedRun;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Walks the part of a sorted run between two keys, with one file open at a time. */
final class RunCursor implements AutoCloseable {
    private final SortedRun run;
    private final TableFiles source;
    private final KeyRange range;
    private final Iterator<SstFile> files;
    private final RowSchemas schemas;
    private @Nullable FileCursor open;
    private byte @Nullable [] key;

    RunCursor(SortedRun run, TableFiles source, KeyRange range) {
        this.run = run;
        this.source = source;
        this.range = range;
        schemas = RowSchemas.of(run.schemas());
        files = run.files().stream().filter(range::overlaps).iterator();
    }

    void advance() {
        while (open == null || !open.next()) {
            close();
            if (!files.hasNext()) {
                key = null;
                return;
            }
            open = source.open(files.next(), range.start(), schemas);
        }
        byte[] next = open.key();
        key = range.endsAfter(next) ? next : null;
    }

    /** Null at the end. */
    byte @Nullable [] key() {
        return key;
    }

    StoredValue value() {
        return requireNonNull(open).value();
    }

    int oldestHour() {
        return run.oldestHour();
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
