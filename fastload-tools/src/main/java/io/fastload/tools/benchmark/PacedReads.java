package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;

/** Reads at a steady rate. One that had to wait for the one before it is timed from when it was due. */
final class PacedReads {
    private PacedReads() {}

    /** In milliseconds. Every value must be right. */
    static double p99(
            int perSecond,
            BooleanSupplier goOn,
            IntSupplier rows,
            IntFunction<String> read,
            BiPredicate<Integer, String> isRight) {
        LongStream.Builder nanos = LongStream.builder();
        for (long due = System.nanoTime(); goOn.getAsBoolean(); due += 1_000_000_000 / perSecond) {
            int row = rows.getAsInt();
            long start = due;
            if (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
                start = System.nanoTime();
            }
            String value = read.apply(row);
            nanos.add(System.nanoTime() - start);
            checkState(isRight.test(row, value), "row %s is wrong", row);
        }
        long[] sorted = nanos.build().sorted().toArray();
        return sorted[sorted.length * 99 / 100] / 1e6;
    }
}
