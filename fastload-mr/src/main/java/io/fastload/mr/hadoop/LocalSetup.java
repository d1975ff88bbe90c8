package io.fastload.mr.hadoop;

import static io.fastload.mr.hadoop.internal.Sizing.MIB;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.mr.hadoop.internal.Choices;
import io.fastload.mr.hadoop.internal.Sizing;
import io.fastload.mr.shuffle.BlockCollector;
import io.fastload.mr.shuffle.BlockFetcher;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** What a job needs to run in this process, on every core. */
final class LocalSetup {
    private LocalSetup() {}

    @CanIgnoreReturnValue
    static Sizing.Room apply(Configuration configuration, Path scratch, long mappedBytes) {
        Runtime runtime = Runtime.getRuntime();
        int mappers = (int) Longs.constrainToRange(runtime.maxMemory() / (256 * MIB), 1, runtime.availableProcessors());
        // A reducer spends part of its time waiting for the disk.
        int reducers = mappers + (mappers + 1) / 2;
        Choices.choose(configuration, "mapreduce.local.map.tasks.maximum", mappers);
        Choices.choose(configuration, "mapreduce.local.reduce.tasks.maximum", reducers);
        Choices.choose(configuration, MRConfig.LOCAL_DIR, scratch.resolve("tasks"));
        Choices.choose(configuration, "mapreduce.jobtracker.staging.root.dir", scratch.resolve("staging"));
        Choices.choose(configuration, "mapreduce.jobtracker.system.dir", scratch.resolve("system"));
        Choices.choose(configuration, MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 200);
        configuration.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, BlockCollector.class.getName());
        configuration.set(MRConfig.SHUFFLE_CONSUMER_PLUGIN, BlockFetcher.class.getName());
        return new Sizing.Room(
                mappers,
                4096 * MIB,
                Math.min(runtime.maxMemory() / mappers / 8, Math.max(16 * MIB, mappedBytes / 256)),
                reducers,
                1024 * MIB,
                runtime.maxMemory() / reducers / 7);
    }
}
