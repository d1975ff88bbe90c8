package io.fastload.mr.write;

import io.fastload.mr.internal.mapreduce.HadoopContext;
import io.fastload.mr.internal.task.TaskOutput;
import io.fastload.mr.record.HandoverFormat;
import io.fastload.sst.TableName;
import io.fastload.sst.read.TableFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** A task attempt's folder, whose files Hadoop commits together. What is handed over is in the {@link HandoverFormat}. */
final class AttemptOutput implements TaskOutput, Closeable {
    private final org.apache.hadoop.fs.Path folder;
    private final TaskAttemptContext context;
    private final FileSystem fileSystem;
    /** The attempt's folder itself, if that is on a local disk. */
    private final Path localFolder;

    private SequenceFile.@Nullable Writer handover;

    AttemptOutput(org.apache.hadoop.fs.Path folder, TaskAttemptContext context) throws IOException {
        this.folder = folder;
        this.context = context;
        fileSystem = folder.getFileSystem(context.getConfiguration());
        fileSystem.mkdirs(folder);
        localFolder = fileSystem instanceof LocalFileSystem local
                ? local.pathToFile(folder).toPath()
                : new HadoopContext(context).scratch();
    }

    @Override
    public int taskNumber() {
        return context.getTaskAttemptID().getTaskID().getId();
    }

    @Override
    public Path localFolder() {
        return localFolder;
    }

    @Override
    public void keep(Path file) throws IOException {
        if (!(fileSystem instanceof LocalFileSystem)) {
            try (FSDataOutputStream out = fileSystem.create(
                    new org.apache.hadoop.fs.Path(folder, String.valueOf(file.getFileName())), context)) {
                Files.copy(file, out);
                out.hsync();
            }
            Files.delete(file);
        }
    }

    @Override
    public TableFiles filesOf(String repository, TableName table) throws IOException {
        return new HadoopContext(context).filesOf(repository, table);
    }

    @Override
    public void progress() {
        context.progress();
    }

    @Override
    public void handOver(byte[] block, int length) throws IOException {
        if (handover == null) {
            handover = SequenceFile.createWriter(
                    context.getConfiguration(),
                    SequenceFile.Writer.file(
                            new org.apache.hadoop.fs.Path(folder, HandoverFormat.FILE_PREFIX + taskNumber())),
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
