package io.fastload.internal.engines.spark.task;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.internal.engines.spark.driver.Tasks;
import io.fastload.internal.engines.spark.driver.Work;
import io.fastload.mr.hadoop.PlainLocalFileSystem;
import io.fastload.mr.internal.engine.Sending;
import io.fastload.mr.internal.map.MapTask;
import io.fastload.mr.internal.sort.ReduceTask;
import io.fastload.mr.internal.task.FoldCounts;
import io.fastload.mr.internal.task.LocalContext;
import io.fastload.mr.internal.write.WriteTask;
import io.fastload.mr.merge.internal.FoldTask;
import io.fastload.mr.plan.TaskFailure;
import io.fastload.mr.record.Tally;
import io.fastload.mr.source.Slice;
import io.fastload.mr.write.internal.AttemptOutput;
import io.fastload.sst.Json;
import io.fastload.sst.internal.RocksLibrary;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.storages.Storages;
import io.fastload.sst.repository.Repository;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Runs the tasks that every engine runs, with the client's settings and secrets. */
public final class SparkTasks implements Tasks {
    private @Nullable Configuration configuration;

    private interface Step<T> {
        T run(Assignment job, Configuration settings) throws IOException, InterruptedException;
    }

    /** The libraries' logs would have nowhere to go. A failure reaches Spark's log with its cause. */
    public SparkTasks() {
        org.apache.log4j.LogManager.getLoggerRepository().setThreshold(org.apache.log4j.Level.OFF);
    }

    @Override
    public void map(Work.Shared shared, byte[] input, Path scratch, Blocks blocks) {
        attempt(shared, (job, settings) -> {
            MapTask task = new MapTask(
                    ((Assignment.Pass) job).plan(),
                    new LocalContext(scratch),
                    (range, block, length) -> blocks.accept(range, Arrays.copyOf(block, length)));
            for (Slice slice : Json.read(input, Slice[].class)) {
                task.map(slice, settings);
            }
            blocks.accept(TALLY, Json.write(task.finish()));
            return true;
        });
    }

    @Override
    public byte[] reduce(Work.Shared shared, int task, Iterator<Map.Entry<Integer, byte[]>> blocks, Path scratch) {
        return attempt(shared, (job, settings) -> {
            Assignment.Pass pass = (Assignment.Pass) job;
            LocalContext context = new LocalContext(scratch);
            try (AttemptOutput output = pass.place().attempt(task, context, settings);
                    WriteTask writer = new WriteTask(pass.output(), output);
                    ReduceTask reducer =
                            new ReduceTask(pass.plan().recipe(), pass.plan().sortBytes(), context, writer::write)) {
                Tally mapped = reduceAll(Iterators.peekingIterator(blocks), reducer);
                return Json.write(writer.finish(mapped.plus(reducer.tally()), FoldCounts.NONE));
            }
        });
    }

    @Override
    public byte[] run(Work.Shared shared, int task, Path scratch) {
        LocalContext context = new LocalContext(scratch);
        return attempt(shared, (job, settings) -> {
            if (job instanceof Assignment.Fold fold) {
                try (AttemptOutput output = fold.place().attempt(task, context, settings);
                        WriteTask writer = new WriteTask(fold.output(), output)) {
                    return Json.write(writer.finish(
                            Tally.ofOneSlice(), new FoldTask(context, writer::write).run(fold.plan(), task, settings)));
                }
            }
            if (job instanceof Assignment.Send send) {
                SinkAccess access = Json.read(
                        UserGroupInformation.getCurrentUser()
                                .getCredentials()
                                .getSecretKey(new Text(Assignment.Send.SECRET)),
                        SinkAccess.class);
                Sending sending = send.sending();
                return Json.write(sending.run(
                        task,
                        access,
                        context.filesOf(
                                sending.repository(), sending.shipment().fence().table(), settings),
                        () -> {}));
            }
            Assignment.Probe probe = (Assignment.Probe) job;
            RocksLibrary.require();
            new Repository(Storages.open(probe.repository(), () -> settings)).requireMark(probe.mark());
            return Json.write(Runtime.version().feature());
        });
    }

    /** Returns the map tasks' tallies. */
    private static Tally reduceAll(PeekingIterator<Map.Entry<Integer, byte[]>> blocks, ReduceTask reducer)
            throws IOException, InterruptedException {
        Tally tally = Tally.NONE;
        while (blocks.hasNext()) {
            Map.Entry<Integer, byte[]> block = requireNonNull(blocks.next());
            if (block.getKey() == TALLY) {
                tally = tally.plus(Json.read(block.getValue(), Tally.class));
                continue;
            }
            reducer.add(block.getValue(), block.getValue().length);
            if (!blocks.hasNext() || !requireNonNull(blocks.peek()).getKey().equals(block.getKey())) {
                reducer.endRange();
            }
        }
        return tally;
    }

    @CanIgnoreReturnValue
    private <T> T attempt(Work.Shared shared, Step<T> step) {
        try {
            return step.run(Json.read(shared.job(), Assignment.class), settingsOf(shared));
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            throw new Failed(Base64.getEncoder().encodeToString(Json.write(TaskFailure.describe(e))), e);
        }
    }

    private synchronized Configuration settingsOf(Work.Shared shared) throws IOException {
        if (configuration == null) {
            Configuration settings = new Configuration();
            settings.addResource(new ByteArrayInputStream(shared.settings()), "the job");
            settings.set("fs.file.impl", PlainLocalFileSystem.class.getName());
            UserGroupInformation.setConfiguration(settings);
            UserGroupInformation user = UserGroupInformation.createRemoteUser(shared.user());
            Credentials secrets = new Credentials();
            secrets.readTokenStorageStream(new DataInputStream(new ByteArrayInputStream(shared.secrets())));
            user.addCredentials(secrets);
            UserGroupInformation.setLoginUser(user);
            configuration = settings;
        }
        return configuration;
    }
}
