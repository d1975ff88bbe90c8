package io.fastload.mr.merge.internal;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Comparator.comparingLong;

import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.internal.compare.KeySpan;
import io.fastload.mr.merge.Folding;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.reduce.Report;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/** Folds sorted runs into one. They are sorted already, so there is no shuffle, and each task has a range of the keys. */
public final class Folds implements Layers.Folder {
    private static final long MOST_TASK_BYTES = 1L << 30;

    /** An engine's way to run the tasks. */
    public interface Runner {
        Report run(FoldPlan plan, String filePrefix, Progress progress) throws IOException, InterruptedException;
    }

    private final Repository repository;
    private final Destination destination;
    private final Progress progress;
    private final Runner runner;
    private int folds;

    public Folds(Repository repository, Destination destination, Progress progress, Runner runner) {
        this.repository = repository;
        this.destination = destination;
        this.progress = progress.as(RunStage.FOLD.word());
        this.runner = runner;
    }

    @Override
    public Report fold(Folding folding) {
        progress.at(RunStage.FOLD, 0);

        FoldPlan plan = new FoldPlan(
                repository.location(),
                destination.table(),
                folding,
                folding.only().isEmpty() ? KeySpan.between(cuts(folding.runs())) : folding.only());
        try {
            Report report = runner.run(plan, "fold" + ++folds, progress);
            long written = report.files().stream().mapToLong(SstFile::keys).sum();
            checkState(
                    written == report.fold().written(),
                    "the fold gave %s entries, but its files have %s",
                    report.fold().written(),
                    written);
            repository.delete(
                    destination.table(),
                    folding.runs().stream()
                            .flatMap(run -> run.files().stream())
                            .filter(file -> file.version().equals(destination.version()))
                            .toList());
            return report;
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot fold the layers", e);
        } catch (InterruptedException e) {
            throw FastLoadException.interrupted();
        }
    }

    /** Between the files of the largest run, so that each of those is read by one task, but never between a key and its pages. */
    private static List<String> cuts(List<SortedRun> runs) {
        SortedRun largest = Collections.max(runs, comparingLong(SortedRun::bytes));
        long share = Math.min(
                MOST_TASK_BYTES, largest.bytes() / (2L * Runtime.getRuntime().availableProcessors()));
        List<String> cuts = new ArrayList<>();
        long taken = 0;
        for (SstFile file : largest.files()) {
            if (taken > share) {
                cuts.add(HexFormat.of()
                        .formatHex(KeyLayout.withoutPage(HexFormat.of().parseHex(file.firstKey()))));
                taken = 0;
            }
            taken += file.bytes();
        }
        return cuts.stream().distinct().toList();
    }
}
