package io.fastload.rules.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.rules.BadRowException;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.internal.Expression;
import io.fastload.rules.text.JsonText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;

/** One compiled field of a value that has fields. */
public final class Field {
    private final String name;
    private final byte[] nameBytes;
    private final byte[] label;
    private final Expression template;
    private final Kind kind;

    Field(String name, Expression template) {
        this.name = name;
        this.nameBytes = name.getBytes(UTF_8);
        this.label = JsonText.label(name);
        this.template = template;
        this.kind = template.type().kind();
    }

    public String name() {
        return name;
    }

    public ColumnType type() {
        return template.type();
    }

    /** The name in UTF-8. The caller must not change it. */
    public byte[] nameBytes() {
        return nameBytes;
    }

    /** The position of the column that it gives unchanged, or -1 if it does more. */
    public int column() {
        return template.column();
    }

    public Cell evaluate(Row row) {
        return template.evaluate(row);
    }

    /** Appends an object of some fields. */
    static void appendJson(Field[] fields, Row row, ByteBuilder out) {
        out.append('{');
        for (Field field : fields) {
            JsonText.separate(out);
            field.appendJson(row, out);
        }
        out.append('}');
    }

    private void appendJson(Row row, ByteBuilder out) {
        out.append(label);
        Cell cell = evaluate(row);
        try {
            JsonText.appendValue(kind, cell, out);
        } catch (BadRowException e) {
            throw e.inColumn(name);
        }
    }
}
