package io.fastload.mr.merge;

import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.JobSetup;
import io.fastload.mr.hadoop.JobWatch;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.merge.internal.Folds;
import io.fastload.mr.reduce.Report;
import io.fastload.sst.repository.Repository;
import org.apache.hadoop.conf.Configuration;

/** The MapReduce job that folds sorted runs into one. It has mappers only. */
public final class Fold implements Layers.Folder {
    private final Folds folds;

    public Fold(Repository repository, Destination destination, Configuration configuration, Progress progress) {
        folds = new Folds(repository, destination, progress, (plan, filePrefix, folding) -> {
            JobSetup setup = JobSetup.mapOnly(destination, filePrefix, plan.tasks(), configuration);
            setup.job().setInputFormatClass(FoldInputFormat.class);
            setup.job().setMapperClass(FoldMapper.class);
            plan.save(setup.work());
            new JobWatch(setup, Math.max(1, plan.bytes()), folding).run();
            return setup.collect();
        });
    }

    @Override
    public Report fold(Folding folding) {
        return folds.fold(folding);
    }
}
