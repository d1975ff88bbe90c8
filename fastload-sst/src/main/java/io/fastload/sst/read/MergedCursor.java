package io.fastload.sst.read;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.manifest.SortedRun;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks several sorted runs as one, deletes and pages included. Of the entries for a key, that with the newest data wins, and then that of the later run. */
public final class MergedCursor implements AutoCloseable {
    private final List<RunCursor> runs;
    private boolean started;
    private byte[] key = {};
    private @Nullable StoredValue value;
    private int hour;
    private long bytesPassed;

    public MergedCursor(List<SortedRun> runs, TableFiles source, KeyRange range) {
        this.runs = runs.stream().map(run -> new RunCursor(run, source, range)).toList();
    }

    /** Moves to the next key, and returns false if there is none. */
    public boolean next() {
        byte[] least = null;
        for (RunCursor run : runs) {
            if (!started || Arrays.equals(run.key(), key)) {
                run.advance();
            }
            if (run.key() != null && (least == null || Arrays.compareUnsigned(run.key(), least) < 0)) {
                least = run.key();
            }
        }
        started = true;
        if (least == null) {
            key = new byte[0];
            return false;
        }
        key = least;
        hour = Integer.MIN_VALUE;
        for (RunCursor run : runs) {
            StoredValue candidate = Arrays.equals(run.key(), key) ? run.value() : null;
            bytesPassed += candidate == null ? 0 : key.length + candidate.unprinted().length;
            if (candidate != null && candidate.hour(run.oldestHour()) >= hour) {
                value = candidate;
                hour = candidate.hour(run.oldestHour());
            }
        }
        return true;
    }

    /** Moves to the next key that clients see. */
    public boolean nextVisible() {
        while (next()) {
            if (value().isVisible()) {
                return true;
            }
        }
        return false;
    }

    /** In its stored form. */
    public byte[] key() {
        return key;
    }

    public StoredValue value() {
        return requireNonNull(value);
    }

    /** The value, with its pages. They can be read once and in order, which moves the cursor on. */
    public StoredValue wholeValue() {
        byte[] own = key;
        return value().with(name -> {
            byte[] wanted = Bytes.concat(own, name);
            boolean more = true;
            while (more && Arrays.compareUnsigned(key, wanted) < 0) {
                more = next();
            }
            return Arrays.equals(key, wanted) ? value : null;
        });
    }

    /** The size of the entries so far, with those that others hide. */
    public long bytesPassed() {
        return bytesPassed;
    }

    /** The {@link DataHour} of the value. */
    public int hour() {
        return hour;
    }

    @Override
    public void close() {
        runs.forEach(RunCursor::close);
    }
}
