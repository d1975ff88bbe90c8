package io.fastload.mr.internal.profile;

import io.fastload.rules.internal.print.Form;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;

/** For integers, booleans, dates, and decimals that fit a long. Its sum is exact. */
final class LongGauge extends Gauge {
    private final int form;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private long sum;
    private BigInteger overflow = BigInteger.ZERO;

    LongGauge(Field field, Row row, int form) {
        super(field, row);
        this.form = form;
    }

    void add() {
        Cell cell = cell();
        if (cell.isNull()) {
            nulls++;
            return;
        }
        if (cell.form() == form) {
            add(cell.number());
            return;
        }
        try {
            add(parse(cell));
        } catch (NumberFormatException | ArithmeticException | DateTimeException | IndexOutOfBoundsException e) {
            notFinite++;
        }
    }

    private void add(long number) {
        least = Math.min(least, number);
        greatest = Math.max(greatest, number);
        long next = sum + number;
        if (((sum ^ next) & (number ^ next)) < 0) {
            overflow = overflow.add(BigInteger.valueOf(sum));
            next = number;
        }
        sum = next;
        count(number);
    }

    @Override
    ColumnTally tally(long rows) {
        boolean any = least <= greatest;
        return tally(
                rows,
                any ? print(form, least) : null,
                any ? print(form, greatest) : null,
                form == Form.DATE
                        ? null
                        : new BigDecimal(overflow.add(BigInteger.valueOf(sum)), Math.max(0, form - Form.INTEGER)));
    }

    private long parse(Cell text) {
        return switch (form) {
            case Form.BOOLEAN -> text.text().equals("true") ? 1 : 0;
            case Form.DATE -> ValueText.readTime(text).toLocalDate().toEpochDay();

            default ->
                form == Form.INTEGER && ValueText.isShortInteger(text)
                        ? ValueText.readInteger(text)
                        : ValueText.readDecimal(text)
                                .movePointRight(form - Form.INTEGER)
                                .longValueExact();
        };
    }
}
