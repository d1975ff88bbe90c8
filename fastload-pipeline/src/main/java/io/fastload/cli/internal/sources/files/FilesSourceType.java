package io.fastload.cli.internal.sources.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.fastload.cli.internal.source.AllowedFolders;
import io.fastload.cli.internal.source.SourceContext;
import io.fastload.cli.internal.source.SourceType;
import io.fastload.cli.internal.source.SourceVariables;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.mr.source.Source;
import io.fastload.mr.source.csv.Dialect;
import io.fastload.mr.source.files.FilesSource;
import io.fastload.mr.source.files.FilesSpec;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.template.Quoting;
import io.fastload.rules.type.Schema;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A file, folder or glob. */
public final class FilesSourceType implements SourceType<FilesSpec> {
    /** Ways to write a delimiter that is hard to type, or that YAML leaves as typed outside double quotes. */
    private static final Map<String, String> DELIMITERS = Map.of(
            "\\t",
            "\t",
            "tab",
            "\t",
            "space",
            " ",
            "\\001",
            "\u0001",
            "\\x01",
            "\u0001",
            "\\u0001",
            "\u0001",
            "^a",
            "\u0001",
            "\0" + "01",
            "\u0001");

    @Override
    public Class<FilesSpec> specType() {
        return FilesSpec.class;
    }

    @Override
    public List<String> selectors() {
        return List.of("files");
    }

    @Override
    public List<String> settings() {
        return List.of(
                "format",
                "columns",
                "delimiter",
                "header",
                "encoding",
                "formats",
                "quote",
                "escape",
                "null_text",
                "types");
    }

    @Override
    public String otherSettingsHint() {
        return "is for tables. Pick files with a glob, and rows with source.where";
    }

    @Override
    public FilesSpec read(Section section, String selector, SourceVariables variables) {
        Setting files = section.require(selector);
        return new FilesSpec(
                files.locate(variables.expand(files)),
                section.find("format")
                        .map(format -> format.choice(FilesSpec.Format.class))
                        .orElse(null),
                section.find("columns").map(FilesSourceType::schema).orElse(null),
                section.find("delimiter").map(FilesSourceType::delimiter).orElse(null),
                section.find("header").map(Setting::flag).orElse(null),
                section.find("encoding").map(FilesSourceType::encoding).orElse(UTF_8.name()),
                section.find("formats").stream()
                        .flatMap(formats -> formats.entries().stream())
                        .collect(toMap(Setting::name, Setting::text)),
                dialect(section),
                section.find("types")
                        .map(types -> types.choice(FilesSpec.Types.class))
                        .orElse(FilesSpec.Types.STRING));
    }

    @Override
    public Source open(FilesSpec spec, SourceContext context) {
        AllowedFolders.Grant allowed = context.allowedFolders();
        return allowed == null
                ? new FilesSource(spec, context.hadoop().get())
                : new ConfinedSource(spec, allowed, context.hadoop().get());
    }

    private static Dialect dialect(Section section) {
        return new Dialect(
                section.find("quote")
                        .map(quote -> isNone(quote) ? Dialect.NO_QUOTE : mark(quote, section))
                        .orElse(null),
                section.find("escape")
                        .filter(escape -> !isNone(escape))
                        .map(escape -> mark(escape, section))
                        .orElse(null),
                section.find("null_text").map(Setting::text).orElse(null));
    }

    private static boolean isNone(Setting setting) {
        return Ascii.equalsIgnoreCase(setting.text(), Dialect.NO_QUOTE);
    }

    /** A quote or an escape. Outside double quotes, YAML leaves a doubled backslash as two. */
    private static String mark(Setting setting, Section section) {
        String mark = setting.text().equals("\\\\") ? "\\" : setting.text();
        if (mark.length() != 1
                || CharMatcher.whitespace().matches(mark.charAt(0))
                || Character.isLetterOrDigit(mark.charAt(0))) {
            throw setting.wrong("source." + setting.name()
                    + " takes none, or one character that is no letter, digit or space, such as "
                    + (setting.name().equals("quote") ? "\"'\"" : "'\\'"));
        }
        if (section.find("delimiter")
                .map(FilesSourceType::delimiter)
                .orElse(",;|\u0001")
                .contains(mark)) {
            throw setting.wrong(Spelling.quote(mark)
                    + " may be the delimiter. Set source.delimiter to the one that the files have");
        }
        return mark;
    }

    /** One declaration, or a list or map of them. */
    private static Schema schema(Setting setting) {
        String declaration = setting.items().stream()
                .flatMap(item -> item.isMap()
                        ? item.entries().stream().map(column -> Quoting.name(column.name()) + " " + column.text())
                        : Stream.of(item.text()))
                .collect(joining(", "));
        try {
            return Schema.parse(declaration);
        } catch (RuleException e) {
            throw setting.wrong(e.problem());
        }
    }

    private static String delimiter(Setting setting) {
        String delimiter = DELIMITERS.getOrDefault(Ascii.toLowerCase(setting.text()), setting.text());
        if (delimiter.isEmpty() || CharMatcher.anyOf("\"\r\n").matchesAnyOf(delimiter)) {
            throw setting.wrong("a delimiter cannot be empty, a quote or a line break");
        }
        return delimiter;
    }

    private static String encoding(Setting setting) {
        try {
            return Charset.forName(setting.text()
                            .strip()
                            .replaceFirst("(?i)^latin-(?=\\d)", "latin")
                            .replaceFirst("(?i)-(sig|bom)$", ""))
                    .name();
        } catch (IllegalArgumentException e) {
            throw setting.wrong(Spelling.unknown(
                    "encoding",
                    setting.text(),
                    List.of(
                            "UTF-8",
                            "UTF-16",
                            "windows-1252",
                            "ISO-8859-1",
                            "GBK",
                            "GB18030",
                            "Big5",
                            "Shift_JIS",
                            "EUC-KR")));
        }
    }
}
