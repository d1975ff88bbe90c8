package io.fastload.rules.mapping;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.condition.Condition;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.Scope;
import io.fastload.rules.template.Template;
import io.fastload.rules.template.internal.ColumnPath;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job's rules, compiled against its source's schema. An instance has buffers of its own, so it serves one thread. */
public final class Rules {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\w]+");

    private final RuleSpec.Shape shape;
    private final Template key;
    private final Template text;
    private final Field[] fields;
    private final List<Field> served;
    private final BiConsumer<Row, ByteBuilder> string;
    private final @Nullable Rank rank;
    private final @Nullable Condition where;
    private final @Nullable Condition deleteWhen;
    private final @Nullable Gathering gathering;
    private final Template[] indexKeys;
    private final int[] watched;
    private final int[] columns;

    /** @throws RuleException if a rule does not fit the schema */
    public Rules(RuleSpec spec, Schema schema) {
        Scope scope = new Scope("column", schema);
        shape = spec.shape();
        key = RuleException.in("key", () -> template(spec.key(), scope));
        text = RuleException.in(spec.settingOfValue(), () -> template(spec.text(), scope));
        gathering = spec.gather() == null ? null : new Gathering(spec, spec.gather(), text, scope);
        indexKeys = spec.indexes().stream()
                .map(index -> RuleException.in(RuleSpec.settingOf(index), () -> template(index.key(), scope)))
                .toArray(Template[]::new);
        fields = new FieldCompiler(spec, scope).compile();
        string = switch (shape) {
            case JSON, HASH -> (row, out) -> Field.appendJson(fields, row, out);
            case MSGPACK -> new MessagePackValue(fields)::append;
            case PROTOBUF ->
                RuleException.in(
                        "value.message",
                        () -> new ProtobufValue(
                                requireNonNull(spec.options().message()).descriptor(), fields))::append;
            case TEXT, LIST, SET, ZSET -> text::appendText;
        };
        RuleSpec.Winner winner = spec.winner();
        rank = winner == null ? null : RuleException.in("duplicates.by", () -> new Rank(winner, scope));
        String condition = spec.where();
        where = condition == null ? null : RuleException.in("source.where", () -> Condition.compile(condition, scope));
        String deletion = spec.deleteWhen();
        deleteWhen =
                deletion == null ? null : RuleException.in("delete_when", () -> Condition.compile(deletion, scope));
        watched = spec.watched().stream()
                .mapToInt(name -> RuleException.in("checks.max_null." + Column.fold(name), () -> scope.use(name)))
                .toArray();
        served = fields.length > 0
                ? List.of(fields)
                : columnsIn(
                        List.of(
                                spec.text(),
                                spec.gather() == null
                                        ? ""
                                        : Strings.nullToEmpty(spec.gather().score())),
                        scope);
        columns = scope.used();
    }

    /** The positions in the schema of the columns that the rules read, in ascending order. */
    public int[] columns() {
        return columns.clone();
    }

    public boolean makesJson() {
        return shape == RuleSpec.Shape.JSON;
    }

    public boolean makesHash() {
        return shape == RuleSpec.Shape.HASH;
    }

    /** Null unless the value is a list, set or sorted set. */
    public @Nullable Gathering gathering() {
        return gathering;
    }

    /**
     * Appends the row's key in an index, or returns false if a part of that is NULL.
     *
     * @param emptyToo for a format that has no other way to write a NULL string
     */
    public boolean appendIndexKey(int index, Row row, boolean emptyToo, ByteBuilder out) {
        if (indexKeys[index].hasNull(row, emptyToo)) {
            return false;
        }
        indexKeys[index].appendKey(row, out);
        return true;
    }

    public List<Field> fields() {
        return List.of(fields);
    }

    /** The fields of a {@code json} or {@code hash} value, or else the columns that the value's templates name. */
    public List<Field> served() {
        return served;
    }

    /** Whether the row is one to load. */
    public boolean selects(Row row) {
        return where == null || where.holdsFor(row);
    }

    /** Whether the row deletes its key. */
    public boolean deletes(Row row) {
        return deleteWhen != null && deleteWhen.holdsFor(row);
    }

    /**
     * Adds one to the count of each watched column that is NULL in the row.
     *
     * @param emptyToo for a format that has no other way to write a NULL string
     */
    public void countNulls(Row row, boolean emptyToo, long[] counts) {
        for (int i = 0; i < watched.length; i++) {
            Cell cell = row.cell(watched[i]);
            counts[i] += cell.isNull() || (emptyToo && cell.isEmpty()) ? 1 : 0;
        }
    }

    public void appendKey(Row row, ByteBuilder out) {
        key.appendKey(row, out);
    }

    /** Appends a value that clients read with {@code GET}. */
    public void appendString(Row row, ByteBuilder out) {
        string.accept(row, out);
    }

    /** Appends bytes that are greater for the row that should win its key. With no {@code duplicates} rule there are none. */
    public void appendRank(Row row, ByteBuilder out) {
        if (rank != null) {
            rank.append(row, out);
        }
    }

    /** Refuses {@code key: id} and the like, where a column's name would silently be taken as text. */
    static Template template(String text, Scope scope) {
        if (Template.names(text).isEmpty()) {
            Matcher words = WORD.matcher(text);
            while (words.find()) {
                if (scope.schema().indexOf(words.group()) >= 0) {
                    throw new RuleException(Spelling.quote(text)
                            + " is plain text, the same for every row. For the column, write ${" + words.group() + "}");
                }
            }
        }
        return Template.compile(text, scope);
    }

    private static List<Field> columnsIn(List<String> templates, Scope scope) {
        return templates.stream()
                .flatMap(template -> Template.names(template).stream())
                .map(name -> new ColumnPath(name, scope).name())
                .distinct()
                .map(name -> new Field(name, Template.ofColumn(name, scope)))
                .toList();
    }
}
