package io.fastload.sst.plan.internal;

import io.fastload.sst.file.Compression;
import io.fastload.sst.layout.Index;
import io.fastload.sst.manifest.Indexes;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of the live version's files a load may share, and what it compares itself with.
 *
 * @param table null if there is nothing to compare the table's keys with
 * @param indexes likewise, for the keys of its indexes
 * @param wholeBecause why a full load that follows another shares nothing
 */
public record DifferencePlan(
        @Nullable Comparison table,
        @Nullable Comparison indexes,
        @Nullable String wholeBecause) {
    public static final DifferencePlan NONE = new DifferencePlan(null, null, null);

    /** A version has eight runs at most. A table that takes merges leaves more of them to those. */
    private static final int MOST_DIFFERENCES = 6;

    private static final int MOST_DIFFERENCES_UNDER_MERGES = 4;

    /**
     * How a load writes.
     *
     * @param obstacle why it may share nothing, whatever the live version has
     */
    public record Files(
            Compression compression,
            List<Index> indexes,
            @Nullable String obstacle) {}

    public static DifferencePlan whole(String because) {
        return new DifferencePlan(null, null, because);
    }

    public static DifferencePlan ofMerge(LoadPlan plan) {
        return plan.baselineManifest()
                .map(parent -> new DifferencePlan(
                        new Comparison(Comparison.Kind.MERGE, List.of(), parent.runs(), List.of(), plan.hour()),
                        null,
                        null))
                .orElse(NONE);
    }

    public static DifferencePlan ofFullLoad(LoadPlan plan, Files files) {
        LoadRequest load = plan.request();
        List<SortedRun> kept = plan.kept();
        Manifest live = plan.baselineManifest().orElse(null);
        if (plan.baseline().isEmpty()) {
            return kept.isEmpty()
                    ? NONE
                    : new DifferencePlan(ofFullLoad(List.of(), 0, kept, plan.keepAfter()), null, null);
        }
        if (live == null || !live.keyPattern().equals(load.keys())) {
            return whole(
                    live == null ? "the live version's manifest is corrupt" : "the prefix or the suffix has changed");
        }
        String obstacle = obstacle(live, load, files);
        if (obstacle != null) {
            return new DifferencePlan(ofFullLoad(live.runs(), 0, kept, plan.keepAfter()), null, obstacle);
        }
        int most = live.hasMerges() ? MOST_DIFFERENCES_UNDER_MERGES : MOST_DIFFERENCES;
        Indexes indexes = live.indexes();
        return new DifferencePlan(
                ofFullLoad(live.runs(), sharedOf(live.baseRuns(), most), kept, plan.keepAfter()),
                indexes == null || !indexes.list().equals(files.indexes())
                        ? null
                        : ofFullLoad(
                                indexes.runs().subList(0, sharedOf(indexes.runs(), most)),
                                sharedOf(indexes.runs(), most),
                                List.of(),
                                0),
                null);
    }

    private static Comparison ofFullLoad(List<SortedRun> runs, int shared, List<SortedRun> kept, int keptAfter) {
        return new Comparison(
                Comparison.Kind.FULL_LOAD, runs.subList(0, shared), runs.subList(shared, runs.size()), kept, keptAfter);
    }

    private static @Nullable String obstacle(Manifest live, LoadRequest load, Files files) {
        SortedRun base = live.runs().get(0);
        Compression before = live.written().baseCompression();
        if (load.has(LoadRequest.Option.REBUILD)) {
            return "--rebuild shares no file";
        }
        if (load.expires()) {
            return "ttl gives every key a new expiry";
        }
        if (files.obstacle() != null) {
            return files.obstacle();
        }
        if (base.expiresAt() != null) {
            return "the live version's keys expire";
        }
        // Entries that have hours or expiries of their own could not pass for this load's.
        if (!base.permanent() || base.oldestHour() != base.newestHour() || base.newestHour() > live.floorHour()) {
            return "the live version's base has merges in it";
        }
        return before != null && before != files.compression() ? "the compression has changed" : null;
    }

    /**
     * How many of a full load's runs to keep. Where that would leave no room for one more, the new difference takes the place
     * of the newest, and of each older one that is not much larger than those together. So a changed key is written again few times.
     */
    private static int sharedOf(List<SortedRun> runs, int mostDifferences) {
        if (runs.size() <= mostDifferences) {
            return runs.size();
        }
        int shared = mostDifferences;
        long replaced = runs.stream().skip(shared).mapToLong(SortedRun::bytes).sum();
        while (shared > 1 && runs.get(shared - 1).bytes() <= replaced + replaced / 2) {
            replaced += runs.get(--shared).bytes();
        }
        return shared;
    }
}
