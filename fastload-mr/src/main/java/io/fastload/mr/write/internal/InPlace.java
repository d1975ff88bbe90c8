package io.fastload.mr.write.internal;

import io.fastload.mr.internal.task.TaskContext;
import io.fastload.mr.reduce.Report;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * A job whose attempts write straight into the version's folder, so that no data is renamed. Each attempt's files have
 * names of their own. The engine keeps one report for each task, and only the files that those name enter the version.
 *
 * @param job is in the name of each of the job's files, and of no other
 */
public record InPlace(String folder, String job) {
    private static final String SETTING = "fastload.output.in.place";

    public static InPlace at(String folder) {
        return new InPlace(folder, "-j" + randomWord());
    }

    public static Optional<InPlace> chosenIn(Configuration configuration) {
        return Optional.ofNullable(configuration.get(SETTING))
                .map(job -> new InPlace(configuration.get(FileOutputFormat.OUTDIR), job));
    }

    public void chooseIn(Configuration configuration) {
        configuration.set(SETTING, job);
    }

    /** Starts another attempt of a task. */
    public AttemptOutput attempt(int task, TaskContext context, Configuration configuration) throws IOException {
        return new AttemptOutput(new Path(folder), task, job + "-" + randomWord(), context, configuration);
    }

    /** Removes the files of the attempts that lost, and refuses a report whose files are not all there. */
    public void keepOnly(Report report, Configuration configuration) throws IOException {
        Set<String> wanted = new HashSet<>(report.handovers());
        report.files().forEach(file -> wanted.add(file.name()));
        Path root = new Path(folder);
        FileSystem fileSystem = root.getFileSystem(configuration);
        fileSystem.mkdirs(root);
        for (FileStatus file :
                fileSystem.listStatus(root, path -> path.getName().contains(job))) {
            if (!wanted.remove(file.getPath().getName())) {
                fileSystem.delete(file.getPath(), false);
            }
        }
        if (!wanted.isEmpty()) {
            throw new FastLoadException(
                    ErrorCode.WRONG_SITE,
                    "a task wrote " + new Path(root, wanted.iterator().next())
                            + ", and this machine cannot see it. Put the repository on S3, on HDFS or in a folder that every worker shares");
        }
    }

    private static String randomWord() {
        return UUID.randomUUID().toString().substring(0, 8);
    }
}
