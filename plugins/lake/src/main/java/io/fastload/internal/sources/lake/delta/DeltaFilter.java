package io.fastload.internal.sources.lake.delta;

import io.delta.kernel.expressions.And;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Or;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.fastload.internal.sources.lake.Pushdown;
import java.math.BigDecimal;
import java.util.Optional;

/** Delta Kernel applies it to each file's statistics, and to its partition. */
final class DeltaFilter extends Pushdown<Predicate> {
    private final StructType schema;

    DeltaFilter(StructType schema) {
        this.schema = schema;
    }

    @Override
    protected Predicate and(Predicate one, Predicate other) {
        return new And(one, other);
    }

    @Override
    protected Predicate or(Predicate one, Predicate other) {
        return new Or(one, other);
    }

    @Override
    protected Optional<Predicate> isNull(int column, boolean wanted) {
        return columnAt(column).map(name -> new Predicate(wanted ? "IS_NULL" : "IS_NOT_NULL", name));
    }

    @Override
    protected Optional<Predicate> compare(int column, Side side, Object value) {
        return columnAt(column)
                .map(name -> new Predicate(
                        switch (side) {
                            case BELOW -> "<";
                            case AT -> "=";
                            case ABOVE -> ">";
                        },
                        name,
                        literal(value, schema.at(column).getDataType())));
    }

    /** Statistics from before a column was widened are of the old type, and a collation has another order. */
    private Optional<Column> columnAt(int column) {
        StructField field = schema.at(column);
        boolean plain = field.getTypeChanges().isEmpty()
                && !(field.getDataType() instanceof StringType
                        && !field.getDataType().equals(StringType.STRING));
        return plain ? Optional.of(new Column(field.getName())) : Optional.empty();
    }

    private static Literal literal(Object value, DataType type) {
        if (value instanceof Integer number) {
            return type instanceof DateType ? Literal.ofDate(number) : Literal.ofInt(number);
        } else if (value instanceof Long number) {
            return type instanceof TimestampType
                    ? Literal.ofTimestamp(number)
                    : type instanceof TimestampNTZType ? Literal.ofTimestampNtz(number) : Literal.ofLong(number);
        } else if (type instanceof DecimalType decimal) {
            return Literal.ofDecimal((BigDecimal) value, decimal.getPrecision(), decimal.getScale());
        }
        return value instanceof Boolean truth ? Literal.ofBoolean(truth) : Literal.ofString((String) value);
    }
}
