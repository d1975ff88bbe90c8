package io.fastload.it.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import io.fastload.sst.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A console's process, and a client that holds every reply to the console's own description. */
public final class Api {
    static final String TOKEN = "wr1te-t0ken";

    private final HttpClient http;
    public final Running process;
    final URI url;
    private final JsonNode description;
    private final Set<String> uncalled = new TreeSet<>();

    public Api(User user, String... options) throws IOException {
        this(user, HttpClient.newBuilder(), options);
    }

    Api(User user, HttpClient.Builder client, String... options) throws IOException {
        http = client.version(HttpClient.Version.HTTP_1_1).build();
        process = user.start(
                ObjectArrays.concat(new String[] {"console", "--port", "0", "--json"}, options, String.class));
        process.untilOutputHas("}\n");
        url = URI.create(
                Result.parse(Files.readString(process.out())).path("url").asText());
        description = Result.parse(send("GET", "/api/openapi.json", null, "Authorization", "Bearer " + TOKEN)
                .body());
        uncalled.addAll(operations());
    }

    Set<String> operations() {
        return Set.copyOf(description.path("paths").findValuesAsText("operationId"));
    }

    /** The operations that have yet to succeed. */
    Set<String> uncalled() {
        return uncalled;
    }

    public JsonNode get(String path) {
        return call(200, "GET", path, null);
    }

    public JsonNode save(String name, int revision, String yaml) {
        return call(200, "PUT", "/jobs/" + name, Map.of("yaml", yaml, "revision", revision));
    }

    public String start(Map<String, Object> body, String... headers) {
        return call(202, "POST", "/runs", body, headers).path("id").asText();
    }

    public JsonNode until(String path, Predicate<JsonNode> condition) {
        return await().atMost(Running.PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .pollInSameThread()
                .until(() -> get(path), condition);
    }

    public JsonNode end(String id, String state) {
        JsonNode run = until("/runs/" + id, now -> !now.path("state").asText().matches("queued|running|waiting"));
        assertThat(run.path("state").asText()).as(run.toString()).isEqualTo(state);
        return run;
    }

    public JsonNode call(int status, String method, String path, Object body, String... headers) {
        HttpResponse<String> response = send(
                method,
                "/api" + path,
                body == null ? null : new String(Json.write(body), UTF_8),
                ObjectArrays.concat(
                        new String[] {"Authorization", "Bearer " + TOKEN, "Content-Type", "application/json"},
                        headers,
                        String.class));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        JsonNode operation = description
                .path("paths")
                .propertyStream()
                .filter(entry -> ("/api" + path)
                        .replaceFirst("\\?.*", "")
                        .matches(entry.getKey().replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow()
                .getValue()
                .required(Ascii.toLowerCase(method));
        String type =
                response.headers().firstValue("Content-Type").orElseThrow().replaceFirst(";.*", "");
        JsonNode described = status < 300
                ? operation.path("responses").required(String.valueOf(status))
                : description.at("/components/responses/Error");
        JsonNode reply = type.equals("text/csv") ? Json.tree(response.body()) : Result.parse(response.body());
        ObjectNode schema =
                described.path("content").required(type).path("schema").deepCopy();
        schema.set("components", description.path("components"));
        assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                        .getSchema(closed(schema.deepCopy()))
                        .validate(reply))
                .as(response.body())
                .isEmpty();
        if (status < 300) {
            uncalled.remove(operation.path("operationId").asText());
        }
        return reply;
    }

    /** Prometheus's text. */
    String metrics() {
        HttpResponse<String> response = send("GET", "/metrics", null, "Authorization", "Bearer " + TOKEN);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        uncalled.remove("metrics");
        return response.body();
    }

    /** A table's health, once it is as expected. Returns what the console says of that. */
    public String health(String table, String expected) {
        return until("/tables/" + table, now -> now.path("health").asText().equals(expected))
                .path("findings")
                .toString();
    }

    /** Of a header that is given twice, the later counts. */
    HttpResponse<String> send(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(path))
                .method(
                        method,
                        body == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body));
        Lists.partition(List.of(headers), 2).forEach(header -> request.setHeader(header.get(0), header.get(1)));
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** The description lets replies gain fields. A test wants each one that is there described. */
    private static JsonNode closed(JsonNode schema) {
        for (JsonNode parent : schema.findParents("$ref")) {
            ((ObjectNode) parent).put("unevaluatedProperties", false);
        }
        schema.at("/components/schemas").forEach(each -> {
            ((ObjectNode) each)
                    .findParents("$ref")
                    .forEach(use -> ((ObjectNode) use).put("unevaluatedProperties", false));
            each.path("allOf").forEach(base -> ((ObjectNode) base).remove("unevaluatedProperties"));
        });
        return schema;
    }
}
