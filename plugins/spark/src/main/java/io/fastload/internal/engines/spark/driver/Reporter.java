package io.fastload.internal.engines.spark.driver;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/** Tells the client how the job is getting on, in lines of the driver's output that start with one of these words. */
public final class Reporter extends SparkListener {
    public static final String STARTED = "fastload-started ";
    public static final String RUNNING = "fastload-running ";

    /** Is followed by a stage's number and the share of its tasks that have ended. */
    public static final String DONE = "fastload-done ";

    public static final String FAILED = "fastload-failed ";

    private final Map<Integer, Integer> tasks = new HashMap<>();
    private final Map<Integer, BitSet> done = new HashMap<>();

    static void tell(String word, String text) {
        System.out.println("\n" + word + text);
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted stage) {
        tasks.putIfAbsent(stage.stageInfo().stageId(), stage.stageInfo().numTasks());
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart task) {
        tell(RUNNING, "");
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
        if (task.reason() instanceof TaskFailedReason failure) {
            if (!task.taskInfo().killed()) {
                tell(FAILED, failure.toErrorString().lines().findFirst().orElse(""));
            }
            return;
        }
        BitSet ended = done.computeIfAbsent(task.stageId(), stage -> new BitSet());
        ended.set(task.taskInfo().partitionId());
        tell(DONE, task.stageId() + " " + (double) ended.cardinality() / tasks.getOrDefault(task.stageId(), 1));
    }
}
