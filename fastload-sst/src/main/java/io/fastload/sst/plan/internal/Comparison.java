package io.fastload.sst.plan.internal;

import io.fastload.sst.manifest.SortedRun;
import java.util.List;

/**
 * What a load's tasks compare its entries with. Clients read {@code shared} with {@code above} on top of it.
 *
 * @param shared the runs that the load may keep, storing only its difference from them. None if it must be written whole
 * @param kept the runs whose entries win over the load's, where they are for an hour after {@code keptAfter}
 */
public record Comparison(
        Kind kind, List<SortedRun> shared, List<SortedRun> above, List<SortedRun> kept, int keptAfter) {
    public enum Kind {
        /** Keys that the load lacks are removed. */
        FULL_LOAD,
        /** Keys that the load lacks stay, and all that it has is written. */
        MERGE
    }
}
