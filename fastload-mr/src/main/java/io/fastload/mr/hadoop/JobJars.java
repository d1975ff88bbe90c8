package io.fastload.mr.hadoop;

import com.google.common.base.Strings;
import io.fastload.mr.hadoop.internal.Choices;
import io.fastload.mr.hadoop.internal.Libraries;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ApplicationClassLoader;

/** The jars that a job takes to the cluster, and the class loaders that they go in. */
final class JobJars {
    private final List<Path> classPath;
    private final Set<Path> addedEntries;

    /** @param added the part of the class path that the user added, whose entries may end in "*" */
    JobJars(String classPath, String added) {
        this.classPath = Libraries.entriesOf(classPath);
        addedEntries = Set.copyOf(Libraries.entriesOf(added));
    }

    static JobJars ofThisProcess() {
        return new JobJars(
                System.getProperty("java.class.path"), Strings.nullToEmpty(System.getenv("FASTLOAD_CLASSPATH")));
    }

    void shipWith(Configuration job) {
        shipWith(job, Set.of());
    }

    /** @param connectors those that the job's paths need */
    void shipWith(Configuration job, Set<Libraries> connectors) {
        List<String> shipped = new ArrayList<>(job.getStringCollection("tmpjars"));
        List<String> added = new ArrayList<>(List.of("."));
        Set<String> names = new HashSet<>();
        for (Path jar : classPath) {
            String name = String.valueOf(jar.getFileName());
            Libraries kind = Libraries.of(jar);
            boolean connector = isAdded(jar) || connectors.contains(kind);
            // Hadoop itself must be the cluster's.
            // A container has them all in one folder, so of two with one name it gets the first.
            if (name.endsWith(".jar")
                    && kind != Libraries.HADOOP
                    && (connector || kind == Libraries.EVERY_TASK)
                    && names.add(name)) {

                shipped.add(entryOf(jar));
                if (connector) {
                    added.add(name);
                }
            }
        }
        job.set("tmpjars", String.join(",", shipped));
        Choices.choose(job, MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
        Choices.choose(
                job,
                MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES,
                "-org.apache.hadoop.hive.," + (connectors.isEmpty() ? "" : "software.amazon.,")
                        + ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT);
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
                                        .filter(jar -> !isAdded(jar) && Libraries.of(jar) == Libraries.SINKS)
                                        .map(JobJars::entryOf))
                        .collect(Collectors.joining(",")));
    }

    /** Hadoop keeps the list with commas between its entries. */
    private static String entryOf(Path jar) {
        return jar.toUri().toString().replace(",", "%2C");
    }

    private boolean isAdded(Path jar) {
        return Libraries.isAmong(jar, addedEntries);
    }
}
