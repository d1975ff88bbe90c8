package io.fastload.internal.sources.lake;

import io.fastload.rules.BadRowException;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import io.fastload.rules.type.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Puts a clause in a table format's words. What that might judge otherwise than FastLoad does is left out, so more
 * files are read, and never fewer.
 *
 * @param <E> the format's expression
 */
public abstract class Pushdown<E> {
    /** Before it, writers disagree about calendars. */
    private static final int FIRST_PLAIN_YEAR = 1900;

    protected enum Side {
        BELOW,
        AT,
        ABOVE
    }

    /** Empty if the clause asks for nothing that the format can check. */
    public final Optional<E> of(Clause clause, Schema schema) {
        if (clause instanceof Clause.All all) {
            return all.parts().stream()
                    .flatMap(part -> of(part, schema).stream())
                    .reduce(this::and);
        }
        if (clause instanceof Clause.Either either) {
            return any(either.parts().stream().map(part -> of(part, schema)).toList());
        }
        if (clause instanceof Clause.IsNull test) {
            return schema.column(test.column()).type().kind().isNested()
                    ? Optional.empty()
                    : isNull(test.column(), test.wanted());
        }
        Clause.Beside test = (Clause.Beside) clause;
        return valueOf(test.literal(), schema.column(test.column()).type())
                .flatMap(value -> any(Arrays.stream(Side.values())
                        .filter(side -> side == Side.BELOW ? test.below() : side == Side.AT ? test.at() : test.above())
                        .map(side -> compare(test.column(), side, value))
                        .toList()));
    }

    protected abstract E and(E one, E other);

    protected abstract E or(E one, E other);

    protected abstract Optional<E> isNull(int column, boolean wanted);

    /** @param value a Boolean, Integer, Long, BigDecimal or String. A date is in days, and a timestamp in microseconds */
    protected abstract Optional<E> compare(int column, Side side, Object value);

    private Optional<E> any(List<Optional<E>> parts) {
        return parts.contains(Optional.<E>empty())
                ? Optional.empty()
                : parts.stream().flatMap(Optional::stream).reduce(this::or);
    }

    /** Empty unless the type has exactly this value. Floating-point numbers are left out, for their NaN and negative zero. */
    private static Optional<Object> valueOf(String literal, ColumnType type) {
        try {
            return switch (type.kind()) {
                case BOOLEAN ->
                    literal.matches("(?i)true|false") ? Optional.of(Boolean.valueOf(literal)) : Optional.empty();
                case INT -> Optional.of(new BigDecimal(literal).intValueExact());
                case BIGINT -> Optional.of(new BigDecimal(literal).longValueExact());
                case DECIMAL ->
                    Optional.of(new BigDecimal(literal).setScale(type.scale()))
                            .filter(number -> number.precision() <= type.precision())
                            .map(number -> number);
                case STRING -> type.equals(ColumnType.STRING) ? Optional.of(literal) : Optional.empty();
                case DATE ->
                    timeOf(literal)
                            .filter(time -> time.toLocalTime().equals(LocalTime.MIDNIGHT))
                            .map(time -> (int) time.toLocalDate().toEpochDay());
                case TIMESTAMP ->
                    timeOf(literal)
                            .filter(time -> time.getNano() % 1000 == 0)
                            .map(time -> ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time));
                default -> Optional.empty();
            };
        } catch (ArithmeticException | NumberFormatException | BadRowException e) {
            return Optional.empty();
        }
    }

    private static Optional<LocalDateTime> timeOf(String literal) {
        Cell cell = new Cell();
        cell.set(literal);
        new CellParser(ColumnType.of(Kind.TIMESTAMP), null).parse(cell);
        return Optional.of(cell)
                .filter(time -> !time.isNull())
                .map(ValueText::readTime)
                .filter(time -> time.getYear() >= FIRST_PLAIN_YEAR);
    }
}
