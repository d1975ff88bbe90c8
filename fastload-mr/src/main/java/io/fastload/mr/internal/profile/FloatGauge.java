package io.fastload.mr.internal.profile;

import io.fastload.rules.internal.print.Form;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.text.ValueText;
import java.math.BigDecimal;

/** For floats and doubles. */
final class FloatGauge extends Gauge {
    /** A sum of this size is set aside, before it can reach infinity. */
    private static final double LARGE = 1e300;

    private final int form;
    private double least = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;
    private double sum;
    private BigDecimal overflow = BigDecimal.ZERO;

    FloatGauge(Field field, Row row, int form) {
        super(field, row);
        this.form = form;
    }

    void add() {
        Cell cell = cell();
        if (cell.isNull()) {
            nulls++;
            return;
        }
        double number = numberOf(cell);
        if (Math.abs(sum + number) < LARGE) {
            sum += number;
        } else if (Double.isFinite(number)) {
            overflow = overflow.add(new BigDecimal(number));
        } else {
            notFinite++;
            return;
        }
        if (number < least) {
            least = number;
        }
        if (number > greatest) {
            greatest = number;
        }
        count(Double.doubleToRawLongBits(number));
    }

    @Override
    ColumnTally tally(long rows) {
        boolean any = least <= greatest;
        return tally(rows, any ? text(least) : null, any ? text(greatest) : null, overflow.add(new BigDecimal(sum)));
    }

    private double numberOf(Cell cell) {
        if (cell.form() == form) {
            return form == Form.FLOAT
                    ? Float.intBitsToFloat((int) cell.number())
                    : Double.longBitsToDouble(cell.number());
        }
        try {
            return form == Form.FLOAT ? ValueText.readFloat(cell) : ValueText.readDouble(cell);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    private String text(double number) {
        return print(
                form,
                form == Form.FLOAT ? Float.floatToRawIntBits((float) number) : Double.doubleToRawLongBits(number));
    }
}
