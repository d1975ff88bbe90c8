package io.fastload.mr.internal.mapreduce;

import io.fastload.mr.internal.task.TaskContext;
import io.fastload.mr.plan.Meter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** A MapReduce task attempt, as the tasks see it. */
public record HadoopContext(TaskAttemptContext attempt) implements TaskContext {
    @Override
    public Path scratch() throws IOException {
        return Files.createDirectories(Path.of(new LocalDirAllocator(MRConfig.LOCAL_DIR)
                .getLocalPathForWrite("fastload-" + attempt.getTaskAttemptID(), attempt.getConfiguration())
                .toUri()
                .getPath()));
    }

    @Override
    public void progress() {
        attempt.progress();
    }

    @Override
    public void count(Meter meter, long amount) {
        attempt.getCounter(meter).increment(amount);
    }
}
