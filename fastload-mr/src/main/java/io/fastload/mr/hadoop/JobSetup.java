package io.fastload.mr.hadoop;

import static com.google.common.base.Preconditions.checkState;

import io.fastload.mr.hadoop.internal.Choices;
import io.fastload.mr.hadoop.internal.PassPlan;
import io.fastload.mr.hadoop.internal.Sizing;
import io.fastload.mr.hadoop.internal.SstFileOutputFormat;
import io.fastload.mr.map.BlockMapper;
import io.fastload.mr.map.SliceInputFormat;
import io.fastload.mr.plan.Output;
import io.fastload.mr.plan.Sample;
import io.fastload.mr.plan.WorkFolder;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.reduce.RangeReducer;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.write.internal.InPlace;
import io.fastload.sst.internal.storages.Storages;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.lib.partition.TotalOrderPartitioner;

/** A job that is ready to submit, with its plan in the version's folder. */
public record JobSetup(Job job, WorkFolder work, long slices) {
    public static JobSetup of(Input input, Recipe recipe, Destination destination, Configuration settings)
            throws IOException {
        Sample sample = Sample.of(input, recipe, settings);
        Job job = Job.getInstance(settings);
        Configuration configuration = job.getConfiguration();
        Sizing.Room room = HadoopSettings.isLocal(configuration)
                ? LocalSetup.apply(configuration, destination.scratch(), sample.mappedBytes())
                : ClusterSetup.apply(
                        job,
                        Stream.concat(
                                Stream.of(destination.folder()),
                                input.files().stream().map(InputFile::path)),
                        sample.mappedBytes());
        PassPlan pass = PassPlan.of(input, recipe, destination, sample, room, configuration);
        WorkFolder work = wire(job, destination, pass.output());
        pass.plan().save(work);
        SliceInputFormat.save(pass.splits(), work);
        partition(job, pass.firstRanges(), work.path("partitions"));
        Choices.choose(configuration, MRJobConfig.MAP_CLASS_ATTR, BlockMapper.class.getName());
        Choices.choose(configuration, MRJobConfig.REDUCE_CLASS_ATTR, RangeReducer.class.getName());
        job.setInputFormatClass(SliceInputFormat.class);
        return new JobSetup(job, work, pass.slices());
    }

    /** A job whose mappers write the files, with values as they are. The caller gives it its input and its mapper. */
    public static JobSetup mapOnly(Destination destination, String filePrefix, int tasks, Configuration settings)
            throws IOException {
        Job job = Job.getInstance(settings);
        if (HadoopSettings.isLocal(settings)) {
            LocalSetup.apply(job.getConfiguration(), destination.scratch(), 0);
        } else {
            ClusterSetup.apply(job, Stream.of(destination.folder()), 0);
        }
        job.setNumReduceTasks(0);
        return new JobSetup(
                job, wire(job, destination, PassPlan.outputAsItIs(destination, filePrefix, settings)), tasks);
    }

    /** A job whose mappers write to a sink, and leave only notes in a folder. The caller gives it its input and its mapper. */
    public static JobSetup forSinks(String folder, java.nio.file.Path scratch, Configuration settings)
            throws IOException {
        Job job = Job.getInstance(settings);
        Configuration configuration = job.getConfiguration();
        FileOutputFormat.setOutputPath(job, new Path(folder));
        WorkFolder work = new WorkFolder(configuration);
        if (HadoopSettings.isLocal(settings)) {
            LocalSetup.apply(configuration, scratch, 0);
        } else {
            ClusterSetup.apply(job, Stream.of(folder), 0);
            JobJars.ofThisProcess().shipSinksWith(configuration);
            Diagnostics.enable(configuration, work);
        }
        job.setNumReduceTasks(0);
        job.setOutputFormatClass(NullOutputFormat.class);
        // A second attempt would double the rate, and could outlive the job.
        job.setMapSpeculativeExecution(false);
        configuration.setInt(MRJobConfig.MAP_FAILURES_MAX_PERCENT, 0);
        return new JobSetup(job, work, 0);
    }

    /** What the job wrote, once it has ended. Only its SST files, and any that it hands over, are left in the folder then. */
    public Report collect() throws IOException {
        Report report = Report.collect(
                FileOutputFormat.getOutputPath(job),
                job.getNumReduceTasks() > 0 ? job.getNumReduceTasks() : (int) slices,
                job.getConfiguration());
        work.delete();
        Optional<InPlace> inPlace = InPlace.chosenIn(job.getConfiguration());
        if (inPlace.isPresent()) {
            inPlace.get().keepOnly(report, job.getConfiguration());
        }
        checkState(
                report.tally().slices() == slices,
                "the mappers read %s of %s slices",
                report.tally().slices(),
                slices);
        return report;
    }

    private static WorkFolder wire(Job job, Destination destination, Output output) throws IOException {
        Configuration configuration = job.getConfiguration();
        FileOutputFormat.setOutputPath(job, new Path(destination.folder()));
        WorkFolder work = new WorkFolder(configuration);
        output.save(work);
        if (!Storages.renames(destination.folder())) {
            InPlace.at(destination.folder()).chooseIn(configuration);
        }
        if (!HadoopSettings.isLocal(configuration)) {
            Diagnostics.enable(configuration, work);
        }
        Choices.choose(
                configuration, MRJobConfig.JOB_NAME, "fastload " + destination.table() + " " + destination.version());
        Choices.choose(configuration, "io.file.buffer.size", 64 << 10);
        job.setOutputFormatClass(SstFileOutputFormat.class);
        job.setOutputKeyClass(IntWritable.class);
        job.setOutputValueClass(BytesWritable.class);
        // Whatever the cluster prefers: the second algorithm can leave files of two attempts, and a lost task loses
        // rows.
        configuration.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
        configuration.set(
                "mapreduce.outputcommitter.factory.class",
                "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory");
        configuration.setBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false);
        configuration.setInt(MRJobConfig.MAP_FAILURES_MAX_PERCENT, 0);
        configuration.setInt(MRJobConfig.REDUCE_FAILURES_MAXPERCENT, 0);
        return work;
    }

    /** Gives each reducer a run of ranges. With fewer ranges than reducers, the last reducers get none. */
    private static void partition(Job job, List<Integer> firstRanges, Path file) throws IOException {
        job.setPartitionerClass(TotalOrderPartitioner.class);
        TotalOrderPartitioner.setPartitionFile(job.getConfiguration(), file);
        try (SequenceFile.Writer points = SequenceFile.createWriter(
                job.getConfiguration(),
                SequenceFile.Writer.file(file),
                SequenceFile.Writer.keyClass(IntWritable.class),
                SequenceFile.Writer.valueClass(NullWritable.class),
                SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE))) {
            for (int first : firstRanges) {
                points.append(new IntWritable(first), NullWritable.get());
            }
        }
    }
}
