package io.fastload.mr.internal.task;

import io.fastload.mr.plan.Meter;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.storages.Storages;
import io.fastload.sst.read.TableFiles;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** What a task gets from the engine that runs it. */
public interface TaskContext {
    /** A folder of its own on a local disk, which the engine clears after it. */
    Path scratch() throws IOException;

    /** Says that the task is alive. */
    void progress();

    /** Adds to a figure that shows how far the job is. */
    void count(Meter meter, long amount);

    /** The files of a table's versions. */
    default TableFiles filesOf(String repository, TableName table, Configuration fileSystems) throws IOException {
        return new TableFiles(new Repository(Storages.open(repository, () -> fileSystems)), table, scratch());
    }
}
