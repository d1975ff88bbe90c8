package io.fastload.cli.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import io.fastload.rules.template.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Holds the JSON Schemas in conf/schema to what the job and site files' readers take. */
class SchemaTest {
    private static final List<String> JOBS = List.of("""
    table: t
    source: {files: t.csv}
    key: "${id}"
    value: {hash: "*"}
    indexes: {phone: {key: "${phone}"}}
    duplicates: {keep: highest, by: at}
    checks: {columns: {price: {min: 0}}}
    schedule: {cron: "0 3 * * *"}
    rollout: [canary, {site: eu, after: 30m}]
    """);
    private static final List<String> SITES = List.of("""
    repository: repository
    token_file: token
    hive: {url: "jdbc:hive2://127.0.0.1:1"}
    kerberos: {principal: a, keytab: b}
    yarn: {java_home: /java}
    engine: {spark: {home: /spark}}
    s3: {endpoint: "http://127.0.0.1:1", region: r, access_key_file: a, secret_key_file: b}
    catalogs: {lake: {rest: "http://127.0.0.1:1"}}
    teams: {ads: {tables: [ad_*], quota: {runs: 1}}}
    sites: {eu: {file: eu.yaml}}
    redis: {password_file: password}
    tls: {certificate: a, key: b}
    agent: {cache: 1GB}
    nodes: [{id: a, address: "127.0.0.1:1", admin: "127.0.0.1:2", dir: a, slots: 0-16383}]
    collect: {groups: {main: {topics: login}}, senders: {tls: {certificate: a, key: b}}}
    console: {tls: {certificate: a, key: b}}
    webhooks: {oncall: {url_file: url}}
    sinks:
      changes: {kafka: "127.0.0.1:1"}
      search: {elasticsearch: "http://127.0.0.1:1"}
      open: {opensearch: "http://127.0.0.1:1"}
      cache: {redis: "redis://127.0.0.1:1"}
      fork: {valkey: "redis://127.0.0.1:1"}
    """);

    @TempDir
    Path folder;

    @Test
    void theJobSchemaHasEverySettingAndNoOther() throws IOException {
        compare("job", JOBS, file -> JobFile.read(file, new Variables(LocalDate.EPOCH, Map.of())));
    }

    @Test
    void theSiteSchemaHasEverySettingAndNoOther() throws IOException {
        compare("site", SITES, file -> SiteFile.read(file, folder));
    }

    @Test
    void theShippedFilesAndTheManualsExamplesAreValid() throws IOException {
        List<String> examples = new ArrayList<>(ManualTest.examples());
        for (String shipped : List.of(
                "site/cluster",
                "site/kvrocks",
                "site/sandbox",
                "example/features",
                "example/passenger",
                "hive/passenger")) {
            examples.add(Files.readString(Path.of("../conf", shipped + ".yaml")));
        }
        JsonNode job = ((ObjectNode) schema("job")).without("required");
        JsonNode site = schema("site");
        // Topics have no schema.
        examples.removeIf(
                yaml -> !parse(yaml).isObject() || yaml.matches("(?ms).*^(topic:|format:|fields:|notify: \\{).*"));
        assertThat(examples)
                .hasSizeGreaterThan(30)
                .allSatisfy(yaml -> assertThat(yaml)
                        .satisfiesAnyOf(
                                text -> assertThat(mistakes(job, text)).isEmpty(),
                                text -> assertThat(mistakes(site, text)).isEmpty()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'table: t'|'tabel: t'",
                "'files: t.csv'|'files: t.csv, hive: a.b'",
                "highest|newest",
                "'site: eu, '|''"
            })
    void aWrongJobIsNotValid(String right, String wrong) throws IOException {
        assertThat(mistakes(schema("job"), JOBS.get(0).replace(right, wrong))).isNotEmpty();
    }

    /** Each section that the reader knows has its like in the schema, and the samples reach each one that the schema has. */
    private void compare(String kind, List<String> samples, Consumer<YamlFile> reader) throws IOException {
        JsonNode schema = schema(kind);
        Set<JsonNode> unreached = new HashSet<>(sectionsIn(schema).toList());
        for (String sample : samples) {
            assertThat(mistakes(schema, sample)).isEmpty();
            YamlFile file = new YamlFile(folder.resolve("file.yaml"), sample);
            reader.accept(file);
            file.offered().forEach((path, settings) -> {
                List<JsonNode> found = at(
                                schema,
                                schema,
                                Splitter.on('.').omitEmptyStrings().splitToList(path))
                        .filter(SchemaTest::isSection)
                        .toList();
                assertThat(found).as(path).map(SchemaTest::settingsOf).contains(Set.copyOf(settings));
                found.stream()
                        .filter(section -> settingsOf(section).equals(Set.copyOf(settings)))
                        .forEach(unreached::remove);
            });
        }
        assertThat(unreached).isEmpty();
    }

    private static Stream<JsonNode> at(JsonNode root, JsonNode node, List<String> path) {
        if (node.has("$ref")) {
            return at(root, root.at(node.path("$ref").asText().substring(1)), path);
        }
        if (node.has("anyOf")) {
            return node.path("anyOf").valueStream().flatMap(choice -> at(root, choice, path));
        }
        if (path.isEmpty()) {
            return Stream.of(node);
        }
        return Stream.of(
                        node.path("properties").path(path.get(0)),
                        node.path("additionalProperties"),
                        node.path("items"))
                .filter(JsonNode::isObject)
                .flatMap(inner -> at(root, inner, path.subList(1, path.size())));
    }

    private static Stream<JsonNode> sectionsIn(JsonNode node) {
        return Stream.concat(
                Stream.of(node).filter(SchemaTest::isSection),
                node.valueStream().flatMap(SchemaTest::sectionsIn));
    }

    private static boolean isSection(JsonNode node) {
        return node.has("properties");
    }

    private static Set<String> settingsOf(JsonNode section) {
        return ImmutableSet.copyOf(section.path("properties").fieldNames());
    }

    private static Set<ValidationMessage> mistakes(JsonNode schema, String yaml) {
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
                .getSchema(schema)
                .validate(parse(yaml));
    }

    private static JsonNode parse(String yaml) {
        return new ObjectMapper().valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
    }

    private static JsonNode schema(String kind) throws IOException {
        return new ObjectMapper()
                .readTree(Path.of("../conf/schema", kind + ".schema.json").toFile());
    }
}
