package io.fastload.rules.template;

import io.fastload.rules.BadRowException;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.ColumnType;

/** A column and the filters that it goes through. */
final class Placeholder {
    private final String name;
    private final int column;
    private final Filter[] filters;
    private final Cell[] outputs;
    private final ColumnType type;

    Placeholder(TemplateSyntax.Reference reference, Scope scope) {
        column = scope.use(reference.name());
        name = scope.schema().column(column).name();
        filters = new Filter[reference.filters().size()];
        outputs = new Cell[filters.length];
        ColumnType current = scope.schema().column(column).type();
        for (int i = 0; i < filters.length; i++) {
            filters[i] = Filters.compile(reference.filters().get(i), current);
            outputs[i] = new Cell();
            current = filters[i].type();
        }
        type = current;
    }

    String name() {
        return name;
    }

    ColumnType type() {
        return type;
    }

    /** Its column, or -1 if that goes through a filter. */
    int plainColumn() {
        return filters.length == 0 ? column : -1;
    }

    Cell evaluate(Row row) {
        Cell cell = row.cell(column);
        try {
            for (int i = 0; i < filters.length; i++) {
                filters[i].apply(cell, outputs[i]);
                cell = outputs[i];
            }
        } catch (BadRowException e) {
            throw e.inColumn(name);
        }
        return cell;
    }
}
