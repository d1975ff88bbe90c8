package io.fastload.cli.config;

import com.google.common.base.Ascii;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.Limits;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.mapping.SortColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code value} of a job file. */
record ValueSection(
        RuleSpec.Shape shape,
        String text,
        List<RuleSpec.FieldSpec> fields,
        RuleSpec.@Nullable Gather gather,
        RuleSpec.@Nullable Message message) {
    private static final int MOST_DESCRIPTOR_BYTES = 4 << 20;
    private static final int MOST_FIELDS = 100_000;

    static ValueSection read(Setting setting) {
        Section value = setting.section(
                "hash",
                "json",
                "text",
                "list",
                "set",
                "zset",
                "msgpack",
                "protobuf",
                "message",
                "fields",
                "score",
                "order_by",
                "limit");
        String name = value.oneOf("hash", "json", "text", "list", "set", "zset", "msgpack", "protobuf");
        RuleSpec.Shape shape = RuleSpec.Shape.valueOf(Ascii.toUpperCase(name));
        Setting content = value.require(name);
        if (shape != RuleSpec.Shape.ZSET) {
            value.forbid("is for a zset", "score");
        }
        if (shape == RuleSpec.Shape.PROTOBUF) {
            value.forbid("is for a list, set or zset", "order_by", "limit");
            return new ValueSection(
                    shape,
                    "",
                    value.find("fields")
                            .map(fields -> fields(fields, shape, new AtomicInteger()))
                            .orElse(List.of()),
                    null,
                    message(content, value.require("message")));
        }
        value.forbid("is for a protobuf value", "message", "fields");
        boolean ofFields =
                shape == RuleSpec.Shape.HASH || shape == RuleSpec.Shape.JSON || shape == RuleSpec.Shape.MSGPACK;
        if (!ofFields && content.text().equals("*")) {
            throw content.wrong("\"*\" is every column of a hash or json value. A " + name
                    + " value is a template, such as \"${a},${b}\"");
        }
        if (!ofFields && shape != RuleSpec.Shape.TEXT) {
            return new ValueSection(shape, member(content), List.of(), gather(value, shape), null);
        }
        value.forbid("is for a list, set or zset", "order_by", "limit");
        return ofFields
                ? new ValueSection(shape, "", fields(content, shape, new AtomicInteger()), null, null)
                : new ValueSection(shape, content.text(), List.of(), null, null);
    }

    /** A template that must differ from row to row, and that one line of YAML gives. */
    static String member(Setting template) {
        if (!template.text().contains("${")) {
            throw template.wrong(template.label() + " is a template with a column in it, such as \"${"
                    + (template.text().matches("\\w+") ? template.text() : "id") + "}\"");
        }
        if (template.text().endsWith("\n")) {
            throw template.wrong(template.label() + " ends in a line break. Write it on one line, in quotes");
        }
        return template.text();
    }

    private static RuleSpec.Gather gather(Section value, RuleSpec.Shape shape) {
        Optional<Setting> limit = value.find("limit");
        if (limit.isPresent() && (limit.get().count() < 1 || limit.get().count() > Integer.MAX_VALUE)) {
            throw limit.get()
                    .wrong("value.limit is from 1 to " + Units.count(Integer.MAX_VALUE)
                            + ". To keep every member, leave it out");
        }
        if (shape != RuleSpec.Shape.LIST && limit.isEmpty()) {
            value.forbid(
                    "picks the members that a limit keeps, and there is none. "
                            + (shape == RuleSpec.Shape.SET
                                    ? "A set has no order"
                                    : "A zset is in the order of its scores"),
                    "order_by");
        }
        List<SortColumn> order = value.find("order_by").stream()
                .flatMap(columns -> columns.items().stream())
                .flatMap(columns -> columns.parsed(SortColumn::parse).stream())
                .toList();
        if (order.size() > Limits.SORT_COLUMNS) {
            throw value.require("order_by").wrong("value.order_by takes at most " + Limits.SORT_COLUMNS + " columns");
        }
        if (shape == RuleSpec.Shape.ZSET && limit.isPresent() && order.isEmpty()) {
            throw limit.get()
                    .wrong("value.limit needs order_by to say which members a zset keeps, such as \"rating desc\"");
        }
        String score =
                shape == RuleSpec.Shape.ZSET ? value.require("score").text().strip() : null;
        return new RuleSpec.Gather(
                // A word is a column, and not a number that is the same for all.
                score != null && score.matches("[\\p{L}_][\\p{L}\\w]*") ? "${" + score + "}" : score,
                order,
                limit.map(setting -> (int) setting.count()).orElse(null));
    }
    /** A file that cannot be read is refused only when it is needed, so that a saved job outlasts its absence. */
    private static RuleSpec.Message message(Setting file, Setting name) {
        Path path = file.file();
        try {
            boolean fit = Files.isRegularFile(path) && Files.size(path) <= MOST_DESCRIPTOR_BYTES;
            return new RuleSpec.Message(
                    path.toString(),
                    fit ? Base64.getEncoder().encodeToString(Files.readAllBytes(path)) : null,
                    name.text());
        } catch (IOException e) {
            return new RuleSpec.Message(path.toString(), null, name.text());
        }
    }

    /** @param seen counts them, since an alias can make a few lines stand for millions, or for themselves */
    private static List<RuleSpec.FieldSpec> fields(Setting list, RuleSpec.Shape shape, AtomicInteger seen) {
        if (list.depth() > 2 * Limits.NESTING || seen.addAndGet(list.items().size()) > MOST_FIELDS) {
            throw list.wrong("a value has at most " + Units.count(MOST_FIELDS, "field") + ", nested at most "
                    + Limits.NESTING + " deep");
        }
        return list.items().stream()
                .flatMap(entry -> !entry.isMap()
                        ? fields(entry)
                        : named(entry).map(field -> {
                            if (!field.isList() && !field.isMap()) {
                                return new RuleSpec.FieldSpec(field.name(), field.text());
                            }
                            if (shape == RuleSpec.Shape.HASH) {
                                throw field.wrong(
                                        "a hash's field holds text, and only in json can one be an object of fields. If this is text, put it in \"quotes\"");
                            }
                            return new RuleSpec.FieldSpec(field.name(), null, fields(field, shape, seen));
                        }))
                .toList();
    }

    private static Stream<Setting> named(Setting entry) {
        if (entry.entries().isEmpty()) {
            throw entry.wrong("a field is a column or {name: \"template\"}");
        }
        return entry.entries().stream();
    }

    static Stream<RuleSpec.FieldSpec> fields(Setting entry) {
        if (entry.isMap()) {
            return named(entry).map(field -> new RuleSpec.FieldSpec(field.name(), field.text()));
        }
        if (entry.text().contains("${")) {
            throw entry.wrong("a field is a column's bare name, or {name: \"template\"}");
        }
        return Stream.of(new RuleSpec.FieldSpec(entry.text(), null));
    }
}
