package io.fastload.mr.source.internal.lake;

import io.fastload.mr.source.InputFile;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** One snapshot of a table. Its methods throw a {@link io.fastload.mr.source.DetourException} for a feature that is not known. */
public interface LakeTable {
    /** Tells this snapshot from every other, also of a table that is made again in the same place. */
    String id();

    /** As people name it, such as "snapshot 17". */
    String label();

    /** Every column, with those that it is partitioned by. */
    Schema schema();

    /** What it is partitioned by. A hidden partition, such as the day of a time, is not in the schema. */
    List<Column> partitionColumns();

    /**
     * The files that may have rows for which a clause holds.
     *
     * @param used the positions of the columns that will be read
     */
    List<File> files(Clause clause, List<Integer> used) throws IOException;

    /**
     * @param partition the printed values of the partition columns, but for those that the table did not have when it was written
     * @param others the paths of the files that say which of its rows are deleted
     */
    record File(InputFile input, Map<Column, String> partition, List<String> others) {}
}
