package io.fastload.mr.hadoop.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.store.StoreLayout;
import java.math.RoundingMode;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Fits the job to its input and to the memory that its tasks have. Nothing that a task holds grows with the input. */
public final class Sizing {
    public static final long MIB = 1 << 20;
    /** A range is read in key order, which is no order in memory, so it should fit a processor's cache. */
    private static final long RANGE_BYTES = 3 * MIB;

    private static final int MOST_RANGES = 4096;
    private static final long SMALLEST_TASK = 8 * MIB;
    private static final long FILE_BYTES = 64 * MIB;

    /**
     * What the place where a job runs offers its tasks. Sizes are of mapped records.
     *
     * @param mappers how many run at a time in one process
     * @param blockMemory for the blocks that a mapper is filling
     */
    public record Room(
            int mappers, long mapperBytes, long blockMemory, int reducers, long reducerBytes, long sortMemory) {}

    private final Configuration configuration;
    private final Room room;
    private final long inputBytes;
    private final long mappedBytes;
    private final int reducers;

    /** Also puts the number of reducers in the configuration. */
    Sizing(Configuration configuration, Room room, long inputBytes, long mappedBytes) {
        this.configuration = configuration;
        this.room = room;
        this.inputBytes = inputBytes;
        this.mappedBytes = Math.max(1, mappedBytes);
        long waves = LongMath.divide(this.mappedBytes, room.reducerBytes() * room.reducers(), RoundingMode.UP);
        Choices.choose(
                configuration,
                MRJobConfig.NUM_REDUCES,
                Longs.constrainToRange(
                        this.mappedBytes / SMALLEST_TASK, 1, Math.min(waves * room.reducers(), MOST_RANGES / 2)));
        reducers = (int) setting(configuration, MRJobConfig.NUM_REDUCES, 1, MOST_RANGES);
    }

    int reducers() {
        return reducers;
    }

    /** A multiple of the reducers, so that they get equal shares. */
    int ranges() {
        long rangeBytes = Math.min(RANGE_BYTES, sortBytes() / 3 + 1);
        return reducers
                * (int) Longs.constrainToRange(mappedBytes / reducers / rangeBytes + 1, 1, MOST_RANGES / reducers);
    }

    int blockBytes(int ranges) {
        return (int) Longs.constrainToRange(Math.min(room.blockMemory(), mappedBytes) / ranges, 8 << 10, 128 << 10);
    }

    int sortBytes() {
        return (int) setting(configuration, "fastload.sort.bytes", Math.min(room.sortMemory(), 1024 * MIB), 1024 * MIB);
    }

    long fileBytes(StoreLayout layout) {
        return fileBytes(configuration, layout.fileBytes(FILE_BYTES, mappedBytes));
    }

    public static long fileBytes(Configuration configuration) {
        return fileBytes(configuration, FILE_BYTES);
    }

    private static long fileBytes(Configuration configuration, long usual) {
        return setting(configuration, "fastload.file.bytes", usual, Long.MAX_VALUE);
    }

    /** Small enough that every core has a task. */
    long splitBytes() {
        double expansion = Math.max(0.25, (double) mappedBytes / Math.max(1, inputBytes));
        long mapped = Math.min(
                room.mapperBytes(), Math.max(SMALLEST_TASK, (long) (inputBytes * expansion / room.mappers() * 1.01)));
        return setting(
                configuration, "fastload.split.bytes", Math.max(MIB, (long) (mapped / expansion)), Long.MAX_VALUE);
    }

    private static long setting(Configuration configuration, String name, long otherwise, long most) {
        String text = configuration.getTrimmed(name);
        try {
            long value = text == null ? otherwise : configuration.getLongBytes(name, otherwise);
            checkArgument(0 < value && value <= most);
            return value;
        } catch (IllegalArgumentException e) {
            throw new FastLoadException(
                    Fault.USAGE, name + " must be a number from 1 to " + most + ", and is " + text, e);
        }
    }
}
