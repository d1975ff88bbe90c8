package io.fastload.mr.internal.task;

import com.google.common.collect.Sets;
import java.util.Set;

/**
 * What the tasks of a fold did.
 *
 * @param written the entries that they passed on
 * @param forgotten the deletes and expired keys that they dropped, and that a late load could still contradict
 * @param expiring the entries that have an expiry
 * @param schemas the ids of those that the entries name
 */
public record FoldCounts(long written, long forgotten, long expiring, Set<Integer> schemas) {
    /** The key under which they reach a task's writer, before its tally. */
    public static final int KEY = -2;

    public static final FoldCounts NONE = new FoldCounts(0, 0, 0, Set.of());

    public FoldCounts plus(FoldCounts other) {
        return new FoldCounts(
                written + other.written,
                forgotten + other.forgotten,
                expiring + other.expiring,
                Set.copyOf(Sets.union(schemas, other.schemas)));
    }
}
