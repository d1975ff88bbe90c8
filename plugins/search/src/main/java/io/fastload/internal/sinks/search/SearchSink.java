package io.fastload.internal.sinks.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import io.fastload.sst.Json;
import io.fastload.sst.internal.sink.Rejections;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkTable;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The job's index is an alias. A whole load fills a new index, which then takes the alias in one step. */
final class SearchSink implements Sink {
    private final SearchClient client;
    private final String alias;
    private final Documents documents;
    private final SinkTable table;

    /** Marks an index as FastLoad's for this alias, with the mappings that it was made for. */
    private final Map<String, String> mark;

    SearchSink(SearchClient client, SinkTable table) {
        this.client = client;
        this.table = table;
        alias = table.place();
        documents = new Documents(table);
        mark = ImmutableMap.of(
                "fastload_alias",
                alias,
                "fastload_schema",
                Hashing.sha256().hashBytes(Json.write(documents.properties())).toString());
    }

    /** The index behind the alias, unless its mappings are those of other columns. */
    @Override
    public String holder() throws IOException {
        Set<Map.Entry<String, JsonNode>> behind =
                client.get("/" + alias + "/_mapping").properties();
        if (behind.stream().anyMatch(index -> index.getKey().equals(alias))) {
            throw new IOException("there is an index called " + alias
                    + ", and FastLoad needs that name for an alias. Delete the index, or choose another name");
        }
        for (Map.Entry<String, JsonNode> index : behind) {
            if (!markOf(index.getValue()).has("fastload_alias")) {
                throw new IOException("the alias " + alias + " leads to " + index.getKey()
                        + ", which FastLoad did not make. Remove the alias, or choose another name");
            }
        }
        return behind.stream()
                .filter(index -> behind.size() == 1 && markOf(index.getValue()).equals(Json.tree(mark)))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("");
    }

    @Override
    public Opening begin(boolean whole) throws IOException {
        if (!whole) {
            return new Opening(alias, false);
        }
        deleteUnused();
        String index = alias + "-" + table.version() + "-"
                + UUID.randomUUID().toString().substring(0, 4);
        client.send(
                "PUT",
                "/" + index,
                Map.of(
                        "settings",
                        Map.of("refresh_interval", "-1"),
                        "mappings",
                        Map.of("_meta", mark, "dynamic", false, "properties", documents.properties())));
        return new Opening(index, true);
    }

    @Override
    public Writer writer(String target, Rejections rejections) {
        return new BulkWriter(
                client,
                "/" + target + "/_bulk?filter_path=errors,items.*.status,items.*.error"
                        + (target.equals(alias) ? "&require_alias=true" : ""),
                documents,
                rejections);
    }

    @Override
    public void list(Listing keys) {
        throw new IllegalStateException("a whole load's index starts empty");
    }

    @Override
    public void finish(String target) throws IOException {
        client.call("POST", "/" + target + "/_refresh", "application/json", new byte[0]);
        if (target.equals(alias)) {
            return;
        }
        client.send("PUT", "/" + target + "/_settings", Collections.singletonMap("refresh_interval", null));
        client.send(
                "POST",
                "/_aliases",
                Map.of(
                        "actions",
                        Stream.concat(
                                        aliased().stream()
                                                .map(old -> Map.of("remove", Map.of("index", old, "alias", alias))),
                                        Stream.of(Map.of("add", Map.of("index", target, "alias", alias))))
                                .toList()));
        deleteUnused();
    }

    @Override
    public void close() {}

    private List<String> aliased() throws IOException {
        return ImmutableList.copyOf(client.get("/_alias/" + alias).fieldNames());
    }

    /** Only those that have its mark: earlier loads', and those of loads that were cut short. */
    private void deleteUnused() throws IOException {
        List<String> used = aliased();
        for (Map.Entry<String, JsonNode> index : client.get("/" + alias + "-*/_mapping?filter_path=*.mappings._meta")
                .properties()) {
            if (!used.contains(index.getKey())
                    && markOf(index.getValue()).path("fastload_alias").asText().equals(alias)) {
                client.delete("/" + index.getKey());
            }
        }
    }

    private static JsonNode markOf(JsonNode index) {
        return index.path("mappings").path("_meta");
    }
}
