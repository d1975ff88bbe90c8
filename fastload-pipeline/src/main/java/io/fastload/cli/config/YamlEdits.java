package io.fastload.cli.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.rules.Limits;
import io.fastload.rules.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Lets a form read and change a job's YAML. Comments and the settings that it does not touch stay. */
public final class YamlEdits {
    private static final LoadSettings READING = LoadSettings.builder()
            .setParseComments(true)
            .setSchema(new FailsafeSchema())
            .build();
    private static final DumpSettings WRITING = DumpSettings.builder()
            .setDumpComments(true)
            .setSchema(new FailsafeSchema())
            .setSplitLines(false)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .build();
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)[\\p{L}\\w/][\\p{L}\\w./%-]*");
    private static final List<String> FIRST = List.of("table", "source", "key", "value");
    private static final int MOST_SETTINGS = 20_000;

    private YamlEdits() {}

    /** Every value is a string, as it was typed. */
    @CanIgnoreReturnValue
    public static JsonNode settings(String yaml) {
        return json(new YamlFile("the job", yaml).top(), new AtomicInteger());
    }

    /** The line of a setting, or of the nearest one around it; 0 if there is none. */
    public static int lineOf(String yaml, String setting) {
        YamlFile file = new YamlFile("the job", yaml);
        json(file.top(), new AtomicInteger());
        return file.lineOf(setting);
    }

    /** @param path the names that lead to a setting. A null value removes it, and any section that is then empty */
    public static String set(String yaml, List<String> path, JsonNode value) {
        // For its refusals.
        settings(yaml);
        MappingNode root = new Compose(READING)
                .composeString(yaml)
                .filter(MappingNode.class::isInstance)
                .map(MappingNode.class::cast)
                .orElseGet(YamlEdits::section);
        int before = root.getValue().size();
        set(root, path, value);
        if (root.getValue().size() > before) {
            moveIntoPlace(root.getValue());
        }
        return root.getValue().isEmpty()
                ? ""
                : new Present(WRITING)
                        .emitToString(new Serialize(WRITING).serializeOne(root).iterator());
    }

    private static void set(MappingNode section, List<String> path, JsonNode value) {
        List<NodeTuple> entries = section.getValue();
        int at = Iterables.indexOf(
                entries,
                entry -> entry.getKeyNode() instanceof ScalarNode name
                        && name.getValue().equalsIgnoreCase(path.get(0)));
        Node old = at < 0 ? null : entries.get(at).getValueNode();
        Node next;
        if (path.size() == 1) {
            next = value.isNull() ? null : node(value);
        } else {
            MappingNode inner = old instanceof MappingNode known ? known : section();
            set(inner, path.subList(1, path.size()), value);
            next = inner.getValue().isEmpty() ? null : inner;
        }
        if (next != null && at < 0) {
            entries.add(new NodeTuple(scalar(path.get(0)), next));
        } else if (next != null) {
            if (old instanceof ScalarNode && next instanceof ScalarNode) {
                next.setInLineComments(old.getInLineComments());
            }
            entries.set(at, new NodeTuple(entries.get(at).getKeyNode(), next));
        } else if (at >= 0) {
            entries.remove(at);
        }
    }

    /** The setting that was added last goes before any that usually follows it. */
    private static void moveIntoPlace(List<NodeTuple> entries) {
        ToIntFunction<NodeTuple> rank = entry -> {
            int place = FIRST.indexOf(Column.fold(((ScalarNode) entry.getKeyNode()).getValue()));
            return place < 0 ? FIRST.size() : place;
        };
        NodeTuple added = entries.remove(entries.size() - 1);
        int next = Iterables.indexOf(entries, entry -> rank.applyAsInt(entry) > rank.applyAsInt(added));
        entries.add(next < 0 ? entries.size() : next, added);
    }

    private static Node node(JsonNode value) {
        if (value.isArray()) {
            return new SequenceNode(
                    Tag.SEQ,
                    Streams.stream(value).map(YamlEdits::node).toList(),
                    value.size() > 8 ? FlowStyle.BLOCK : FlowStyle.FLOW);
        }
        if (!value.isObject()) {
            return scalar(value.asText());
        }
        return new MappingNode(
                Tag.MAP,
                value.propertyStream()
                        .map(entry -> new NodeTuple(scalar(entry.getKey()), node(entry.getValue())))
                        .toList(),
                FlowStyle.FLOW);
    }

    private static ScalarNode scalar(String text) {
        return new ScalarNode(
                Tag.STR,
                text,
                PLAIN.matcher(text).matches()
                        ? ScalarStyle.PLAIN
                        : text.matches("(?s)\\w[^\r]*\n[^\r]*") ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED);
    }

    private static MappingNode section() {
        return new MappingNode(Tag.MAP, new ArrayList<>(), FlowStyle.BLOCK);
    }

    /** Aliases can make a short file stand for any number of settings, at any depth. */
    @CanIgnoreReturnValue
    private static JsonNode json(Setting setting, AtomicInteger count) {
        if (count.incrementAndGet() > MOST_SETTINGS || setting.depth() > Limits.NESTING) {
            throw setting.wrong("the job has too many settings, or nests them too deep");
        }
        if (setting.isMap()) {
            ObjectNode section = JsonNodeFactory.instance.objectNode();
            setting.entries()
                    .forEach(entry -> section.set(
                            setting.depth() < 2 ? Column.fold(entry.name()) : entry.name(), json(entry, count)));
            return section;
        }
        return setting.isList()
                ? JsonNodeFactory.instance
                        .arrayNode()
                        .addAll(setting.items().stream()
                                .map(item -> json(item, count))
                                .toList())
                : JsonNodeFactory.instance.textNode(setting.isEmpty() ? "" : setting.text());
    }
}
