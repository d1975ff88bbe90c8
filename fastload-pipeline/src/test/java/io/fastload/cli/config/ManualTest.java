package io.fastload.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import com.google.common.base.Ascii;
import com.google.protobuf.DescriptorProtos;
import io.fastload.rules.template.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples and links in the README and under docs/. */
class ManualTest {
    private static final Pattern YAML = Pattern.compile("^```yaml.*\n((?s:.*?))^```", Pattern.MULTILINE);
    private static final Pattern NAME = Pattern.compile("^(\\w+):", Pattern.MULTILINE);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");
    private static final Set<String> OF_A_SITE = Set.of(
            "repository", "hive", "yarn", "token_file", "nodes", "collect", "console", "catalogs", "teams", "sites");
    private static final Set<String> OF_A_TOPIC = Set.of("topic", "format", "fields");

    /** An example may show only the settings that its page is about, and gets the others from these. */
    private static final List<String> JOB =
            List.of("table: t", "source: {files: t.csv}", "key: '${id}'", "value: {hash: '*'}");

    private static final List<String> TOPIC = List.of("topic: 1", "name: t", "format: binary");

    @TempDir
    Path folder;

    static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("../docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("../README.md")),
                            files.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
    }

    static List<String> examples() throws IOException {
        List<String> examples = new ArrayList<>();
        for (Path page : pages()) {
            YAML.matcher(Files.readString(page)).results().forEach(block -> examples.add(block.group(1)));
        }
        return examples;
    }

    @ParameterizedTest
    @MethodSource("examples")
    void theExampleIsAValidFile(String yaml) {
        assertThatNoException().as(yaml).isThrownBy(() -> read(yaml));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(Files.readAllLines(target).stream()
                                .filter(line -> line.startsWith("#"))
                                .map(heading -> Ascii.toLowerCase(heading)
                                        .replaceAll("^#+ |[^\\w -]", "")
                                        .replace(' ', '-')))
                        .as(link.group())
                        .contains(link.group(2));
            }
        }
    }

    private void read(String yaml) throws IOException {
        List<String> names =
                NAME.matcher(yaml).results().map(name -> name.group(1)).toList();
        if (!Collections.disjoint(names, OF_A_SITE)) {
            SiteFile.read(
                    save(yaml, names, yaml.startsWith("collect:") ? List.of("repository: repository") : List.of()),
                    folder);
        } else if (names.isEmpty()) {
            TopicFile.read(save("fields:\n  - id: u8\n" + yaml + "emit: [{table: t}]\n", names, TOPIC));
        } else if (yaml.startsWith("notify: {")) {
            TopicFile.read(save(yaml + "fields: [id: u8]\n", names, TOPIC));
        } else if (!Collections.disjoint(names, OF_A_TOPIC)) {
            saveDescriptor();
            TopicFile.read(save(yaml, names, TOPIC));
        } else {
            JobFile.read(save(yaml, names, JOB), new Variables(LocalDate.of(2024, 2, 29), Map.of("hour", "03")));
        }
    }

    private Path save(String yaml, List<String> given, List<String> others) throws IOException {
        List<String> missing = others.stream()
                .filter(line -> !given.contains(line.replaceFirst(":.*", "")))
                .toList();
        return Files.writeString(folder.resolve("example.yaml"), yaml + String.join("\n", missing));
    }

    /** The one that the example of protobuf names. */
    private void saveDescriptor() throws IOException {
        DescriptorProtos.FileDescriptorSet.Builder files = DescriptorProtos.FileDescriptorSet.newBuilder();
        files.addFileBuilder()
                .setName("ride.proto")
                .setPackage("shop")
                .addMessageTypeBuilder()
                .setName("Ride")
                .addFieldBuilder()
                .setName("id")
                .setNumber(1)
                .setType(DescriptorProtos.FieldDescriptorProto.Type.TYPE_INT64);
        Files.write(folder.resolve("ride.desc"), files.build().toByteArray());
    }
}
