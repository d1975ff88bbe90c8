package io.fastload.sst.read;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.SortedRun;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks keys up in one sorted run, with one file open at a time. It is quickest when they come in order. */
final class RunLookup implements AutoCloseable {
    /** About what a seek costs. */
    private static final int MOST_STEPS = 8;

    private final List<SstFile> files;
    private final List<byte[]> lastKeys;
    private final TableFiles source;
    private final RowSchemas schemas;
    private final int oldestHour;
    private @Nullable FileCursor open;
    private int opened = -1;
    private byte[] asked = {};
    /** The least key that is not before the one that was asked for. */
    private byte[] found = {};

    RunLookup(SortedRun run, TableFiles source) {
        this.source = source;
        files = run.files();
        lastKeys = files.stream()
                .map(file -> HexFormat.of().parseHex(file.lastKey()))
                .toList();
        schemas = RowSchemas.of(run.schemas());
        oldestHour = run.oldestHour();
    }

    int oldestHour() {
        return oldestHour;
    }

    @Nullable
    StoredValue get(byte[] key) {
        int place = Collections.binarySearch(lastKeys, key, Arrays::compareUnsigned);
        int file = place < 0 ? -place - 1 : place;
        if (file == files.size()) {
            return null;
        }
        if (open == null || file != opened) {
            close();
            open = source.openForLookups(files.get(file), key, schemas);
            opened = file;
            step(open);
        }
        for (int steps = 0; steps < MOST_STEPS && Arrays.compareUnsigned(found, key) < 0; steps++) {
            step(open);
        }
        if (Arrays.compareUnsigned(found, key) < 0 || Arrays.compareUnsigned(key, asked) < 0) {
            open.seek(key);
            step(open);
        }
        asked = key;
        return Arrays.equals(found, key) ? open.value() : null;
    }

    private void step(FileCursor cursor) {
        if (!cursor.next()) {
            throw new FastLoadException(
                    ErrorCode.VERSION_DAMAGED, files.get(opened).name() + " is corrupt: it ends before its last key");
        }
        found = cursor.key();
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
