package io.fastload.mr.hadoop;

import static com.google.common.base.Preconditions.checkState;

import io.fastload.mr.hadoop.internal.SstFileOutputFormat;
import io.fastload.mr.internal.compare.KeySpan;
import io.fastload.mr.internal.compare.Reference;
import io.fastload.mr.map.BlockMapper;
import io.fastload.mr.map.SliceInputFormat;
import io.fastload.mr.plan.Output;
import io.fastload.mr.plan.Plan;
import io.fastload.mr.plan.Sample;
import io.fastload.mr.plan.Splits;
import io.fastload.mr.plan.WorkFolder;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.reduce.RangeReducer;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Slice;
import io.fastload.sst.layout.StoredValue;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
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
import org.jspecify.annotations.Nullable;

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
        Sizing sizing = new Sizing(configuration, room, input.bytes(), sample.mappedBytes());
        List<byte[]> cuts = sample.cuts(sizing.ranges(), destination.boundaries());
        List<List<Slice>> splits = Splits.of(input.files(), sizing.splitBytes(), room.mappers());

        List<Integer> firstRanges = IntStream.range(1, sizing.reducers())
                .map(reducer -> Math.max(reducer, (cuts.size() + 1) * reducer / sizing.reducers()))
                .boxed()
                .toList();
        Reference reference = destination.reference();
        WorkFolder work = wire(
                job,
                reference == null
                        ? destination
                        : destination.comparedWith(reference.sharedOut(spans(firstRanges, cuts))),
                recipe,
                recipe.pass().filePrefix(),
                destination.expiresAt() == null
                        ? StoredValue.NEVER
                        : destination.expiresAt().toEpochMilli(),
                sizing.fileBytes(recipe.layout()));
        new Plan(recipe, cuts, sizing.blockBytes(cuts.size() + 1), sizing.sortBytes()).save(work);
        SliceInputFormat.save(splits, work);
        partition(job, firstRanges, work.path("partitions"));
        HadoopSettings.choose(configuration, MRJobConfig.MAP_CLASS_ATTR, BlockMapper.class.getName());
        HadoopSettings.choose(configuration, MRJobConfig.REDUCE_CLASS_ATTR, RangeReducer.class.getName());
        job.setInputFormatClass(SliceInputFormat.class);
        return new JobSetup(job, work, splits.stream().mapToLong(List::size).sum());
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
                job, wire(job, destination, null, filePrefix, StoredValue.NEVER, Sizing.fileBytes(settings)), tasks);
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
        checkState(
                report.tally().slices() == slices,
                "the mappers read %s of %s slices",
                report.tally().slices(),
                slices);
        return report;
    }

    private static WorkFolder wire(
            Job job,
            Destination destination,
            @Nullable Recipe recipe,
            String filePrefix,
            long expiresAt,
            long fileBytes)
            throws IOException {
        Configuration configuration = job.getConfiguration();
        FileOutputFormat.setOutputPath(job, new Path(destination.folder()));
        WorkFolder work = new WorkFolder(configuration);
        new Output(
                        destination.version(),
                        filePrefix,
                        destination.boundaries(),
                        fileBytes,
                        destination.compression(),
                        expiresAt,
                        recipe,
                        destination.reference())
                .save(work);
        if (!HadoopSettings.isLocal(configuration)) {
            Diagnostics.enable(configuration, work);
        }
        HadoopSettings.choose(
                configuration, MRJobConfig.JOB_NAME, "fastload " + destination.table() + " " + destination.version());
        HadoopSettings.choose(configuration, "io.file.buffer.size", 64 << 10);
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

    /** The keys of each reducer that has any. */
    private static List<KeySpan> spans(List<Integer> firstRanges, List<byte[]> cuts) {
        return KeySpan.between(firstRanges.stream()
                .filter(range -> range <= cuts.size())
                .map(range -> HexFormat.of().formatHex(cuts.get(range - 1)))
                .toList());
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
