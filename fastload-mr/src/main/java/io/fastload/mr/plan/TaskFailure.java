package io.fastload.mr.plan;

import io.fastload.mr.source.Detour;
import io.fastload.mr.source.DetourException;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Why a task attempt failed, in a form that reaches the client whole. Hadoop itself passes on only a stack trace, if that. */
public record TaskFailure(ErrorCode code, @Nullable Detour detour, String message) {
    private static final String PREFIX = "failure-";

    public TaskFailure(Fault fault, @Nullable Detour detour, String message) {
        this(ErrorCode.of(fault), detour, message);
    }

    public Fault fault() {
        return code.fault();
    }

    public interface Work {
        void run() throws IOException, InterruptedException;
    }

    /** Runs part of a task, and leaves a note if it fails. */
    public static void noting(TaskAttemptContext context, Work work) throws IOException, InterruptedException {
        try {
            work.run();
        } catch (IOException | RuntimeException | Error e) {
            try {
                new WorkFolder(context.getConfiguration())
                        .write(PREFIX + context.getJobID() + "-" + UUID.randomUUID(), describe(e));
            } catch (IOException | RuntimeException second) {
                e.addSuppressed(second);
            }
            throw e;
        }
    }

    /** Those of one job, oldest first. Tasks of a job that was given up may still be leaving theirs. */
    public static List<TaskFailure> of(JobContext job, WorkFolder folder) throws IOException {
        List<TaskFailure> failures = new ArrayList<>();
        for (String name : folder.list(PREFIX + job.getJobID() + "-")) {
            failures.add(folder.read(name, TaskFailure.class));
        }
        return failures;
    }

    /** Whether another attempt would end the same way. */
    public boolean isFinal() {
        return fault() == Fault.DATA || fault() == Fault.NOT_READY;
    }

    public RuntimeException toException() {
        return detour == null ? new FastLoadException(code, message) : new DetourException(detour, message);
    }

    public static TaskFailure describe(Throwable failure) {
        if (failure instanceof DetourException e) {
            return new TaskFailure(Fault.DATA, e.detour(), e.reason());
        }
        if (failure instanceof OutOfMemoryError) {
            return new TaskFailure(
                    ErrorCode.OUT_OF_MEMORY,
                    null,
                    "a task ran out of memory. Give Java more: on this machine as in FASTLOAD_OPTS=-Xmx8g, on Spark with spark.executor.memory, and on YARN with mapreduce.map.memory.mb or mapreduce.reduce.memory.mb");
        }
        FastLoadException known = FastLoadException.wrap(
                failure instanceof RuntimeException ? Fault.OTHER : Fault.UNAVAILABLE, "a task failed", failure);
        return new TaskFailure(known.code(), null, known.problem());
    }
}
