package io.fastload.rules.mapping;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.protobuf.Descriptors.Descriptor;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.condition.Condition;
import io.fastload.rules.mapping.internal.DescriptorSets;
import io.fastload.rules.template.Template;
import io.fastload.rules.type.Column;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's rules as they were written.
 *
 * @param text the template of a {@code text} value, or of a collection's members; empty for the other shapes
 * @param fields the entries of a value that has fields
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
        List<IndexSpec> indexes,
        ValueOptions options) {
    public enum Shape {
        TEXT,
        JSON,
        HASH,
        LIST,
        SET,
        ZSET,
        MSGPACK,
        PROTOBUF
    }

    /**
     * @param message null unless the value is protobuf
     * @param sharesKeys whether other tables may add their fields to the same hashes
     */
    public record ValueOptions(@Nullable Message message, boolean sharesKeys) {
        public static final ValueOptions NONE = new ValueOptions(null, false);
    }

    /** @param descriptors the content of the descriptor set's file, in Base64; null if that cannot be read */
    public record Message(String file, @Nullable String descriptors, String name) {
        Descriptor descriptor() {
            if (descriptors == null) {
                throw RuleException.at(
                        "value.protobuf",
                        "cannot read " + Spelling.quote(file) + ", which must be a descriptor set of up to 4 MiB");
            }
            Map<String, Descriptor> messages = RuleException.in(
                    "value.protobuf",
                    () -> DescriptorSets.messagesIn(Base64.getDecoder().decode(descriptors), file));
            return RuleException.in("value.message", () -> DescriptorSets.choose(messages, name));
        }

        public List<String> fieldNames() {
            return ProtobufValue.namesOf(descriptor());
        }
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

    /** A column, every column, a named template, or a named object of other fields. */
    public record FieldSpec(String name, @Nullable String template, List<FieldSpec> fields) {
        public static final FieldSpec EVERY_COLUMN = new FieldSpec("*", null);

        public FieldSpec {
            fields = List.copyOf(fields);
        }

        public FieldSpec(String name, @Nullable String template) {
            this(name, template, List.of());
        }

        /** Itself, or for an object, the columns and templates in it at any depth. */
        public Stream<FieldSpec> leaves() {
            return fields.isEmpty() ? Stream.of(this) : fields.stream().flatMap(FieldSpec::leaves);
        }
    }

    public RuleSpec {
        fields = List.copyOf(fields);
        watched = List.copyOf(watched);
        indexes = List.copyOf(indexes);
    }

    /** Rules for keys of their own, with no protobuf. */
    public RuleSpec(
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
        this(key, shape, text, fields, winner, where, deleteWhen, watched, gather, indexes, ValueOptions.NONE);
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
        return fields.stream().flatMap(FieldSpec::leaves).anyMatch(FieldSpec.EVERY_COLUMN::equals);
    }

    /** The fields of a protobuf message that take any column of their name. There are none if the job lists its own. */
    public List<String> optionalColumns() {
        return options.message() == null || !fields.isEmpty()
                ? List.of()
                : options.message().fieldNames();
    }

    /** The columns that the rules name, some perhaps as paths. A reader with no schema to go by finds a file's header with them. */
    public Set<String> namedColumns() {
        Set<String> names = new LinkedHashSet<>(RuleException.in("key", () -> Template.names(key)));
        names.addAll(RuleException.in(settingOfValue(), () -> Template.names(text)));
        if (gather != null) {
            names.addAll(RuleException.in("value.score", () -> Template.names(Strings.nullToEmpty(gather.score()))));
            gather.orderBy().forEach(column -> names.add(column.name()));
        }
        indexes.forEach(index -> names.addAll(RuleException.in(settingOf(index), () -> Template.names(index.key()))));
        for (int i = 0; i < fields.size(); i++) {
            for (FieldSpec field : fields.get(i).leaves().toList()) {
                String template = field.template();
                if (template != null) {
                    names.addAll(RuleException.in(settingOfField(i), () -> Template.names(template)));
                } else if (!field.equals(FieldSpec.EVERY_COLUMN)) {
                    names.add(field.name());
                }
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
            templates.put(
                    settingOfField(i),
                    fields.get(i)
                            .leaves()
                            .map(field -> Strings.nullToEmpty(field.template()))
                            .collect(Collectors.joining()));
        }
        return templates;
    }

    String settingOfField(int index) {
        return (shape == Shape.PROTOBUF ? "value.fields" : settingOfValue()) + "." + index;
    }

    String settingOfValue() {
        return "value." + Ascii.toLowerCase(shape.name());
    }

    static String settingOf(IndexSpec index) {
        return "indexes." + Column.fold(index.name()) + ".key";
    }
}
