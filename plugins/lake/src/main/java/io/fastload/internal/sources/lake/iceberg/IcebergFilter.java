package io.fastload.internal.sources.lake.iceberg;

import io.fastload.internal.sources.lake.Pushdown;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Iceberg applies it to partitions, hidden ones too, and to each file's statistics. */
final class IcebergFilter extends Pushdown<Expression> {
    private final Schema schema;

    IcebergFilter(Schema schema) {
        this.schema = schema;
    }

    @Override
    protected Expression and(Expression one, Expression other) {
        return Expressions.and(one, other);
    }

    @Override
    protected Expression or(Expression one, Expression other) {
        return Expressions.or(one, other);
    }

    @Override
    protected Optional<Expression> isNull(int column, boolean wanted) {
        return nameOf(column).map(name -> wanted ? Expressions.isNull(name) : Expressions.notNull(name));
    }

    @Override
    protected Optional<Expression> compare(int column, Side side, Object value) {
        return nameOf(column).map(name -> switch (side) {
            case BELOW -> Expressions.lessThan(name, value);
            case AT -> Expressions.equal(name, value);
            case ABOVE -> Expressions.greaterThan(name, value);
        });
    }

    private Optional<String> nameOf(int column) {
        Types.NestedField field = schema.columns().get(column);
        boolean plain = field.type().typeId() != Type.TypeID.UUID
                && field.type().typeId() != Type.TypeID.TIMESTAMP_NANO
                && field.initialDefault() == null;
        return plain ? Optional.of(field.name()) : Optional.empty();
    }
}
