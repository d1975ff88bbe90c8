package io.fastload.rules.template.internal;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.Scope;
import io.fastload.rules.text.internal.Parts;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import io.fastload.rules.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A column, or a part of one such as {@code home.lat}, {@code tags[0]} or {@code attrs['eye colour']}. A part that is not there is NULL. */
public final class ColumnPath implements Expression {
    private static final Pattern STEP =
            Pattern.compile("\\.([^.\\[]+)|\\[\\s*(?:'([^']*)'|\"([^\"]*)\"|([^\\]]*?))\\s*]");

    private interface Step {
        void take(Cell nested, Cell part);
    }

    private final int column;
    private final String name;
    private final List<Step> steps = new ArrayList<>();
    private final Cell[] parts;
    private final ColumnType type;

    /** A column with that very name wins, and then the longest name that the path starts with. */
    public ColumnPath(String path, Scope scope) {
        String root = starts(path)
                .filter(start -> scope.schema().indexOf(start) >= 0)
                .findFirst()
                .orElse(path);
        column = scope.use(root);
        String rest = path.substring(root.length());
        name = scope.schema().column(column).name() + rest;
        ColumnType reached = scope.schema().column(column).type();
        Matcher step = STEP.matcher(path);
        for (int at = root.length(); at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()) {
                throw new RuleException(
                        Spelling.quote(path) + " is not a path, such as home.lat, tags[0] or attrs['eye colour']");
            }
            reached = enter(
                    path.substring(0, at),
                    reached,
                    IntStream.rangeClosed(1, step.groupCount())
                            .mapToObj(step::group)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElseThrow());
        }
        type = reached;
        parts = steps.stream().map(each -> new Cell()).toArray(Cell[]::new);
    }

    /** The names of the columns that a path could start at, the longest first. */
    public static Stream<String> starts(String path) {
        return IntStream.iterate(path.length(), end -> end > 0, end -> end - 1)
                .filter(end -> end == path.length() || path.charAt(end) == '.' || path.charAt(end) == '[')
                .mapToObj(end -> path.substring(0, end));
    }

    /** With the column as the source spells it. */
    public String name() {
        return name;
    }

    @Override
    public ColumnType type() {
        return type;
    }

    @Override
    public int column() {
        return parts.length == 0 ? column : -1;
    }

    @Override
    public Cell evaluate(Row row) {
        Cell cell = row.cell(column);
        for (int i = 0; i < parts.length; i++) {
            steps.get(i).take(cell, parts[i]);
            cell = parts[i];
        }
        return cell;
    }

    private ColumnType enter(String where, ColumnType outer, String part) {
        if (!outer.kind().isNested() || Parts.isUntyped(outer)) {
            throw new RuleException(
                    Spelling.quote(where) + " is " + outer + ", which has no known part " + Spelling.quote(part)
                            + ". If it holds JSON, declare its type in source.columns, as in \"home struct<lat:double,lon:double>\"");
        }
        if (outer.kind() == Kind.MAP) {
            if (outer.child(0).kind().isInteger()
                    && !String.valueOf(Longs.tryParse(part)).equals(part)) {
                throw new RuleException(
                        Spelling.quote(where) + " is " + outer + ", so it has no key " + Spelling.quote(part));
            }
            steps.add((nested, out) -> Parts.under(part, outer.child(1), nested, out));
            return outer.child(1);
        }
        Schema fields = new Schema(outer.children());
        Integer position = outer.kind() == Kind.ARRAY ? Ints.tryParse(part) : Integer.valueOf(fields.indexOf(part));
        if (position == null || position < 0) {
            throw new RuleException(
                    outer.kind() == Kind.ARRAY
                            ? Spelling.quote(where) + " is an array, whose elements have numbers from 0, as in " + where
                                    + "[0]"
                            : Spelling.unknown("field", part, fields.names()));
        }
        ColumnType inner = outer.child(outer.kind() == Kind.ARRAY ? 0 : position);
        steps.add((nested, out) -> Parts.at(position, inner, nested, out));
        return inner;
    }
}
