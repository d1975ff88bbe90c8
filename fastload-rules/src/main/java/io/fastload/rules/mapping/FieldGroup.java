package io.fastload.rules.mapping;

import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.internal.Expression;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import java.util.Arrays;

/** A field that is an object of fields. It is a struct, as if the source had had it. */
final class FieldGroup implements Expression {
    private final Field[] fields;
    private final ColumnType type;
    private final Cell result = new Cell();

    FieldGroup(Field[] fields) {
        this.fields = fields;
        type = ColumnType.struct(Arrays.stream(fields)
                .map(field -> new Column(field.name(), field.type()))
                .toList());
    }

    @Override
    public ColumnType type() {
        return type;
    }

    @Override
    public int column() {
        return -1;
    }

    @Override
    public Cell evaluate(Row row) {
        Field.appendJson(fields, row, result.edit());
        result.finishEdit();
        return result;
    }
}
