package io.fastload.mr.internal.profile;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Watches one field of a task's rows. Each kind of value has a subclass, whose loop knows its type. */
abstract class Gauge {
    static final Hasher64 HASHER = Hashing.komihash5_0();
    /** A sketch of 1 KiB, with a standard error of 2.4%. */
    private static final int SKETCH_BITS = 10;

    final UltraLogLog sketch = UltraLogLog.create(SKETCH_BITS);
    long nulls;
    /** Also the text of a number or a date that is none, as a partition's name may be. */
    long notFinite;

    private final Field field;
    private final Row row;
    /** The row's own cell, if the field is just a column. */
    private final @Nullable Cell plain;

    Gauge(Field field, Row row) {
        this.field = field;
        this.row = row;
        plain = field.column() < 0 ? null : row.cell(field.column());
    }

    abstract ColumnTally tally(long rows);

    final Cell cell() {
        return plain != null ? plain : field.evaluate(row);
    }

    final void count(long number) {
        sketch.add(HASHER.hashLongToLong(number));
    }

    final ColumnTally tally(long rows, @Nullable String least, @Nullable String greatest, @Nullable BigDecimal sum) {
        return new ColumnTally(
                field.name(),
                field.type(),
                rows,
                nulls,
                notFinite,
                least,
                greatest,
                sum,
                sketch.getState().clone());
    }

    static String print(int form, long number) {
        Cell cell = new Cell();
        cell.setNumber(form, number);
        return cell.text();
    }
}
