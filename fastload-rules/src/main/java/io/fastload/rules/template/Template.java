package io.fastload.rules.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.rules.BadRowException;
import io.fastload.rules.RuleException;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.internal.Expression;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.util.ArrayList;
import java.util.List;

/** Compiled text with {@code ${name|filter:argument}} in it. It has buffers of its own, so it serves one thread. */
public final class Template implements Expression {
    private static final List<ColumnType> SOME_OF_EACH_KIND = List.of(
            ColumnType.STRING,
            ColumnType.BIGINT,
            ColumnType.of(Kind.DOUBLE),
            ColumnType.decimal(38, 6),
            ColumnType.of(Kind.BOOLEAN),
            ColumnType.DATE,
            ColumnType.of(Kind.TIMESTAMP),
            ColumnType.of(Kind.BINARY),
            ColumnType.array(ColumnType.STRING),
            ColumnType.array(ColumnType.of(Kind.FLOAT)),
            ColumnType.map(ColumnType.STRING, ColumnType.STRING));

    private final byte[][] literals;
    private final Placeholder[] placeholders;
    private final boolean alone;
    private final Cell result = new Cell();

    private Template(List<String> literals, List<Placeholder> placeholders) {
        this.literals =
                literals.stream().map(literal -> literal.getBytes(UTF_8)).toArray(byte[][]::new);
        this.placeholders = placeholders.toArray(Placeholder[]::new);
        this.alone = placeholders.size() == 1 && literals.stream().allMatch(String::isEmpty);
    }

    public static Template compile(String text, Scope scope) {
        TemplateSyntax syntax = TemplateSyntax.parse(text);
        return new Template(
                syntax.literals(),
                syntax.references().stream()
                        .map(reference -> new Placeholder(reference, scope))
                        .toList());
    }

    /** The template that is just one column, whatever characters its name has. */
    public static Template ofColumn(String name, Scope scope) {
        return new Template(
                List.of("", ""), List.of(new Placeholder(new TemplateSyntax.Reference(name, List.of()), scope)));
    }

    /** The names that a template refers to. */
    public static List<String> names(String text) {
        return TemplateSyntax.parse(text).references().stream()
                .map(TemplateSyntax.Reference::name)
                .toList();
    }

    /** Refuses filters that fit no type of column, such as one that does not exist. */
    public static void requireUsableFilters(String text) {
        for (TemplateSyntax.Reference reference : TemplateSyntax.parse(text).references()) {
            List<RuleException> refusals = new ArrayList<>();
            for (ColumnType type : SOME_OF_EACH_KIND) {
                try {
                    ColumnType current = type;
                    for (String filter : reference.filters()) {
                        current = Filters.compile(filter, current).type();
                    }
                } catch (RuleException e) {
                    refusals.add(e);
                }
            }
            if (refusals.size() == SOME_OF_EACH_KIND.size()) {
                throw refusals.get(0);
            }
        }
    }

    /** A placeholder on its own keeps its type. With anything around it, it is a string. */
    @Override
    public ColumnType type() {
        return alone ? placeholders[0].type() : ColumnType.STRING;
    }

    /** The position of the column that it gives unchanged, or -1 if it does more. */
    @Override
    public int column() {
        return alone ? placeholders[0].plainColumn() : -1;
    }

    /** The template's value, which is NULL only when it is one placeholder and that is NULL. */
    @Override
    public Cell evaluate(Row row) {
        if (alone) {
            return placeholders[0].evaluate(row);
        }
        appendText(row, result.edit());
        result.finishEdit();
        return result;
    }

    /** Appends the text, in which NULL is empty. */
    public void appendText(Row row, ByteBuilder out) {
        for (int i = 0; i < placeholders.length; i++) {
            appendLiteral(i, out);
            Cell cell = placeholders[i].evaluate(row);
            if (!cell.isNull()) {
                out.append(cell);
            }
        }
        appendLiteral(placeholders.length, out);
    }

    /** Appends the text of a key, in which NULL makes a bad row. */
    public void appendKey(Row row, ByteBuilder out) {
        appendWhole("the key", row, out);
    }

    /**
     * Whether a part of the text is NULL.
     *
     * @param emptyToo for a format that has no other way to write a NULL string
     */
    public boolean hasNull(Row row, boolean emptyToo) {
        for (Placeholder placeholder : placeholders) {
            Cell cell = placeholder.evaluate(row);
            if (cell.isNull() || (emptyToo && cell.isEmpty())) {
                return true;
            }
        }
        return false;
    }

    /**
     * Appends text in which NULL makes a bad row.
     *
     * @param what the text is, for the message
     */
    public void appendWhole(String what, Row row, ByteBuilder out) {
        for (int i = 0; i < placeholders.length; i++) {
            appendLiteral(i, out);
            Cell cell = placeholders[i].evaluate(row);
            if (cell.isNull()) {
                throw new BadRowException(what + " needs column " + placeholders[i].name() + ", which is NULL");
            }
            out.append(cell);
        }
        appendLiteral(placeholders.length, out);
    }

    private void appendLiteral(int index, ByteBuilder out) {
        if (literals[index].length > 0) {
            out.append(literals[index]);
        }
    }
}
