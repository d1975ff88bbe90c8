package io.fastload.tools.benchmark.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.tools.benchmark.data.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.InputSampler;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;
import org.rocksdb.EnvOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/**
 * The job that a team would write from Hadoop's documentation, tuned to use every core: Text pairs, InputSampler,
 * TotalOrderPartitioner, and an SST file for each reducer. It ends when the files are written, and verifies and ingests nothing.
 */
public final class TextbookJob {
    private static final int REDUCERS = 8;

    private TextbookJob() {}

    /** Takes "text", or "json" or "hash" for an ORC table, then the input's folder and the output's. */
    public static void main(String[] arguments) throws IOException, InterruptedException, ClassNotFoundException {
        int cores = Runtime.getRuntime().availableProcessors();
        Configuration configuration = new Configuration();
        configuration.setInt("mapreduce.client.completion.pollinterval", 50);
        configuration.setInt("io.file.buffer.size", 64 << 10);
        configuration.setInt(MRJobConfig.IO_SORT_MB, Math.min(512, 1024 / cores));
        configuration.setFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 1);
        configuration.setLong(FileInputFormat.SPLIT_MINSIZE, 256 << 20);
        boolean onYarn = arguments[2].startsWith("hdfs:");
        if (onYarn) {
            fitToYarn(configuration);
        } else {
            fitToProcess(configuration, arguments[2], cores);
        }

        Job job = Job.getInstance(configuration);
        job.getConfiguration().set(OrcPairs.SHAPE, arguments[0]);
        job.setInputFormatClass(arguments[0].equals("text") ? KeyValueTextInputFormat.class : OrcPairs.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(Text.class);
        job.setNumReduceTasks(Math.max(onYarn ? REDUCERS / 2 : REDUCERS, cores));
        job.setPartitionerClass(TotalOrderPartitioner.class);
        job.setOutputFormatClass(SstOutput.class);
        FileInputFormat.addInputPath(job, new Path(arguments[1]));
        FileOutputFormat.setOutputPath(job, new Path(arguments[2], "sst"));
        TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), new Path(arguments[2], "partitions"));
        InputSampler.writePartitionFile(job, new InputSampler.SplitSampler<Text, Text>(10_000));
        System.exit(job.waitForCompletion(false) ? 0 : 1);
    }

    private static void fitToProcess(Configuration configuration, String folder, int cores) {
        configuration.set("hadoop.tmp.dir", folder + "/tmp");
        configuration.set("mapreduce.jobtracker.staging.root.dir", folder + "/staging");
        configuration.setInt("mapreduce.local.map.tasks.maximum", cores);
        configuration.setInt("mapreduce.local.reduce.tasks.maximum", cores);
        configuration.setLong(
                MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, Runtime.getRuntime().maxMemory() / 2 / cores);
    }

    /** With containers of the size that FastLoad takes, on this Java. */
    private static void fitToYarn(Configuration configuration) {
        configuration.set(
                "tmpjars", "file:" + System.getProperty("textbook.jars").replace(",", ",file:"));
        configuration.setBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, true);
        configuration.set(MRJobConfig.MR_AM_COMMAND_OPTS, "-Xmx1g --add-opens=java.base/java.lang=ALL-UNNAMED");
        configuration.setInt(MRJobConfig.MAP_MEMORY_MB, 2048);
        configuration.setInt(MRJobConfig.REDUCE_MEMORY_MB, 2048);
        configuration.setFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0.7f);
        configuration.setFloat(MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART, 1);
        for (String setting : List.of(MRJobConfig.MR_AM_ENV, MRJobConfig.MAP_ENV, MRJobConfig.REDUCE_ENV)) {
            configuration.set(setting, "JAVA_HOME=" + System.getProperty("java.home"));
        }
    }

    /** Adds the prefix last, which keeps the order and spares the shuffle its bytes. */
    public static final class SstOutput extends FileOutputFormat<Text, Text> {
        @Override
        public RecordWriter<Text, Text> getRecordWriter(TaskAttemptContext context) throws IOException {

            Path file = getDefaultWorkFile(context, ".sst");
            file.getFileSystem(context.getConfiguration()).mkdirs(file.getParent());
            SstFileWriter writer = new SstFileWriter(new EnvOptions(), Rocks.options());
            // RocksDB writes only to a local disk, which for a container is its own folder.
            boolean remote = "hdfs".equals(file.toUri().getScheme());
            String local = remote ? file.getName() : file.toUri().getPath();
            attempt(() -> writer.open(local));
            byte[] prefix = Workload.PREFIX.getBytes(UTF_8);
            ByteBuffer key = ByteBuffer.allocateDirect(1 << 10);
            ByteBuffer value = ByteBuffer.allocateDirect(1 << 20);
            return new RecordWriter<>() {
                @Override
                public void write(Text id, Text text) throws IOException {
                    attempt(() -> writer.put(
                            key.clear()
                                    .put(prefix)
                                    .put(id.getBytes(), 0, id.getLength())
                                    .flip(),
                            value.clear()
                                    .put(text.getBytes(), 0, text.getLength())
                                    .flip()));
                }

                @Override
                public void close(TaskAttemptContext same) throws IOException {
                    try (writer) {
                        attempt(writer::finish);
                    }
                    if (remote) {
                        file.getFileSystem(same.getConfiguration()).moveFromLocalFile(new Path(local), file);
                    }
                }
            };
        }
    }

    private interface RocksCall {
        void run() throws RocksDBException;
    }

    private static void attempt(RocksCall call) throws IOException {
        try {
            call.run();
        } catch (RocksDBException e) {
            throw new IOException(e);
        }
    }
}
