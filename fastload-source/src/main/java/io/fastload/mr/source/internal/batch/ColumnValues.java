package io.fastload.mr.source.internal.batch;

import io.fastload.rules.internal.print.Form;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One scalar column of a batch. A reader fills its arrays. */
public final class ColumnValues {
    private final int column;
    private final int form;
    private final @Nullable Consumer<Cell> conversion;
    private final long[] values;
    private final boolean[] nulls;
    private boolean hasNulls;
    private byte[] page = {};
    private byte @Nullable [][] arrays;

    /**
     * @param column its place in a row
     * @param form one of {@link Form}'s, but not a timestamp
     * @param conversion what a cell that is not NULL then goes through, if anything
     */
    public ColumnValues(int column, int form, @Nullable Consumer<Cell> conversion, int rows) {
        this.column = column;
        this.form = form;
        this.conversion = conversion;
        values = new long[rows];
        nulls = new boolean[rows];
    }

    /** The value of a text, which says where in its array it is. */
    public static long place(int start, int length) {
        return (long) start << Integer.SIZE | length;
    }

    /** Numbers as their form has them, or the {@link #place} of each text. */
    public long[] values() {
        return values;
    }

    public boolean[] nulls() {
        return nulls;
    }

    /** Says whether {@link #nulls} counts. */
    public void setHasNulls(boolean some) {
        hasNulls = some;
    }

    /** Says that every text is in this array. */
    public void setTexts(byte[] shared) {
        page = shared;
        arrays = null;
    }

    /** Gives each row's text an array of its own. */
    public void setTexts(byte[][] each) {
        arrays = each;
    }

    /** Moves the first values to the rows that are not NULL. */
    public void spread(int present, int rows) {
        byte[][] each = arrays;
        int from = present;
        for (int row = rows - 1; row >= from; row--) {
            // With no branch, since nothing predicts which rows are NULL.
            from -= nulls[row] ? 0 : 1;
            values[row] = values[from];
            if (each != null) {
                each[row] = each[from];
            }
        }
    }

    int form() {
        return form;
    }

    boolean isConverted() {
        return conversion != null;
    }

    void copyNumber(int at, Row row) {
        row.cell(column).setNumber(hasNulls && nulls[at] ? Form.NULL : form, values[at]);
    }

    void copyText(int at, Row row) {
        if (hasNulls && nulls[at]) {
            row.cell(column).setNull();
        } else {
            row.cell(column)
                    .set(arrays == null ? page : arrays[at], (int) (values[at] >>> Integer.SIZE), (int) values[at]);
        }
    }

    void convert(Row row) {
        if (conversion != null && !row.cell(column).isNull()) {
            conversion.accept(row.cell(column));
        }
    }
}
