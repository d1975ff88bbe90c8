package io.fastload.mr.internal.engines.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.mr.hadoop.JobSetup;
import io.fastload.mr.hadoop.JobWatch;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.internal.engine.Sending;
import io.fastload.mr.internal.mapreduce.HadoopContext;
import io.fastload.mr.plan.TaskFailure;
import io.fastload.mr.plan.WorkFolder;
import io.fastload.sst.Json;
import io.fastload.sst.internal.sink.Delivery;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.read.TableFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;

/** The job that sends a version to a sink. It has mappers only, each with a line of a file that gives its number. */
public final class SendJob extends Mapper<LongWritable, Text, NullWritable, NullWritable> {
    private static final String PLAN = "sending.json";
    private static final Text SECRET = new Text("fastload.sink");

    /** By the senders' tokens. The local runner starts a job's tasks before it hands over its secrets. */
    private static final Map<String, SinkAccess> IN_THIS_PROCESS = new ConcurrentHashMap<>();

    static Delivery run(Sending sending, SinkAccess access, JobSetup setup, Progress progress)
            throws IOException, InterruptedException {
        Job job = setup.job();
        WorkFolder work = setup.work();
        Path folder = new Path(sending.folder());
        FileSystem files = folder.getFileSystem(job.getConfiguration());
        try {
            IN_THIS_PROCESS.put(sending.shipment().fence().token(), access);
            work.write(PLAN, sending);
            try (OutputStream tasks = files.create(work.path("tasks"))) {
                tasks.write(IntStream.range(0, sending.spans().size())
                        .mapToObj(task -> task + "\n")
                        .collect(Collectors.joining())
                        .getBytes(UTF_8));
            }
            job.setJobName("fastload " + sending.shipment().fence().table() + " to "
                    + sending.shipment().settings().name());
            job.setInputFormatClass(NLineInputFormat.class);
            FileInputFormat.setInputPaths(job, work.path("tasks"));
            job.setMapperClass(SendJob.class);
            job.getCredentials().addSecretKey(SECRET, Json.write(access));
            new JobWatch(setup, 1, progress).run();
            Delivery all = Delivery.NONE;
            for (int task = 0; task < sending.spans().size(); task++) {
                all = all.plus(work.read(work.list(noteOf(task)).get(0), Delivery.class));
            }
            return all;
        } finally {
            IN_THIS_PROCESS.remove(sending.shipment().fence().token());
            files.delete(folder, true);
        }
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
        TaskFailure.noting(context, () -> {
            int task = Integer.parseInt(line.toString());
            WorkFolder work = new WorkFolder(context.getConfiguration());
            Sending sending = work.read(PLAN, Sending.class);
            SinkAccess access = IN_THIS_PROCESS.get(sending.shipment().fence().token());
            access = access != null
                    ? access
                    : Json.read(context.getCredentials().getSecretKey(SECRET), SinkAccess.class);
            TableFiles files = new HadoopContext(context)
                    .filesOf(sending.repository(), sending.shipment().fence().table(), context.getConfiguration());
            work.write(
                    noteOf(task) + context.getTaskAttemptID().getId(),
                    sending.run(task, access, files, context::progress));
        });
    }

    private static String noteOf(int task) {
        return "sent-" + task + "-";
    }
}
