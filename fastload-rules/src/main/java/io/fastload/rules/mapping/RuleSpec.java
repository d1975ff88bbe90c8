package io.fastload.rules.mapping;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.fastload.rules.RuleException;
import io.fastload.rules.condition.Condition;
import io.fastload.rules.template.Template;
import io.fastload.rules.type.Column;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A job's rules as they were written.
 *
 * @param text the template of a {@code text} value, or of a collection's members; empty for the other shapes
 * @param fields the entries of a {@code json} or {@code hash} value
 * @param winner how to choose between rows with one key, or null if they must agree
 * @param where the condition that a row must meet to be loaded, or null
 * @param deleteWhen the condition under which a row deletes its key, or null
 * @param watched the columns whose NULLs are counted
 * @param gather null unless the value is a list, set or sorted set
 * @param indexes in the order of their names
 */
public record RuleSpec(
        String key,
        Shape shape,
        String text,
        List<FieldSpec> fields,
        @Nullable Winner winner,
        @Nullable String where,
        @Nullable String deleteWhen,
        List<String> watched,
        @Nullable Gather gather,
        List<IndexSpec> indexes) {
    public enum Shape {
        TEXT,
        JSON,
        HASH,
        LIST,
        SET,
        ZSET
    }

    /**
     * How the rows of a key become its members.
     *
     * @param score a template; null unless it is a sorted set
     * @param limit how many of them a key keeps, or null for all
     */
    public record Gather(
            @Nullable String score,
            List<SortColumn> orderBy,
            @Nullable Integer limit) {}

    /** @param key the template of what follows the prefix in its keys */
    public record IndexSpec(String name, String prefix, String key, boolean unique) {}

    public enum Keep {
        HIGHEST,
        LOWEST
    }

    public record Winner(Keep keep, String by) {}

    /** A column, every column, or a named template. */
    public record FieldSpec(String name, @Nullable String template) {
        public static final FieldSpec EVERY_COLUMN = new FieldSpec("*", null);
    }

    public RuleSpec {
        fields = List.copyOf(fields);
        watched = List.copyOf(watched);
        indexes = List.copyOf(indexes);
    }

    /** Rules that gather nothing and have no index. */
    public RuleSpec(
            String key,
            Shape shape,
            String text,
            List<FieldSpec> fields,
            @Nullable Winner winner,
            @Nullable String where,
            @Nullable String deleteWhen,
            List<String> watched) {
        this(key, shape, text, fields, winner, where, deleteWhen, watched, null, List.of());
    }

    /** Rules that delete nothing and watch no column. */
    public RuleSpec(
            String key,
            Shape shape,
            String text,
            List<FieldSpec> fields,
            @Nullable Winner winner,
            @Nullable String where) {
        this(key, shape, text, fields, winner, where, null, List.of());
    }

    public boolean takesEveryColumn() {
        return fields.contains(FieldSpec.EVERY_COLUMN);
    }

    /** The columns that the rules name. A reader with no schema to go by finds a file's header with them. */
    public Set<String> namedColumns() {
        Set<String> names = new LinkedHashSet<>(RuleException.in("key", () -> Template.names(key)));
        names.addAll(RuleException.in(settingOfValue(), () -> Template.names(text)));
        if (gather != null) {
            names.addAll(RuleException.in("value.score", () -> Template.names(Strings.nullToEmpty(gather.score()))));
            gather.orderBy().forEach(column -> names.add(column.name()));
        }
        indexes.forEach(index -> names.addAll(RuleException.in(settingOf(index), () -> Template.names(index.key()))));
        for (int i = 0; i < fields.size(); i++) {
            String template = fields.get(i).template();
            if (template != null) {
                names.addAll(RuleException.in(settingOfField(i), () -> Template.names(template)));
            } else if (!fields.get(i).equals(FieldSpec.EVERY_COLUMN)) {
                names.add(fields.get(i).name());
            }
        }
        if (winner != null) {
            names.add(winner.by());
        }
        if (where != null) {
            names.addAll(RuleException.in("source.where", () -> Condition.names(where)));
        }
        if (deleteWhen != null) {
            names.addAll(RuleException.in("delete_when", () -> Condition.names(deleteWhen)));
        }
        names.addAll(watched);
        return names;
    }

    /** Every template, by its setting. */
    public Map<String, String> templates() {
        Map<String, String> templates = new LinkedHashMap<>();
        templates.put("key", key);
        templates.put(settingOfValue(), text);
        if (gather != null) {
            templates.put("value.score", Strings.nullToEmpty(gather.score()));
        }
        indexes.forEach(index -> templates.put(settingOf(index), index.key()));
        for (int i = 0; i < fields.size(); i++) {
            templates.put(settingOfField(i), Strings.nullToEmpty(fields.get(i).template()));
        }
        return templates;
    }

    String settingOfField(int index) {
        return settingOfValue() + "." + index;
    }

    String settingOfValue() {
        return "value." + Ascii.toLowerCase(shape.name());
    }

    static String settingOf(IndexSpec index) {
        return "indexes." + Column.fold(index.name()) + ".key";
    }
}
