package io.fastload.rules.condition;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.fastload.rules.RuleException;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.Scope;
import io.fastload.rules.template.internal.ColumnPath;
import io.fastload.rules.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A compiled condition. As in SQL, a comparison with NULL is unknown, and so is its negation. */
public final class Condition {
    /** In this order "and" is the least of its parts, "or" the greatest, and "not" the mirror image. */
    private static final int FALSE = -1;

    private static final int UNKNOWN = 0;
    private static final int TRUE = 1;

    static final Map<String, IntPredicate> OPERATORS = ImmutableMap.of(
            "==",
            order -> order == 0,
            "=",
            order -> order == 0,
            "!=",
            order -> order != 0,
            "<>",
            order -> order != 0,
            "<",
            order -> order < 0,
            "<=",
            order -> order <= 0,
            ">",
            order -> order > 0,
            ">=",
            order -> order >= 0);

    /** What a caller knows of its columns, beyond their text and their types. */
    public interface Operands {
        int NULL = 2;

        /**
         * For a column that the caller holds as an integer, what gives -1, 0 or 1 as it is below, at or above the number, or {@link #NULL}. Empty if it is to be read from the row.
         */
        default Optional<IntSupplier> versus(int column, long number) {
            return Optional.empty();
        }

        /** For a string that does not compare as text, such as an address, what gives the bytes that it compares by, or throws a {@link io.fastload.rules.BadRowException}. */
        default Optional<Function<String, byte[]>> ranking(int column) {
            return Optional.empty();
        }
    }

    private final Operands operands;

    private final Scope scope;
    private final ToIntFunction<Row> truth;
    private final Clause clause;

    private record Part(ToIntFunction<Row> truth, Clause clause) {}

    private Condition(String text, Scope scope, Operands operands) {
        this.operands = operands;

        this.scope = scope;
        Part whole = partOf(Parser.parse(text));
        this.truth = whole.truth;
        this.clause = whole.clause;
    }

    public static Condition compile(String text, Scope scope) {
        return compile(text, scope, new Operands() {});
    }

    public static Condition compile(String text, Scope scope, Operands operands) {
        return new Condition(text, scope, operands);
    }

    /** Refuses a text that would be wrong whatever the columns. */
    public static void requireWellFormed(String text) {
        Parser.parse(text);
    }

    /** The columns that a condition names. */
    public static List<String> names(String text) {
        return Token.split(text).stream()
                .filter(Token::isColumn)
                .map(Token::text)
                .toList();
    }

    public boolean holdsFor(Row row) {
        return truth.applyAsInt(row) == TRUE;
    }

    public Clause clause() {
        return clause;
    }

    private Part partOf(Syntax written) {
        if (written instanceof Syntax.Or or) {
            return joined(or.parts(), Math::max, Clause.Either::new);
        }
        if (written instanceof Syntax.And and) {
            return joined(and.parts(), Math::min, Clause.All::new);
        }
        if (written instanceof Syntax.Not not) {
            Part inner = partOf(not.inner());
            ToIntFunction<Row> negated = inner.truth;
            return new Part(row -> -negated.applyAsInt(row), inner.clause.negated());
        }
        if (written instanceof Syntax.NullTest test) {
            int whenNull = test.wantsNull() ? TRUE : FALSE;
            ColumnPath column = new ColumnPath(test.column().text(), scope);
            return new Part(
                    row -> column.evaluate(row).isNull() ? whenNull : -whenNull,
                    column.column() < 0 ? Clause.ANY_ROW : new Clause.IsNull(column.column(), test.wantsNull()));
        }
        if (written instanceof Syntax.Compared compared) {
            return compare(compared.left(), compared.operator(), compared.right());
        }
        Syntax.Bare bare = (Syntax.Bare) written;
        if (new ColumnPath(bare.column().text(), scope).type().kind() != Kind.BOOLEAN) {
            throw new RuleException(bare.otherwise());
        }
        return compare(bare.column(), "==", new Token(Token.Type.WORD, "true"));
    }

    private Part joined(List<Syntax> written, IntBinaryOperator combine, Function<List<Clause>, Clause> join) {
        List<Part> parts = written.stream().map(this::partOf).toList();
        return new Part(
                row -> {
                    int result = parts.get(0).truth.applyAsInt(row);
                    for (int i = 1; i < parts.size(); i++) {
                        result = combine.applyAsInt(result, parts.get(i).truth.applyAsInt(row));
                    }
                    return result;
                },
                join.apply(parts.stream().map(Part::clause).toList()));
    }

    private Part compare(Token left, String operator, Token right) {
        IntPredicate accepts = requireNonNull(OPERATORS.get(operator));
        ToIntFunction<Row> test = test(left, accepts, right);
        int column = left.isColumn() == right.isColumn()
                ? -1
                : scope.schema().indexOf((left.isColumn() ? left : right).text());
        int sign = left.isColumn() ? 1 : -1;
        return new Part(
                test,
                column < 0
                        ? Clause.ANY_ROW
                        : new Clause.Beside(
                                column,
                                (left.isColumn() ? right : left).text(),
                                accepts.test(-sign),
                                accepts.test(0),
                                accepts.test(sign)));
    }

    private ToIntFunction<Row> test(Token left, IntPredicate accepts, Token right) {
        int column = left.isColumn() ? scope.schema().indexOf(left.text()) : -1;
        Long number = right.type() == Token.Type.NUMBER ? Longs.tryParse(right.text()) : null;
        IntSupplier direct = column < 0 || number == null
                ? null
                : operands.versus(column, number).orElse(null);
        if (direct != null) {
            int[] truths = IntStream.rangeClosed(-1, Operands.NULL)
                    .map(order -> order == Operands.NULL ? UNKNOWN : accepts.test(order) ? TRUE : FALSE)
                    .toArray();
            return row -> truths[direct.getAsInt() + 1];
        }
        Comparison comparison = new Comparison(left, right, accepts.test(-1) != accepts.test(1), scope, operands);
        return row -> comparison.hasNull(row) ? UNKNOWN : accepts.test(comparison.order(row)) ? TRUE : FALSE;
    }
}
