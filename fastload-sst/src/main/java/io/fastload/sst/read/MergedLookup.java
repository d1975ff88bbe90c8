package io.fastload.sst.read;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.SortedRun;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks keys up in several sorted runs as one, at a cost that follows the number of keys. It is quickest when they come in order. */
public final class MergedLookup implements AutoCloseable {
    private final List<RunLookup> newestFirst;
    private int hour;

    public MergedLookup(List<SortedRun> runs, TableFiles source) {
        newestFirst = Lists.reverse(runs).stream()
                .map(run -> new RunLookup(run, source))
                .toList();
    }

    /** The entry for a stored key, which may be a delete or have expired. Its pages can be read while this is open. */
    public @Nullable StoredValue get(byte[] key) {
        for (RunLookup run : newestFirst) {
            StoredValue value = run.get(key);
            if (value != null) {
                hour = value.hour(run.oldestHour());
                return value.with(name -> get(Bytes.concat(key, name)));
            }
        }
        return null;
    }

    /** The {@link io.fastload.sst.manifest.DataHour} of the latest entry that was found. */
    public int hour() {
        return hour;
    }

    @Override
    public void close() {
        newestFirst.forEach(RunLookup::close);
    }
}
