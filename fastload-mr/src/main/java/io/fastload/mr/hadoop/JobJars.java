package io.fastload.mr.hadoop;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ApplicationClassLoader;

/** The jars that a job takes to the cluster, and the class loaders that they go in. */
final class JobJars {
    /** Hadoop itself must be the cluster's. Its connectors, such as hadoop-aws, are not among these. */
    private static final Pattern HADOOP =
            Pattern.compile("hadoop-(annotations|auth|client|common|hdfs|mapreduce|yarn)-.*");

    /** Those of FastLoad's own libraries that no task calls. */
    private static final Pattern UNUSED = Pattern.compile(
            "(hadoop-shaded|jetty|websocket|jersey|hk2|kerb|netty|vertx|cron-utils|json-schema|itu-|chart\\.js|ace-builds|diff-|curator|zookeeper|jline|nimbus|bcprov|dnsjava|guice|snakeyaml|jakarta|javassist|aopalliance|osgi|http(client|core)|metrics|prometheus|libthrift|libfb303|commons-(cli|math3|net)|jackson-(jaxrs|module)|"
                    + "fastload-(cli|compat|console|ingest|pipeline)|hive-(jdbc|service|standalone|shims)).*");

    /** Those that only the tasks which send to a sink call. */
    private static final Pattern OF_SINKS = Pattern.compile("(fastload-sink|kafka-clients|jedis|redis-authx)-.*");

    private final List<Path> classPath;
    private final Set<Path> addedEntries;

    /** @param added the part of the class path that the user added, whose entries may end in "*" */
    JobJars(String classPath, String added) {
        this.classPath = entries(classPath).toList();
        addedEntries = entries(added).collect(toSet());
    }

    static JobJars ofThisProcess() {
        return new JobJars(
                System.getProperty("java.class.path"), Strings.nullToEmpty(System.getenv("FASTLOAD_CLASSPATH")));
    }

    void shipWith(Configuration job) {
        List<String> shipped = new ArrayList<>(job.getStringCollection("tmpjars"));
        List<String> added = new ArrayList<>(List.of("."));
        Set<String> names = new HashSet<>();
        for (Path jar : classPath) {
            String name = String.valueOf(jar.getFileName());
            boolean wanted = isAdded(jar)
                    || !(UNUSED.matcher(name).matches()
                            || OF_SINKS.matcher(name).matches());
            // A container has them all in one folder, so of two with one name it gets the first.
            if (name.endsWith(".jar") && !HADOOP.matcher(name).matches() && wanted && names.add(name)) {

                shipped.add(entryOf(jar));
                if (isAdded(jar)) {
                    added.add(name);
                }
            }
        }
        job.set("tmpjars", String.join(",", shipped));
        HadoopSettings.choose(job, MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
        HadoopSettings.choose(
                job,
                MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES,
                "-org.apache.hadoop.hive.," + ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT);
        putBehindTheClusters(added, job);
    }

    /**
     * The job's class loader leaves Hadoop's packages to the cluster's, and Hadoop lists its file systems before there is
     * one. So a connector must be on the container's own class path. It goes last, since one that the cluster has fits
     * the cluster's version. The container's folder is needed as early, for the settings of its log.
     */
    private static void putBehindTheClusters(List<String> entries, Configuration job) {
        String clusters = Strings.nullToEmpty(job.getRaw(MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH));
        job.set(
                MRJobConfig.MAPREDUCE_APPLICATION_CLASSPATH,
                (clusters.isBlank() ? MRJobConfig.DEFAULT_MAPREDUCE_APPLICATION_CLASSPATH : clusters.strip()) + ","
                        + String.join(",", entries));
    }

    /** Adds to what {@link #shipWith} has listed. */
    void shipSinksWith(Configuration job) {
        job.set(
                "tmpjars",
                Stream.concat(
                                job.getStringCollection("tmpjars").stream(),
                                classPath.stream()
                                        .filter(jar -> !isAdded(jar)
                                                && OF_SINKS.matcher(String.valueOf(jar.getFileName()))
                                                        .matches())
                                        .map(JobJars::entryOf))
                        .collect(Collectors.joining(",")));
    }

    /** Hadoop keeps the list with commas between its entries. */
    private static String entryOf(Path jar) {
        return jar.toUri().toString().replace(",", "%2C");
    }

    private boolean isAdded(Path jar) {
        return addedEntries.contains(jar) || addedEntries.contains(jar.resolveSibling("*"));
    }

    private static Stream<Path> entries(String classPath) {
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(classPath)
                .map(entry -> Path.of(entry).toAbsolutePath());
    }
}
