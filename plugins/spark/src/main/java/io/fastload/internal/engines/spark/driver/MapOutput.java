package io.fastload.internal.engines.spark.driver;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** The blocks of one map task. Spark pulls them and the task pushes, so the task has a thread of its own. */
final class MapOutput implements Iterator<Tuple2<Integer, byte[]>> {
    private static final int BLOCKS_AHEAD = 16;

    private final BlockingQueue<Tuple2<Integer, byte[]>> blocks = new ArrayBlockingQueue<>(BLOCKS_AHEAD);
    private final FutureTask<Boolean> task;
    private boolean ended;

    MapOutput(Work.Shared shared, List<String> jars, byte[] input) {
        task = new FutureTask<>(() -> Isolation.run(jars, (tasks, scratch) -> {
            tasks.map(shared, input, scratch, (range, block) -> blocks.put(new Tuple2<>(range, block)));
            return true;
        }));
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) context -> task.cancel(true));
        Thread thread = new Thread(task, "fastload-map");
        thread.setDaemon(true);
        thread.start();
    }

    /** The tally comes last, so a task that ends without it has failed. */
    @Override
    public boolean hasNext() {
        return !ended;
    }

    @Override
    public Tuple2<Integer, byte[]> next() {
        try {
            while (!TaskContext.get().isInterrupted()) {
                Tuple2<Integer, byte[]> block = blocks.poll(100, TimeUnit.MILLISECONDS);
                if (block != null) {
                    ended = block._1() == Tasks.TALLY;
                    return block;
                }
                if (task.isDone()) {
                    task.get();
                }
            }
            throw new CancellationException("Spark has killed the task");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
