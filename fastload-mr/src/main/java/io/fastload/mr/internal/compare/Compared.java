package io.fastload.mr.internal.compare;

import io.fastload.sst.manifest.KeyChanges;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What tasks found by comparing.
 *
 * @param partial the spans for which only the difference was written
 * @param objection null unless a task that could have written only the difference wrote everything, and then why
 * @param entries how many were written
 */
public record Compared(
        KeyChanges changes,
        Sizes sizes,
        List<KeySpan> partial,
        @Nullable String objection,
        long entries) {
    public static final Compared NONE = new Compared(KeyChanges.NONE, new Sizes(0, 0, 0), List.of(), null, 0);

    public Compared plus(Compared other) {
        return new Compared(
                changes.plus(other.changes),
                sizes.plus(other.sizes),
                Stream.concat(partial.stream(), other.partial.stream()).toList(),
                objection == null ? other.objection : objection,
                entries + other.entries);
    }
}
