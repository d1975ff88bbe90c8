package io.fastload.mr.internal.engines.mapreduce;

import io.fastload.mr.hadoop.ClusterProbe;
import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.HadoopSettings;
import io.fastload.mr.hadoop.JobSetup;
import io.fastload.mr.hadoop.JobWatch;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.internal.engine.Engine;
import io.fastload.mr.internal.engine.Sending;
import io.fastload.mr.merge.Fold;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.internal.sink.Delivery;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** Hadoop MapReduce, in this process or on YARN, as the configuration says. */
public record MapReduceEngine(Configuration configuration) implements Engine {
    private static final int SENDERS_ON_A_CLUSTER = 8;

    @Override
    public Report run(Input input, Recipe recipe, Destination destination, Progress progress)
            throws IOException, InterruptedException {
        progress.at(RunStage.SAMPLE, 0);
        JobSetup setup = JobSetup.of(input, recipe, destination, configuration);
        progress.at(RunStage.MAP, 0);
        new JobWatch(setup, input.bytes(), progress).run();
        return setup.collect();
    }

    @Override
    public int senders() {
        return HadoopSettings.isLocal(configuration)
                ? Runtime.getRuntime().availableProcessors()
                : SENDERS_ON_A_CLUSTER;
    }

    @Override
    public Delivery send(Sending sending, SinkAccess access, Path scratch, Progress progress)
            throws IOException, InterruptedException {
        return SendJob.run(sending, access, JobSetup.forSinks(sending.folder(), scratch, configuration), progress);
    }

    @Override
    public void requireReach(String folder) {
        ClusterProbe.requireReach(configuration, folder);
    }

    @Override
    public Layers.Folder folder(Repository repository, Destination destination, Progress progress) {
        return new Fold(repository, destination, configuration, progress);
    }

    @Override
    public String describe(String repository) {
        return ClusterProbe.describe(configuration, repository);
    }
}
