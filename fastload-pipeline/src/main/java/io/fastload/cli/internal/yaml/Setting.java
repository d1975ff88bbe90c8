package io.fastload.cli.internal.yaml;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** One value in a YAML file, which knows its line. Each accessor refuses a value of another shape. */
public final class Setting {
    private static final Pattern COUNT = Pattern.compile("\\d+|\\d{1,3}([,_ ]\\d{3})+");
    private static final Pattern PERCENTAGE = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)\\h*%");

    private final Document file;
    private final String path;
    private final String name;
    private final @Nullable Node node;
    private final int line;

    public Setting(Document file, String path, String name, @Nullable Node node, int line) {
        this.file = file;
        this.path = path;
        this.name = name;
        this.node = node;
        this.line = line;
        file.remember(path, line);
    }

    /** As it was typed. */
    public String name() {
        return name;
    }

    /** What {@link RuleException#at} takes. */
    public String path() {
        return path;
    }

    public FastLoadException wrong(String problem) {
        return file.wrong(path, line, problem);
    }

    public FastLoadException lacks(String inner) {
        return file.wrong(
                (path.isEmpty() ? "" : path + ".") + inner, line, label() + " needs the setting \"" + inner + "\"");
    }

    public int depth() {
        return path.isEmpty() ? 0 : 1 + CharMatcher.is('.').countIn(path);
    }

    /** Runs a step that parses this setting's value, and blames its failure on this line. */
    public <T> T parsed(Function<String, T> parser) {
        try {
            return parser.apply(text());
        } catch (RuleException | IllegalArgumentException e) {
            throw wrong(String.valueOf(e.getMessage()));
        }
    }

    public boolean isEmpty() {
        return node == null
                || (node instanceof ScalarNode scalar
                        && scalar.isPlain()
                        && scalar.getValue().isEmpty());
    }

    /** Whether it is YAML's word for nothing, without quotes. */
    public boolean isNull() {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && Set.of("null", "~").contains(Ascii.toLowerCase(scalar.getValue()));
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    public boolean isEmptyList() {
        return node instanceof SequenceNode list && list.getValue().isEmpty();
    }

    public boolean isMap() {
        return node instanceof MappingNode;
    }

    public String text() {
        if (isEmpty()) {
            throw wrong(label() + " needs a value");
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw wrong(label() + " takes one value, and this is a " + (isList() ? "list" : "set of settings")
                    + ". If it is text, put it in \"quotes\"");
        }
        if (scalar.isPlain() && "“”„‘’«".indexOf(scalar.getValue().charAt(0)) >= 0) {
            throw wrong(label() + " is in curly quotes, which would become part of it. Use straight \"quotes\"");
        }
        return scalar.getValue();
    }

    /** A list's items. A single value is a list of one. */
    public List<Setting> items() {
        if (!(node instanceof SequenceNode list)) {
            file.remember(path + ".0", line);
            return List.of(this);
        }
        if (list.getValue().isEmpty()) {
            throw wrong(label() + " is an empty list");
        }
        return IntStream.range(0, list.getValue().size())
                .mapToObj(i -> new Setting(
                        file,
                        path + "." + i,
                        name,
                        list.getValue().get(i),
                        lineOf(list.getValue().get(i))))
                .toList();
    }

    /** The settings inside, whatever their names. */
    public List<Setting> entries() {
        if (isEmpty()) {
            return List.of();
        }
        if (!(node instanceof MappingNode map)) {
            throw wrong(label() + " takes settings, each written as \"name: value\" with a space after the colon");
        }
        Map<String, Setting> entries = new LinkedHashMap<>();
        for (NodeTuple tuple : map.getValue()) {
            int keyLine = lineOf(tuple.getKeyNode());
            String key = new Setting(file, "?", "a setting's name", tuple.getKeyNode(), keyLine).text();
            Setting entry = new Setting(
                    file, (path.isEmpty() ? "" : path + ".") + Column.fold(key), key, tuple.getValueNode(), keyLine);
            Setting earlier = entries.put(Column.fold(key), entry);
            if (earlier != null) {
                throw entry.wrong(Spelling.quote(key) + " is already set on line " + earlier.line);
            }
        }
        return List.copyOf(entries.values());
    }

    void offer(List<String> known) {
        file.offer(path, known);
    }

    public Section section(String... known) {
        return new Section(this, List.of(known));
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        Map<String, E> choices = Maps.uniqueIndex(EnumSet.allOf(type), choice -> Ascii.toLowerCase(choice.name()));
        E choice = choices.get(Column.fold(text()));
        if (choice == null) {
            throw wrong(Spelling.unknown(Column.fold(name), text(), choices.keySet()));
        }
        return choice;
    }

    public boolean flag() {
        return switch (Column.fold(text())) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw wrong(label() + " is true or false");
        };
    }

    public long count() {
        Long count = COUNT.matcher(text()).matches()
                ? Longs.tryParse(CharMatcher.inRange('0', '9').retainFrom(text()))
                : null;
        if (count == null) {
            throw wrong(label() + " takes a whole number, and " + Spelling.quote(text()) + " is not one");
        }
        return count;
    }

    /** From 0 to 100. */
    public BigDecimal percentage() {
        if (anyPercentage().doubleValue() > 100) {
            throw wrong(label() + " takes a percentage from 0% to 100%, with the sign");
        }
        return anyPercentage();
    }

    /** It needs its sign, since 0.5 could be a half or half a percent. */
    public BigDecimal anyPercentage() {
        Matcher matcher = PERCENTAGE.matcher(text().equals("0") ? "0%" : text());
        if (!matcher.matches()) {
            throw wrong(label() + " takes a percentage, with the sign, such as 50%");
        }
        return new BigDecimal(matcher.group(1));
    }

    /** The value as a local path. */
    public Path file() {
        return resolve(text());
    }

    /** A local path. A relative one starts at the file's folder. */
    public Path resolve(String local) {
        try {
            return (local.startsWith("~/")
                            ? Path.of(System.getProperty("user.home"), local.substring(2))
                            : file.folder()
                                    .orElseThrow(
                                            () -> wrong(label() + " needs a whole path, that starts with / or hdfs:"))
                                    .resolve(local))
                    .normalize();
        } catch (InvalidPathException e) {
            throw wrong(label() + " is not a path: " + e.getReason());
        }
    }

    /** A path as Hadoop takes it: a URI, an absolute path in the default file system, or else a local one. */
    public String locate(String location) {
        if (location.isBlank()) {
            throw wrong(label() + " needs a value");
        }
        return location.matches("(?s)([a-zA-Z][\\w+.-]*:)?/.*") ? location : "file:" + resolve(location);
    }

    public String label() {
        return path.isEmpty() || path.equals("?") ? name : path.replaceAll("\\.\\d+(?=\\.|$)", "");
    }

    private static int lineOf(Node node) {
        return node.getStartMark().map(Mark::getLine).orElse(0) + 1;
    }
}
