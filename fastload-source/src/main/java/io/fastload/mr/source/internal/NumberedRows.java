package io.fastload.mr.source.internal;

import io.fastload.mr.source.RowReader;

/** Rows that know their places in their file. */
public interface NumberedRows extends RowReader {
    /** That of the latest row, good or bad, from 0. */
    long number();

    /** The wanted columns that the file does not have. */
    int[] absent();
}
