package io.fastload.rules.template.internal;

import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.ColumnType;

/** Something that gives a value for each row. It may have buffers of its own, and so serves one thread. */
public interface Expression {
    ColumnType type();

    /** The position of the column that it gives unchanged, or -1 if it does more. */
    int column();

    /** The cell holds the value until the next call. */
    Cell evaluate(Row row);
}
