package io.fastload.rules.condition;

import static java.util.Comparator.comparing;

import io.fastload.rules.BadRowException;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.Scope;
import io.fastload.rules.template.internal.ColumnPath;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;

/** A column beside a literal or another column, ordered by the column's type. */
final class Comparison {
    private final Function<Row, Cell> left;
    private final Function<Row, Cell> right;
    private final Comparator<Cell> order;

    /** @param ranks whether the operator asks which is greater, and not just whether they are equal */
    Comparison(Token first, Token second, boolean ranks, Scope scope, Condition.Operands operands) {
        if (!first.isColumn() && !second.isColumn()) {
            throw new RuleException("a comparison needs a column, and " + Spelling.quote(first.text())
                    + " is a value. A column's name has no quotes, or `backticks`");
        }
        Column column = columnOf(first.isColumn() ? first : second, scope);
        Token other = first.isColumn() ? second : first;
        Kind kind = column.type().kind();
        Kind otherKind = other.isColumn() ? columnOf(other, scope).type().kind() : kind;
        boolean comparable = kind == otherKind
                || (kind.isNumber() && otherKind.isNumber())
                || (kind.isTime() && otherKind.isTime())
                || (kind.isString() && otherKind.isString());
        if (kind.isNested() || !comparable) {
            throw new RuleException("column " + column.name() + " is " + column.type()
                    + ", which cannot be compared with " + Spelling.quote(other.text()));
        }
        Function<String, byte[]> ranking = Stream.of(first, second)
                .filter(Token::isColumn)
                .map(token -> new ColumnPath(token.text(), scope).column())
                .filter(plain -> plain >= 0)
                .flatMap(plain -> operands.ranking(plain).stream())
                .findFirst()
                .orElse(null);
        Comparator<Cell> ranked = ranking == null ? null : orderBy(ranking, first, second, column);
        if (ranks && kind.isString() && other.type() == Token.Type.NUMBER) {
            throw new RuleException("column " + column.name()
                    + " is a string, so \"9\" would be greater than \"10\". Declare it as a number, or write '"
                    + other.text() + "' to compare text");
        }
        left = side(first, column, scope);
        right = side(second, column, scope);
        order = ranked == null ? orderOf(kind, otherKind) : ranked;
    }

    boolean hasNull(Row row) {
        return left.apply(row).isNull() || right.apply(row).isNull();
    }

    int order(Row row) {
        return order.compare(left.apply(row), right.apply(row));
    }

    private static Comparator<Cell> orderBy(
            Function<String, byte[]> ranking, Token first, Token second, Column column) {
        Function<Cell, byte[]> ofFirst = rankOf(first, ranking, column);
        Function<Cell, byte[]> ofSecond = rankOf(second, ranking, column);
        return (a, b) -> Arrays.compareUnsigned(ofFirst.apply(a), ofSecond.apply(b));
    }

    /** A literal is ranked once, and not for each row. */
    private static Function<Cell, byte[]> rankOf(Token token, Function<String, byte[]> ranking, Column column) {
        if (token.isColumn()) {
            return cell -> ranking.apply(cell.text());
        }
        try {
            byte[] rank = ranking.apply(token.text());
            return cell -> rank;
        } catch (BadRowException e) {
            throw new RuleException(column.name() + " cannot be compared: " + e.reason());
        }
    }

    private static Column columnOf(Token token, Scope scope) {
        ColumnPath path = new ColumnPath(token.text(), scope);
        return new Column(path.name(), path.type());
    }

    private static Function<Row, Cell> side(Token token, Column compared, Scope scope) {
        if (token.isColumn()) {
            return new ColumnPath(token.text(), scope)::evaluate;
        }
        Cell literal = literal(token.text(), compared);
        return row -> literal;
    }

    /** A literal keeps its precision, so an int can be compared with 1.5 and a date with noon. */
    private static Cell literal(String text, Column column) {
        Kind kind = column.type().kind();
        Cell cell = new Cell();
        cell.set(text);
        try {
            if (kind.isInteger() || kind == Kind.DECIMAL) {
                setNumber(new BigDecimal(text), column.type(), cell);
            } else if (!kind.isString() && kind != Kind.BINARY) {
                new CellParser(ColumnType.of(kind.isTime() ? Kind.TIMESTAMP : kind), null).parse(cell);
            }
        } catch (BadRowException | NumberFormatException e) {
            cell.setNull();
        }
        if (cell.isNull()) {
            throw new RuleException("column " + column.name() + " is " + column.type() + ", and " + Spelling.quote(text)
                    + " is not" + (kind.isTime() ? ". Write a date as '2024-02-29'" : ""));
        }
        return cell;
    }

    private static Comparator<Cell> orderOf(Kind kind, Kind other) {
        // Adding zero turns -0.0 into 0.0.
        if (kind == Kind.FLOAT && other == Kind.FLOAT) {
            return Comparator.comparingDouble(cell -> ValueText.readFloat(cell) + 0.0);
        }
        if (kind.isFloatingPoint() || other.isFloatingPoint()) {
            return Comparator.comparingDouble(cell -> ValueText.readDouble(cell) + 0.0);
        }
        if (kind == Kind.BOOLEAN) {
            return comparing(cell -> cell.form() == Form.BOOLEAN
                    ? cell.number() == 1
                    : cell.text().equals("true"));
        }
        if (kind.isNumber()) {
            return Comparison::compareNumbers;
        }
        if (kind.isTime()) {
            return comparing(ValueText::readTime);
        }
        return (a, b) -> Arrays.compareUnsigned(a.array(), a.start(), a.end(), b.array(), b.start(), b.end());
    }

    /** With the column's scale if it can be, so that the two compare as they are held. */
    private static void setNumber(BigDecimal value, ColumnType column, Cell cell) {
        int scale = Math.max(value.scale(), column.scale());
        if (scale <= Digits.LONG_DIGITS && value.precision() - (long) value.scale() + scale <= Digits.LONG_DIGITS) {
            ValueText.printDecimal(value.setScale(scale).unscaledValue().longValue(), scale, cell);
        } else {
            cell.set(value.toString());
        }
    }

    private static int compareNumbers(Cell a, Cell b) {
        if (a.form() == b.form() && a.form() >= Form.INTEGER) {
            return Long.compare(a.number(), b.number());
        }
        return isInteger(a) && isInteger(b)
                ? Long.compare(ValueText.readInteger(a), ValueText.readInteger(b))
                : ValueText.readDecimal(a).compareTo(ValueText.readDecimal(b));
    }

    private static boolean isInteger(Cell cell) {
        return cell.form() <= Form.INTEGER && ValueText.isShortInteger(cell);
    }
}
