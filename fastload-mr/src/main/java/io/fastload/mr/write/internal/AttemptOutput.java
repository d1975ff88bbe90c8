package io.fastload.mr.write.internal;

import io.fastload.mr.internal.task.TaskContext;
import io.fastload.mr.internal.task.TaskOutput;
import io.fastload.mr.record.HandoverFormat;
import io.fastload.sst.TableName;
import io.fastload.sst.read.TableFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.jspecify.annotations.Nullable;

/** The files of one attempt of a task. What is handed over is in the {@link HandoverFormat}. */
public final class AttemptOutput implements TaskOutput, Closeable {
    private final org.apache.hadoop.fs.Path folder;
    private final int task;
    private final String tag;
    private final TaskContext context;
    private final Configuration configuration;
    private final FileSystem fileSystem;
    /** The attempt's folder itself, if that is on a local disk. */
    private final Path localFolder;

    private SequenceFile.@Nullable Writer handover;
    private final List<String> handovers = new ArrayList<>();

    /** @param tag ends the name of each file */
    public AttemptOutput(
            org.apache.hadoop.fs.Path folder, int task, String tag, TaskContext context, Configuration configuration)
            throws IOException {
        this.folder = folder;
        this.task = task;
        this.tag = tag;
        this.context = context;
        this.configuration = configuration;
        fileSystem = folder.getFileSystem(configuration);
        fileSystem.mkdirs(folder);
        localFolder = fileSystem instanceof LocalFileSystem local
                ? local.pathToFile(folder).toPath()
                : context.scratch();
    }

    @Override
    public int taskNumber() {
        return task;
    }

    @Override
    public String tag() {
        return tag;
    }

    @Override
    public List<String> handovers() {
        return List.copyOf(handovers);
    }

    @Override
    public Path localFolder() {
        return localFolder;
    }

    @Override
    public void keep(Path file) throws IOException {
        if (!(fileSystem instanceof LocalFileSystem)) {
            try (FSDataOutputStream out = fileSystem.create(
                    new org.apache.hadoop.fs.Path(folder, String.valueOf(file.getFileName())), context::progress)) {
                Files.copy(file, out);
                if (out.hasCapability(StreamCapabilities.HSYNC)) {
                    out.hsync();
                }
            }
            Files.delete(file);
        }
    }

    @Override
    public TableFiles filesOf(String repository, TableName table) throws IOException {
        return context.filesOf(repository, table, configuration);
    }

    @Override
    public void progress() {
        context.progress();
    }

    @Override
    public void handOver(byte[] block, int length) throws IOException {
        if (handover == null) {
            String name = HandoverFormat.FILE_PREFIX + task + tag;
            handovers.add(name);
            handover = SequenceFile.createWriter(
                    configuration,
                    SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(folder, name)),
                    SequenceFile.Writer.keyClass(IntWritable.class),
                    SequenceFile.Writer.valueClass(BytesWritable.class),
                    SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE));
        }
        BytesWritable value = new BytesWritable(block, length);
        handover.append(new IntWritable(HandoverFormat.checksum(value)), value);
    }

    @Override
    public void close() throws IOException {
        if (handover != null) {
            handover.close();
            handover = null;
        }
    }
}
