package io.fastload.mr.merge;

import io.fastload.mr.reduce.Report;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Works out a new version's sorted runs from those of the version before it. Runs stay in the order of the times that their data is for,
 * whatever the order of the loads, and there are never more than {@link #MOST_RUNS}.
 */
public final class Layers {
    public static final int MOST_RUNS = 8;

    /** How long a delete is remembered, so that a late load cannot bring its key back. */
    private static final int DELETES_KEPT_HOURS = 7 * 24;
    /** Layers that outweigh the base are folded into it, unless they are too small to matter. */
    private static final long SMALL_BYTES = 64 << 20;

    public interface Folder {
        Report fold(Folding folding);
    }

    private final Folder folder;
    private final List<SortedRun> runs = new ArrayList<>();
    private List<Long> slotKeys;
    private int floorHour;
    private int newestHour;

    private Layers(Folder folder, List<Long> slotKeys) {
        this.folder = folder;
        this.slotKeys = slotKeys;
    }

    /**
     * Puts a delta into a version's runs.
     *
     * @param slotKeys the delta's
     */
    public static Layers merging(SortedRun delta, List<Long> slotKeys, Optional<Manifest> parent, Folder folder) {
        Layers layers = new Layers(folder, parent.map(Manifest::slotKeys).orElse(slotKeys));
        layers.floorHour = parent.map(Manifest::floorHour).orElse(DataHour.UNDATED);
        layers.newestHour =
                Math.max(delta.newestHour(), parent.map(Manifest::newestHour).orElse(DataHour.UNDATED));
        layers.runs.addAll(parent.map(Manifest::runs).orElse(List.of(delta)));
        if (parent.isPresent() && !delta.files().isEmpty()) {
            layers.insert(delta, slotKeys);
        }
        layers.bound();
        return layers;
    }

    /** A load that stands by itself, for a store that has no layers. Data for an earlier time cannot go under it. */
    public static Layers only(SortedRun run, List<Long> slotKeys, Folder folder) {
        return replacing(run, slotKeys, Optional.empty(), run.newestHour(), folder);
    }

    /** Puts a full load under whatever a version has from after {@code keepAfter}, which must not be before the load's own hour. */
    public static Layers replacing(
            SortedRun base, List<Long> slotKeys, Optional<Manifest> parent, int keepAfter, Folder folder) {
        return replacing(List.of(base), slotKeys, parent, keepAfter, folder);
    }

    /** The same, for a full load that is a base and its differences. */
    public static Layers replacing(
            List<SortedRun> fullLoad, List<Long> slotKeys, Optional<Manifest> parent, int keepAfter, Folder folder) {
        SortedRun base = fullLoad.get(0);
        Layers layers = new Layers(folder, slotKeys);
        layers.floorHour = base.newestHour();
        layers.newestHour = parent.map(Manifest::newestHour)
                .filter(hour -> hour > keepAfter)
                .orElse(base.newestHour());
        layers.runs.addAll(fullLoad);
        for (SortedRun run : parent.map(Manifest::runs).orElse(List.of())) {
            if (run.newestHour() > keepAfter && !run.files().isEmpty()) {
                layers.runs.add(run);
                if (run.oldestHour() <= keepAfter) {
                    layers.fold(layers.runs.size() - 1, layers.runs.size(), keepAfter);
                }
            }
        }
        layers.bound();
        return layers;
    }

    public List<SortedRun> runs() {
        return runs;
    }

    /** Those of the base with its differences. */
    public List<Long> slotKeys() {
        return slotKeys;
    }

    public int floorHour() {
        return floorHour;
    }

    public int newestHour() {
        return newestHour;
    }

    private void insert(SortedRun delta, List<Long> deltaKeys) {
        int hour = delta.newestHour();
        int place =
                (int) runs.stream().takeWhile(run -> run.newestHour() <= hour).count();
        if (place < runs.size() && runs.get(place).oldestHour() <= hour) {
            // That run has data from both before and after the delta's, so they must be compared key by key.
            runs.add(place + 1, delta);
            fold(place, place + 2, Folding.NO_HOUR);
        } else {
            runs.add(place, delta);
            slotKeys = place == 0 ? deltaKeys : slotKeys;
        }
    }

    /** Folds the newest runs, and each older one that is not much larger than they are together. So an entry is rewritten few times. */
    private void bound() {
        int baseRuns = 1 + (int) runs.stream().filter(SortedRun::difference).count();
        long baseBytes =
                runs.stream().limit(baseRuns).mapToLong(SortedRun::bytes).sum();
        long layerBytes =
                runs.stream().skip(baseRuns).mapToLong(SortedRun::bytes).sum();
        if (runs.size() > baseRuns + 1 && layerBytes > Math.max(SMALL_BYTES, baseBytes)) {
            fold(0, runs.size(), Folding.NO_HOUR);
        } else if (runs.size() > MOST_RUNS) {
            // Differences stay apart from merges, so that the next full load can share them.
            int lowest = baseRuns > 1 ? baseRuns : 0;
            int first = Math.min(runs.size() - 2, MOST_RUNS - 1);
            long bytes = runs.stream().skip(first).mapToLong(SortedRun::bytes).sum();
            while (first > lowest && runs.get(first - 1).bytes() <= 2 * bytes) {
                bytes += runs.get(--first).bytes();
            }
            fold(first, runs.size(), Folding.NO_HOUR);
        }
    }

    private void fold(int from, int to, int keepAfter) {
        List<SortedRun> old = runs.subList(from, to);
        // Only the base has nothing under it for a delete to hide.
        int forgetThrough = from > 0
                ? Folding.NO_HOUR
                : Math.max(
                        floorHour,
                        Math.min(
                                newestHour - DELETES_KEPT_HOURS,
                                old.get(old.size() - 1).newestHour()));
        Folding folding = new Folding(List.copyOf(old), keepAfter, forgetThrough, floorHour);
        Report report = folder.fold(folding);
        old.clear();
        if (from == 0 || !report.files().isEmpty()) {
            runs.add(from, folding.result(report));
        }
        if (from == 0) {
            slotKeys = report.keysBySlot();
            floorHour = report.fold().forgotten() > 0 ? forgetThrough : floorHour;
        }
    }
}
