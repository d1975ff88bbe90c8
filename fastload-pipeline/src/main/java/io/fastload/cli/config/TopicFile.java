package io.fastload.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.collect.format.Description;
import io.fastload.collect.format.Format;
import io.fastload.collect.topic.Topic;
import io.fastload.collect.topic.TopicSpec;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A topic file that has been read, and that compiles. */
public record TopicFile(YamlFile file, String yaml, TopicSpec spec) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,127}");
    private static final List<String> COMMON = List.of("topic", "name", "format", "fields", "time", "emit", "notify");
    private static final int MOST_TABLES = 64;
    private static final int MOST_FILE_BYTES = 1 << 20;
    private static final long LAST_TOPIC = 0xFFFF_FFFFL;

    public static TopicFile read(Path path) {
        YamlFile file = new YamlFile(path);
        TopicSpec spec = specOf(file, (topic, setting) -> contentOf(setting));
        try {
            return new TopicFile(file, new String(Files.readAllBytes(path), UTF_8), spec).compiled();
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.USAGE, "cannot read " + path, e);
        }
    }

    /**
     * One that came through the console, which reads no files.
     *
     * @param published gives a topic's published descriptions, whose files it may go on using
     */
    public static TopicFile parse(String yaml, LongFunction<Stream<Description>> published) {
        return parse(yaml, Map.of(), published);
    }

    /** @param uploaded files that came with it, by the names that its settings give them */
    public static TopicFile parse(
            String yaml, Map<String, byte[]> uploaded, LongFunction<Stream<Description>> published) {
        YamlFile file = new YamlFile("the topic", yaml);
        return new TopicFile(
                        file,
                        yaml,
                        specOf(
                                file,
                                (topic, setting) -> uploaded.containsKey(setting.text())
                                        ? withinLimit(setting, uploaded.get(setting.text()))
                                        : published
                                                .apply(topic)
                                                .filter(known -> setting.text()
                                                        .equals(known.settings().get(Column.fold(setting.name()))))
                                                .map(known -> requireNonNull(
                                                        known.files().get(Column.fold(setting.name()))))
                                                .findFirst()
                                                .orElseThrow(
                                                        () -> setting.wrong(
                                                                "the console reads no files from its disk. Upload "
                                                                        + Spelling.quote(setting.text())
                                                                        + " with the topic, or publish it with: fastload topic publish"))))
                .compiled();
    }

    /** Runs something that may find fault with a setting, and blames its line. */
    @CanIgnoreReturnValue
    public <T> T applying(Supplier<T> use) {
        try {
            return use.get();
        } catch (RuleException e) {
            throw file.blame(e);
        }
    }

    static String name(Setting setting) {
        String name = Column.fold(setting.text());
        if (!NAME.matcher(name).matches()) {
            throw setting.wrong(
                    setting.label() + " has up to 128 ASCII letters, digits and \"_\", and starts with a letter");
        }
        return name;
    }

    private TopicFile compiled() {
        List<String> groups = applying(() -> new Topic(spec)).groups();
        if (!groups.isEmpty() && entryOf(file.top(), "emit").isEmpty()) {
            throw file.blame(RuleException.at(
                    "fields",
                    groups.get(0) + " is repeated, so the topic must say what its rows are, as in  emit: [{table: "
                            + spec.name() + ", for_each: " + groups.get(0) + "}]"));
        }
        return this;
    }

    private static TopicSpec specOf(YamlFile file, BiFunction<Long, Setting, byte[]> contents) {
        Setting root = file.top();
        Format format = entryOf(root, "format")
                .map(setting -> setting.parsed(Format::named))
                .orElseThrow(() -> root.lacks("format"));
        Section top =
                new Section(root, ImmutableList.copyOf(Iterables.concat(COMMON, new TreeSet<>(format.settings()))));
        long topic = numberOf(top.require("topic"));
        String name = name(top.require("name"));
        Map<String, String> settings = new TreeMap<>();
        Map<String, byte[]> files = new TreeMap<>();
        format.settings().forEach(own -> top.find(own).ifPresent(setting -> settings.put(own, setting.text())));
        format.files()
                .forEach(own -> top.find(own).ifPresent(setting -> files.put(own, contents.apply(topic, setting))));
        return new TopicSpec(
                topic,
                name,
                format.name(),
                new Description(
                        settings,
                        files,
                        top.find("fields").map(FieldsSection::read).orElse(List.of())),
                top.find("time").map(Setting::text).orElse(null),
                top.find("emit")
                        .map(TopicFile::tables)
                        .orElse(List.of(new TopicSpec.Emit(
                                name, null, List.of(new TopicSpec.ColumnSpec("*", null, "fields")), List.of()))),
                top.find("notify").map(TopicFile::alerts).orElse(TopicSpec.Notify.NOBODY));
    }

    /** Unlike a {@link Section}, this needs no list of the settings that the format allows. */
    private static Optional<Setting> entryOf(Setting root, String name) {
        return root.entries().stream()
                .filter(entry -> Column.fold(entry.name()).equals(name))
                .findFirst();
    }

    private static long numberOf(Setting setting) {
        long number = setting.text().matches("0[xX]\\p{XDigit}{1,8}") ? Long.decode(setting.text()) : setting.count();
        if (number > LAST_TOPIC) {
            throw setting.wrong("topic is a number from 0 to " + LAST_TOPIC);
        }
        return number;
    }

    private static byte[] contentOf(Setting setting) {
        try (InputStream in = Files.newInputStream(setting.file())) {
            return withinLimit(setting, in.readNBytes(MOST_FILE_BYTES + 1));
        } catch (IOException e) {
            throw setting.wrong("cannot read the " + setting.label() + ": " + FastLoadException.describe(e));
        }
    }

    private static byte[] withinLimit(Setting setting, byte[] content) {
        if (content.length > MOST_FILE_BYTES) {
            throw setting.wrong(setting.text() + " is over the limit of 1 MiB");
        }
        return content;
    }

    private static List<TopicSpec.Emit> tables(Setting setting) {
        if (setting.items().size() > MOST_TABLES) {
            throw setting.wrong("a topic feeds at most " + MOST_TABLES + " tables");
        }
        Map<String, TopicSpec.Emit> tables = new LinkedHashMap<>();
        for (Setting item : setting.items()) {
            Section emit = item.section("table", "for_each", "columns", "drop_when");
            String table = name(emit.require("table"));
            if (tables.containsKey(table)) {
                throw item.wrong("table " + table + " is in emit twice");
            }
            tables.put(
                    table,
                    new TopicSpec.Emit(
                            table,
                            emit.find("for_each").map(Setting::text).orElse(null),
                            emit.find("columns")
                                    .map(columns -> columns.items().stream()
                                            .flatMap(column -> ValueSection.fields(column)
                                                    .map(field -> new TopicSpec.ColumnSpec(
                                                            field.name(), field.template(), column.path())))
                                            .toList())
                                    .orElse(List.of(new TopicSpec.ColumnSpec("*", null, item.path()))),
                            emit.find("drop_when").stream()
                                    .flatMap(rules -> rules.items().stream())
                                    .map(Setting::text)
                                    .distinct()
                                    .toList()));
        }
        return List.copyOf(tables.values());
    }

    private static TopicSpec.Notify alerts(Setting setting) {
        TopicSpec.Notify usual = TopicSpec.Notify.NOBODY;
        Optional<Section> notify = setting.isMap()
                ? Optional.of(setting.section("webhooks", "silent_for", "error_rate"))
                : Optional.empty();
        return new TopicSpec.Notify(
                notify.map(section -> section.require("webhooks")).orElse(setting).items().stream()
                        .map(JobFile::webhook)
                        .distinct()
                        .toList(),
                notify.flatMap(section -> section.find("silent_for"))
                        .map(time -> Column.fold(time.text()).equals("never")
                                ? 0
                                : Math.max(1, time.parsed(Quantities::time).toSeconds()))
                        .orElse(usual.silentSeconds()),
                notify.flatMap(section -> section.find("error_rate"))
                        .map(share -> share.percentage().doubleValue() / 100)
                        .orElse(usual.errorRate()));
    }
}
