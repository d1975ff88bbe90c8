package io.fastload.mr.internal.engine;

import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.sst.internal.sink.Delivery;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.nio.file.Path;

/** What runs a load's tasks. */
public interface Engine {
    /** Runs the map, reduce and write tasks of one pass, and returns what they left in the destination's folder. */
    Report run(Input input, Recipe recipe, Destination destination, Progress progress)
            throws IOException, InterruptedException;

    /** How many tasks should send to one sink at once. */
    int senders();

    /**
     * Runs a sending's tasks. The access reaches them as a secret, and never through a setting or a file of the repository.
     *
     * @param scratch a local folder, for tasks that run in this process
     */
    Delivery send(Sending sending, SinkAccess access, Path scratch, Progress progress)
            throws IOException, InterruptedException;

    /** Refuses a folder that its tasks could not write to. */
    void requireReach(String folder);

    /** Finds out whether tasks could run, and says where in a few words. */
    String describe(String repository);

    /** What folds a table's layers into files at a destination. */
    Layers.Folder folder(Repository repository, Destination destination, Progress progress);
}
