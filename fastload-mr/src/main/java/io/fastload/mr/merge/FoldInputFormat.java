package io.fastload.mr.merge;

import io.fastload.mr.merge.internal.FoldPlan;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Gives each task of a fold one record: the number of its key range. */
public final class FoldInputFormat extends InputFormat<IntWritable, NullWritable> {
    @Override
    public List<InputSplit> getSplits(JobContext job) throws IOException {
        return IntStream.range(0, FoldPlan.of(job.getConfiguration()).tasks())
                .<InputSplit>mapToObj(Split::new)
                .toList();
    }

    @Override
    public RecordReader<IntWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext context) {
        return new RecordReader<>() {
            private int taken;

            @Override
            public void initialize(InputSplit same, TaskAttemptContext sameContext) {}

            @Override
            public boolean nextKeyValue() {
                return taken++ == 0;
            }

            @Override
            public IntWritable getCurrentKey() {
                return new IntWritable(((Split) split).range);
            }

            @Override
            public NullWritable getCurrentValue() {
                return NullWritable.get();
            }

            @Override
            public float getProgress() {
                return 0;
            }

            @Override
            public void close() {}
        };
    }

    private static final class Split extends InputSplit implements Writable {
        private int range;

        @SuppressWarnings("UnusedMethod") // Hadoop calls it.
        Split() {}

        Split(int range) {
            this.range = range;
        }

        @Override
        public long getLength() {
            return 0;
        }

        @Override
        public String[] getLocations() {
            return new String[0];
        }

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeInt(range);
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            range = in.readInt();
        }
    }
}
