package io.fastload.mr.internal.profile;

import io.fastload.rules.mapping.Field;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.text.ValueText;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** For decimals that may be too long for a long. */
final class DecimalGauge extends Gauge {
    private @Nullable BigDecimal least;
    private @Nullable BigDecimal greatest;
    private BigDecimal sum = BigDecimal.ZERO;

    DecimalGauge(Field field, Row row) {
        super(field, row);
    }

    void add() {
        Cell cell = cell();
        if (cell.isNull()) {
            nulls++;
            return;
        }
        BigDecimal number;
        try {
            number = ValueText.readDecimal(cell);
        } catch (NumberFormatException e) {
            notFinite++;
            return;
        }
        least = least == null ? number : least.min(number);
        greatest = greatest == null ? number : greatest.max(number);
        sum = sum.add(number);
        sketch.add(HASHER.hashBytesToLong(cell.array(), cell.start(), cell.length()));
    }

    @Override
    ColumnTally tally(long rows) {
        return tally(
                rows,
                least == null ? null : least.toPlainString(),
                greatest == null ? null : greatest.toPlainString(),
                sum);
    }
}
