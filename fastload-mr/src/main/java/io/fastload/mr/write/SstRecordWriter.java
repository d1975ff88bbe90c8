package io.fastload.mr.write;

import io.fastload.mr.internal.mapreduce.HadoopContext;
import io.fastload.mr.internal.task.FoldCounts;
import io.fastload.mr.internal.write.WriteTask;
import io.fastload.mr.plan.Output;
import io.fastload.mr.plan.TaskFailure;
import io.fastload.mr.record.Tally;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.write.internal.AttemptOutput;
import io.fastload.mr.write.internal.InPlace;
import io.fastload.sst.Json;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Runs a {@link WriteTask} as Hadoop's record writer, and leaves its report beside its files. */
public final class SstRecordWriter extends RecordWriter<IntWritable, BytesWritable> {
    private final TaskAttemptContext context;
    private final Path folder;
    private final AttemptOutput output;
    private final WriteTask task;
    private FoldCounts fold = FoldCounts.NONE;
    private @Nullable Tally tally;

    public SstRecordWriter(Output plan, Path folder, TaskAttemptContext context) throws IOException {
        this.context = context;
        this.folder = folder;
        Configuration configuration = context.getConfiguration();
        int number = context.getTaskAttemptID().getTaskID().getId();
        Optional<InPlace> inPlace = InPlace.chosenIn(configuration);
        output = inPlace.isPresent()
                ? inPlace.get().attempt(number, new HadoopContext(context), configuration)
                : new AttemptOutput(folder, number, "", new HadoopContext(context), configuration);
        task = new WriteTask(plan, output);
    }

    @Override
    public void write(IntWritable range, BytesWritable block) throws IOException, InterruptedException {
        switch (range.get()) {
            case Tally.KEY -> tally = Tally.read(block);
            case FoldCounts.KEY -> fold = Json.read(block.copyBytes(), FoldCounts.class);
            default -> task.write(block.getBytes(), block.getLength());
        }
    }

    /** Hadoop also calls this after a failure. Then the tally has not come, and no report is written. */
    @Override
    public void close(TaskAttemptContext same) throws IOException, InterruptedException {
        try (output;
                task) {
            if (tally != null) {
                Tally complete = tally;
                TaskFailure.noting(context, () -> {
                    Report report = task.finish(complete, fold);
                    output.close();
                    report.save(folder, context);
                });
            }
        }
    }
}
