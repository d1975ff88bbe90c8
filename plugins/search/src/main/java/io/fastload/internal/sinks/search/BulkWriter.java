package io.fastload.internal.sinks.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import io.fastload.rules.BadRowException;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.JsonText;
import io.fastload.rules.type.Kind;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.sink.BatchThread;
import io.fastload.sst.internal.sink.Rejections;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.layout.StoredValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Sends documents through the bulk API, one request while it fills the next. Those that the server is too busy for go again. */
final class BulkWriter implements Sink.Writer {
    private static final int REQUEST_BYTES = 4 << 20;
    private static final int LONGEST_ID = 512;
    private static final int NOT_FOUND = 404;
    private static final Set<Integer> BUSY = Set.of(SearchClient.TOO_MANY_REQUESTS, 503);

    @SuppressWarnings("ArrayRecordComponent") // Actions are never compared.
    private record Action(byte[] key, byte[] lines) {}

    private final SearchClient client;
    private final String path;
    private final Documents documents;
    private final Rejections rejections;
    private final BatchThread thread = new BatchThread(Timeouts.work().multipliedBy(2));
    private final ByteBuilder lines = new ByteBuilder();
    private final Cell id = new Cell();
    private List<Action> actions = new ArrayList<>();
    private long bytes;

    BulkWriter(SearchClient client, String path, Documents documents, Rejections rejections) {
        this.client = client;
        this.path = path;
        this.documents = documents;
        this.rejections = rejections;
    }

    @Override
    public void put(byte[] key, StoredValue value) throws IOException {
        if (!isId(key)) {
            rejections.add(key, "a document's id is from 1 to " + LONGEST_ID + " bytes of UTF-8");
            return;
        }
        try {
            begin("index", key);
            documents.append(value, lines);
            lines.append('\n');
        } catch (BadRowException e) {
            rejections.add(key, e.reason());
            return;
        }
        add(key);
    }

    @Override
    public void remove(byte[] key) throws IOException {
        if (isId(key)) {
            begin("delete", key);
            add(key);
        }
    }

    @Override
    public void flush() throws IOException {
        dispatch();
        thread.await();
    }

    @Override
    public void close() {
        thread.close();
    }

    private static boolean isId(byte[] key) {
        return key.length > 0 && key.length <= LONGEST_ID && Utf8.isWellFormed(key);
    }

    private void begin(String verb, byte[] key) {
        lines.setLength(0);
        lines.append("{\"" + verb + "\":{\"_id\":");
        id.set(key);
        JsonText.appendValue(Kind.STRING, id, lines);
        lines.append("}}\n");
    }

    private void add(byte[] key) throws IOException {
        actions.add(new Action(key, lines.toBytes()));
        bytes += lines.length();
        if (bytes >= REQUEST_BYTES) {
            dispatch();
        }
    }

    private void dispatch() throws IOException {
        List<Action> full = actions;
        actions = new ArrayList<>();
        bytes = 0;
        thread.start(() -> send(full));
    }

    private void send(List<Action> all) throws IOException {
        Backoff backoff = new Backoff();
        for (List<Action> left = all; !left.isEmpty(); ) {
            JsonNode answer = client.call(
                    "POST",
                    path,
                    "application/x-ndjson",
                    Bytes.concat(left.stream().map(Action::lines).toArray(byte[][]::new)));
            if (answer.path("items").size() != left.size()) {
                throw new IOException(
                        "the server answered for " + answer.path("items").size() + " of " + left.size() + " documents");
            }
            List<Action> again = new ArrayList<>();
            String reason = "";
            for (int i = 0; i < left.size(); i++) {
                JsonNode item = answer.path("items").get(i).elements().next();
                int status = item.path("status").asInt();
                if (BUSY.contains(status)) {
                    again.add(left.get(i));
                    reason = SearchClient.reasonOf(item.path("error"));
                } else if (item.has("error") || (status / 100 != 2 && status != NOT_FOUND)) {
                    rejections.add(left.get(i).key(), SearchClient.reasonOf(item.path("error")));
                }
            }
            backoff = again.size() < left.size() ? new Backoff() : backoff;
            left = again;
            if (!left.isEmpty()) {
                backoff.pause("the server stays too busy: " + reason, Timeouts.work());
            }
        }
    }
}
