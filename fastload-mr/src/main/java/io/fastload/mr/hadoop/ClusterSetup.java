package io.fastload.mr.hadoop;

import static io.fastload.mr.hadoop.internal.Sizing.MIB;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.mr.hadoop.internal.Choices;
import io.fastload.mr.hadoop.internal.Libraries;
import io.fastload.mr.hadoop.internal.S3Access;
import io.fastload.mr.hadoop.internal.Sizing;
import io.fastload.mr.hadoop.internal.YarnProvider;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.UserGroupInformation;

/** What a job needs to run on YARN: FastLoad's jars, Java 17, tokens and memory. */
final class ClusterSetup {
    private static final int CONTAINER_MIB = 2048;
    /** The rest of a container is for RocksDB, the decompressors and the JVM itself. */
    private static final double HEAP_SHARE = 0.7;

    private ClusterSetup() {}

    /** @param paths every file and folder that tasks will use */
    @CanIgnoreReturnValue
    static Sizing.Room apply(Job job, Stream<String> paths, long mappedBytes) throws IOException {
        Configuration configuration = job.getConfiguration();
        YarnProvider.select(configuration);
        // The master looks for the job's files where the client put them, even if its own default is elsewhere.
        configuration.set(MRJobConfig.MR_AM_STAGING_DIR, configuration.get(MRJobConfig.MR_AM_STAGING_DIR));
        List<String> used = paths.toList();
        JobJars.ofThisProcess().shipWith(configuration, S3Access.isNeededBy(used) ? Set.of(Libraries.S3) : Set.of());
        passTokens(job, used.stream());
        Sizing.Room room = fitMemory(configuration, mappedBytes);
        ContainerJava.apply(configuration);
        return room;
    }

    private static void passTokens(Job job, Stream<String> paths) throws IOException {
        Configuration configuration = job.getConfiguration();
        String tokens = System.getenv(UserGroupInformation.HADOOP_TOKEN_FILE_LOCATION);
        if (tokens != null) {
            Choices.choose(configuration, MRJobConfig.MAPREDUCE_JOB_CREDENTIALS_BINARY, tokens);
            // They are the scheduler's, and its later actions need them.
            Choices.choose(configuration, MRJobConfig.JOB_CANCEL_DELEGATION_TOKEN, false);
        }
        TokenCache.obtainTokensForNamenodes(
                job.getCredentials(),
                paths.map(path -> new org.apache.hadoop.fs.Path(path).toUri().resolve("/"))
                        .distinct()
                        .map(org.apache.hadoop.fs.Path::new)
                        .toArray(org.apache.hadoop.fs.Path[]::new),
                configuration);
    }

    private static Sizing.Room fitMemory(Configuration configuration, long mappedBytes) {
        long mapHeap = fitHeap(configuration, MRJobConfig.MAP_MEMORY_MB, MRJobConfig.MAP_JAVA_OPTS);
        long reduceHeap = fitHeap(configuration, MRJobConfig.REDUCE_MEMORY_MB, MRJobConfig.REDUCE_JAVA_OPTS);
        long outputBuffer = Longs.constrainToRange(Math.min(mappedBytes * 2, mapHeap / 4), 16 * MIB, 512 * MIB);
        Choices.choose(configuration, MRJobConfig.IO_SORT_MB, outputBuffer / MIB);
        Choices.choose(configuration, MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.98);
        Choices.choose(configuration, MRJobConfig.IO_SORT_FACTOR, 64);
        // A reducer's input stays in memory if it fits, and is not written out a second time.
        Choices.choose(configuration, MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, 0.3);
        Choices.choose(configuration, MRJobConfig.SHUFFLE_MERGE_PERCENT, 0.9);
        Choices.choose(configuration, MRJobConfig.SHUFFLE_MEMORY_LIMIT_PERCENT, 0.3);
        Choices.choose(configuration, MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 1.0);
        // So that a mapper's output fits its buffer and is written once, and a reducer's input stays in memory.
        return new Sizing.Room(1, outputBuffer * 4 / 5, outputBuffer / 8, 1, reduceHeap / 4, reduceHeap / 7);
    }

    private static long fitHeap(Configuration configuration, String containerSetting, String optionsSetting) {
        if (!Choices.isFromUser(configuration, containerSetting)) {
            configuration.setInt(containerSetting, Math.max(CONTAINER_MIB, configuration.getInt(containerSetting, 0)));
        }
        String options = configuration.get(optionsSetting, configuration.get(JobConf.MAPRED_TASK_JAVA_OPTS, ""));
        int given = Choices.isFromUser(configuration, optionsSetting) ? JobConf.parseMaximumHeapSizeMB(options) : -1;
        int heap = given > 0 ? given : (int) (configuration.getInt(containerSetting, CONTAINER_MIB) * HEAP_SHARE);
        configuration.set(optionsSetting, options + " -Xmx" + heap + "m");
        return heap * MIB;
    }
}
