package io.fastload.mr.merge;

import io.fastload.mr.internal.mapreduce.HadoopContext;
import io.fastload.mr.internal.task.FoldCounts;
import io.fastload.mr.merge.internal.FoldPlan;
import io.fastload.mr.merge.internal.FoldTask;
import io.fastload.mr.plan.TaskFailure;
import io.fastload.mr.record.Tally;
import io.fastload.sst.Json;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** Runs a {@link FoldTask} as Hadoop's mapper. Its {@link FoldCounts} come after its blocks. */
public final class FoldMapper extends Mapper<IntWritable, NullWritable, IntWritable, BytesWritable> {
    @Override
    protected void map(IntWritable range, NullWritable nothing, Context context)
            throws IOException, InterruptedException {
        TaskFailure.noting(context, () -> {
            FoldCounts counts = new FoldTask(
                            new HadoopContext(context),
                            (block, length) -> context.write(range, new BytesWritable(block, length)))
                    .run(FoldPlan.of(context.getConfiguration()), range.get(), context.getConfiguration());
            context.write(new IntWritable(FoldCounts.KEY), new BytesWritable(Json.write(counts)));
            context.write(new IntWritable(Tally.KEY), Tally.ofOneSlice().write());
        });
    }
}
