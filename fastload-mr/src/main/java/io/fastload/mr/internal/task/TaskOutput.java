package io.fastload.mr.internal.task;

import io.fastload.sst.TableName;
import io.fastload.sst.read.TableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where a task's files go. The engine keeps those of one attempt of each task. */
public interface TaskOutput {
    /** Tells this task's files from those of the job's other tasks. */
    int taskNumber();

    /** What the names of its files end in. It may be empty. */
    String tag();

    /** The names of the files that hold what it has handed over. */
    List<String> handovers();

    /** A folder for the files that are being written, since RocksDB writes only to a local disk. */
    Path localFolder();

    /** Makes a finished file in the local folder part of the output. It is called on other threads than the task's. */
    void keep(Path file) throws IOException;

    /** The files of a table's other versions. */
    TableFiles filesOf(String repository, TableName table) throws IOException;

    /** Says that the task is alive. */
    void progress();

    /** Leaves a block of records for the next pass. */
    void handOver(byte[] block, int length) throws IOException;
}
