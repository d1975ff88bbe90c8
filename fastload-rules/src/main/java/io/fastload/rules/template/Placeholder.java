package io.fastload.rules.template;

import io.fastload.rules.BadRowException;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.internal.ColumnPath;
import io.fastload.rules.type.ColumnType;

/** A column or a part of one, and the filters that it goes through. */
final class Placeholder {
    private final String name;
    private final ColumnPath path;
    private final Filter[] filters;
    private final Cell[] outputs;
    private final ColumnType type;

    Placeholder(TemplateSyntax.Reference reference, Scope scope) {
        path = new ColumnPath(reference.name(), scope);
        name = path.name();
        filters = new Filter[reference.filters().size()];
        outputs = new Cell[filters.length];
        ColumnType current = path.type();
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
        return filters.length == 0 ? path.column() : -1;
    }

    Cell evaluate(Row row) {
        try {
            Cell cell = path.evaluate(row);
            for (int i = 0; i < filters.length; i++) {
                filters[i].apply(cell, outputs[i]);
                cell = outputs[i];
            }
            return cell;
        } catch (BadRowException e) {
            throw e.inColumn(name);
        }
    }
}
