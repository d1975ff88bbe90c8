package io.fastload.mr.merge;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Comparator.comparingLong;

import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.JobSetup;
import io.fastload.mr.hadoop.JobWatch;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.internal.compare.KeySpan;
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
import org.apache.hadoop.conf.Configuration;

/** The job that folds sorted runs into one. They are sorted already, so it has mappers only, each with a range of the keys. */
public final class Fold implements Layers.Folder {
    private static final long MOST_TASK_BYTES = 1L << 30;

    private final Repository repository;
    private final Destination destination;
    private final Configuration configuration;
    private final Progress progress;
    private int folds;

    public Fold(Repository repository, Destination destination, Configuration configuration, Progress progress) {
        this.repository = repository;
        this.destination = destination;
        this.configuration = configuration;
        this.progress = progress.as(RunStage.FOLD.word());
    }

    @Override
    public Report fold(Folding folding) {
        progress.at(RunStage.FOLD, 0);
        long bytes = folding.runs().stream().mapToLong(SortedRun::bytes).sum();
        FoldPlan plan = new FoldPlan(
                repository.location(),
                destination.table(),
                folding,
                folding.only().isEmpty() ? KeySpan.between(cuts(folding.runs())) : folding.only());
        try {
            JobSetup setup = JobSetup.mapOnly(destination, "fold" + ++folds, plan.tasks(), configuration);
            setup.job().setInputFormatClass(FoldInputFormat.class);
            setup.job().setMapperClass(FoldMapper.class);
            plan.save(setup.work());
            new JobWatch(setup, Math.max(1, bytes), progress).run();
            Report report = setup.collect();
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
