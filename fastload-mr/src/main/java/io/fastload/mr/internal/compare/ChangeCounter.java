package io.fastload.mr.internal.compare;

import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.KeyChanges;
import org.jspecify.annotations.Nullable;

/** Counts keys by what becomes of them. */
final class ChangeCounter {
    private long added;
    private long changed;
    private long removed;

    /** Either entry may be absent, a delete, a page or expired. Clients see none of those. */
    void count(@Nullable StoredValue before, @Nullable StoredValue after) {
        if (before == null || !before.isVisible()) {
            added += after != null && after.isVisible() ? 1 : 0;
        } else if (after == null || !after.isVisible()) {
            removed++;
        } else if (!before.hasSameContent(after)) {
            changed++;
        }
    }

    KeyChanges changes() {
        return new KeyChanges(added, changed, removed);
    }
}
