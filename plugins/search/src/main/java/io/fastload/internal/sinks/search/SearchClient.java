package io.fastload.internal.sinks.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Json;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.slf4j.LoggerFactory;

/** Calls the REST API. While the server says that it is too busy, a call waits and asks again. */
final class SearchClient {
    static final int TOO_MANY_REQUESTS = 429;

    private static final Set<Integer> BUSY = Set.of(TOO_MANY_REQUESTS, 502, 503, 504);
    private static final int NOT_FOUND = 404;
    private static final int LONGEST_REASON = 300;

    private final String url;
    private final Optional<String> authorization;
    private final Optional<SSLSocketFactory> tls;

    SearchClient(SinkSettings settings, SinkAccess access) throws IOException {
        url = CharMatcher.is('/').trimTrailingFrom(settings.address());
        String user =
                !access.user().isEmpty() ? access.user() : settings.kind().equals("opensearch") ? "admin" : "elastic";
        authorization = Optional.of(access.password())
                .filter(given -> !given.isEmpty())
                .map(password ->
                        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
        tls = url.startsWith("https") ? Optional.of(access.tls().getSocketFactory()) : Optional.empty();
    }

    /** A missing node if there is no such index. */
    JsonNode get(String path) throws IOException {
        return call("GET", path, "application/json", new byte[0]);
    }

    void delete(String path) throws IOException {
        call("DELETE", path, "application/json", new byte[0]);
    }

    @CanIgnoreReturnValue
    JsonNode send(String method, String path, Object json) throws IOException {
        return call(method, path, "application/json", Json.write(json));
    }

    @CanIgnoreReturnValue
    JsonNode call(String method, String path, String type, byte[] body) throws IOException {
        Backoff backoff = new Backoff();
        while (true) {
            Answer answer = once(method, path, type, body);
            if (answer.status() / 100 == 2) {
                return Json.read(answer.body().getBytes(UTF_8), JsonNode.class);
            }
            if (answer.status() == NOT_FOUND && body.length == 0) {
                return MissingNode.getInstance();
            }
            String problem = url + " answered " + answer.status() + ": " + reasonIn(answer.body());
            if (!BUSY.contains(answer.status())) {
                throw new IOException(problem);
            }
            backoff.pause(problem, answer.status() == TOO_MANY_REQUESTS ? Timeouts.work() : Timeouts.step());
        }
    }

    static String reasonOf(JsonNode error) {
        return error.path("reason").asText(error.asText())
                + (error.has("caused_by") ? ": " + reasonOf(error.path("caused_by")) : "");
    }

    private record Answer(int status, String body) {}

    private Answer once(String method, String path, String type, byte[] body) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        if (connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(tls.orElseThrow());
        }
        Duration patience = Timeouts.step().multipliedBy(3);
        connection.setConnectTimeout(Ints.saturatedCast(Timeouts.step().toMillis()));
        connection.setReadTimeout(Ints.saturatedCast(patience.toMillis()));
        connection.setInstanceFollowRedirects(false);
        connection.setRequestMethod(method);
        connection.setRequestProperty("Accept", "application/json");
        authorization.ifPresent(header -> connection.setRequestProperty("Authorization", header));
        try {
            if (body.length > 0) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", type);
                connection.setFixedLengthStreamingMode(body.length);
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body);
                }
            }
            int status = connection.getResponseCode();
            try (InputStream in = status / 100 == 2 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Answer(status, in == null ? "" : new String(in.readAllBytes(), UTF_8));
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(SearchClient.class).warn("Cannot call {}", path, e);
            throw new IOException(url + ": " + FastLoadException.describe(e));
        }
    }

    private static String reasonIn(String body) {
        try {
            return Ascii.truncate(
                    reasonOf(Json.read(body.getBytes(UTF_8), JsonNode.class).path("error")), LONGEST_REASON, "...");
        } catch (IOException e) {
            return Spelling.quote(body);
        }
    }
}
