package io.fastload.internal.engines.spark.driver;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;

/** FastLoad's tasks, as Spark's side sees them. Inputs and results are JSON, and a failure is a {@link Failed}. */
public interface Tasks {
    /** The range under which a map task leaves its tally. */
    int TALLY = -1;

    interface Blocks {
        void accept(int range, byte[] block) throws InterruptedException;
    }

    /** Its message is one line, which reaches the driver whole. */
    final class Failed extends RuntimeException {
        public static final String MARK = "fastload-failure ";
        private static final long serialVersionUID = 1L;

        public Failed(String note, Throwable cause) {
            super(MARK + note, cause);
        }
    }

    void map(Work.Shared shared, byte[] input, Path scratch, Blocks blocks);

    /** @param blocks in the order of their ranges */
    byte[] reduce(Work.Shared shared, int task, Iterator<Map.Entry<Integer, byte[]>> blocks, Path scratch);

    /** Runs a task of a job that has no shuffle. */
    byte[] run(Work.Shared shared, int task, Path scratch);
}
