package io.fastload.mr.source.internal.batch;

import io.fastload.rules.internal.print.Form;
import io.fastload.rules.row.Row;
import java.util.List;

/** The scalar columns of some rows, which are handed to the rules a row at a time. */
public final class ColumnBatch {
    private final ColumnValues[] numbers;
    private final ColumnValues[] texts;
    private final ColumnValues[] converted;

    public ColumnBatch(List<ColumnValues> columns) {
        numbers = columns.stream().filter(column -> column.form() != Form.TEXT).toArray(ColumnValues[]::new);
        texts = columns.stream().filter(column -> column.form() == Form.TEXT).toArray(ColumnValues[]::new);
        converted = columns.stream().filter(ColumnValues::isConverted).toArray(ColumnValues[]::new);
    }

    public void copy(int at, Row row) {
        for (ColumnValues column : numbers) {
            column.copyNumber(at, row);
        }
        for (ColumnValues column : texts) {
            column.copyText(at, row);
        }
        for (ColumnValues column : converted) {
            column.convert(row);
        }
    }
}
