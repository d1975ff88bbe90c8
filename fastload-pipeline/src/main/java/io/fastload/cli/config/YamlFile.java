package io.fastload.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.io.CharStreams;
import io.fastload.cli.internal.yaml.Document;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.rules.Limits;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

/** A job, topic or site file. Values stay as they were typed, so {@code 007} and {@code 2024-02-29} are never turned into something else. */
public final class YamlFile {
    private static final int MOST_BYTES = 1 << 20;
    private static final LoadSettings SETTINGS = LoadSettings.builder().build();

    private final String name;
    private final @Nullable Path path;
    /** Null if it is to be read from its path. */
    private final @Nullable String text;

    /** The settings that each section may have, as far as the file has been read. */
    private final Map<String, List<String>> offered = new HashMap<>();

    private final Map<String, Integer> lines = new HashMap<>();

    YamlFile(Path path) {
        this(path, null);
    }

    YamlFile(Path path, @Nullable String text) {
        this.path = path;
        name = path.toString();
        this.text = text;
    }

    /** One that is in no folder. */
    YamlFile(String name, String text) {
        this.name = name;
        this.text = text;
        path = null;
    }

    /** A file's text, in any of YAML's encodings. */
    public static String textOf(Path path) {
        // So that a file which is too long or no YAML is refused as everywhere else.
        new YamlFile(path).top();
        try (Reader in = new YamlUnicodeReader(Files.newInputStream(path))) {
            return CharStreams.toString(in);
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.USAGE, "cannot read " + path, e);
        }
    }

    /** Blames a rule on the line of its setting, or of the nearest one around it. */
    public FastLoadException blame(RuleException failure) {
        return wrong(failure.setting(), lineOf(failure.setting()), failure.problem());
    }

    Map<String, List<String>> offered() {
        return offered;
    }

    int lineOf(String setting) {
        return lines.containsKey(setting) || !setting.contains(".")
                ? lines.getOrDefault(setting, 0)
                : lineOf(setting.substring(0, setting.lastIndexOf('.')));
    }

    /** Whether a setting, such as checks.max_shrink, is written in the file. */
    public boolean has(String setting) {
        return lines.containsKey(setting);
    }

    /** False for a job that came through the console. */
    public boolean isOnDisk() {
        return path != null;
    }

    /** Where a relative path starts. */
    Optional<Path> folder() {
        return Optional.ofNullable(path).map(file -> file.toAbsolutePath().getParent());
    }

    /** The top of the file, which is empty if the file has nothing but comments. */
    Section read(String... known) {
        return top().section(known);
    }

    Setting top() {
        byte[] bytes = {};
        try (InputStream in = text != null
                ? new ByteArrayInputStream(text.getBytes(UTF_8))
                : Files.newInputStream(requireNonNull(path))) {
            bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw wrong(0, "the file is over the limit of 1 MiB");
            }
            requireShallow(bytes);
            Optional<Node> root = new Compose(SETTINGS).composeInputStream(new ByteArrayInputStream(bytes));
            return new Setting(new Lines(), "", path == null ? name : "the file", root.orElse(null), 1);
        } catch (MarkedYamlEngineException e) {
            throw malformed(e, new String(bytes, UTF_8));
        } catch (YamlEngineException e) {
            throw wrong(
                    0,
                    Throwables.getRootCause(e) instanceof CharacterCodingException
                            ? "the file is not UTF-8. Save it as UTF-8"
                            : "not valid YAML: " + FastLoadException.describe(e));
        } catch (NoSuchFileException e) {
            throw wrong(0, "there is no such file");
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.USAGE, "cannot read " + path, e);
        }
    }

    /** @param line 0 for the file as a whole */
    FastLoadException wrong(String setting, int line, String problem) {
        return new FastLoadException(
                Fault.USAGE,
                name + (line > 0 ? " line " + line : "") + ": " + problem,
                new Mistake(setting, line, problem));
    }

    private FastLoadException wrong(int line, String problem) {
        return wrong("", line, problem);
    }

    /** The composer recurses, and the parser does not. */
    private void requireShallow(byte[] bytes) {
        int depth = 0;
        for (Event event : new Parse(SETTINGS).parseInputStream(new ByteArrayInputStream(bytes))) {
            depth += event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
            if (depth > Limits.NESTING) {
                throw wrong(
                        event.getStartMark().map(Mark::getLine).orElse(0) + 1,
                        "settings may nest at most " + Limits.NESTING + " deep");
            }
        }
    }

    private FastLoadException malformed(MarkedYamlEngineException failure, String text) {
        String snippet =
                failure.getProblemMark().map(mark -> mark.createSnippet(0, 200)).orElse("");
        int line = failure.getProblemMark().map(Mark::getLine).orElse(-1) + 1;
        int start = failure.getContextMark().map(Mark::getLine).orElse(line - 1) + 1;
        String advice = snippet.contains("\t")
                ? ". Indent with spaces, not tabs"
                : failure.getProblem().contains("escape")
                        ? ". A backslash is plain text only in 'single quotes'"
                        : snippet.contains("${") || snippet.contains("*")
                                ? ". Put a value with ${...} or * in \"quotes\""
                                : snippet.matches("(?s).*\\w: +\\S*:\\s.*")
                                        ? ". Put a value that ends in a colon in \"quotes\""
                                        : "";
        return wrong(
                line,
                "not valid YAML: " + Spelling.printable(failure.getProblem())
                        + (start < line && start > 1 ? ", in what starts on line " + start : "") + advice
                        + (text.contains("\u00a0")
                                ? ". The file has a no-break space, as text copied from a web page does. Type a plain one"
                                : ""));
    }

    private final class Lines implements Document {
        @Override
        public void remember(String setting, int line) {
            lines.put(setting, line);
        }

        @Override
        public void offer(String section, List<String> settings) {
            offered.put(section, settings);
        }

        @Override
        public FastLoadException wrong(String setting, int line, String problem) {
            return YamlFile.this.wrong(setting, line, problem);
        }

        @Override
        public Optional<Path> folder() {
            return YamlFile.this.folder();
        }
    }
}
