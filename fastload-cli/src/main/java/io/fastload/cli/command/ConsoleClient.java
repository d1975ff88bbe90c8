package io.fastload.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.Tls;
import io.fastload.sst.Actor;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.internal.Timeouts;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/**
 * Calls a console's API.
 *
 * @param tls null to trust what Java does
 */
record ConsoleClient(URI url, Secret token, @Nullable Tls tls) {
    /** Its failure is thrown as the console gave it. */
    @CanIgnoreReturnValue
    JsonNode call(String method, String path, @Nullable Object body) {
        try {
            HttpURLConnection call =
                    (HttpURLConnection) URI.create(url.toString().replaceFirst("/*(#.*)?$", "") + "/api/" + path)
                            .toURL()
                            .openConnection();
            if (tls != null && call instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(tls.client());
            }
            call.setRequestMethod(method);
            call.setInstanceFollowRedirects(false);
            call.setConnectTimeout((int) Timeouts.step().toMillis());
            call.setReadTimeout((int) Timeouts.step().multipliedBy(3).toMillis());
            call.setRequestProperty("Authorization", token.bearer());
            call.setRequestProperty("X-FastLoad-User", URLEncoder.encode(Actor.name(), UTF_8));
            if (body != null) {
                call.setRequestProperty("Content-Type", "application/json");
                call.setDoOutput(true);
                call.getOutputStream().write(Json.write(body));
            }
            int status = call.getResponseCode();
            try (InputStream in = status < HttpURLConnection.HTTP_BAD_REQUEST
                    ? call.getInputStream()
                    : requireNonNullElse(call.getErrorStream(), InputStream.nullInputStream())) {
                return answerOf(status, in.readAllBytes());
            }
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot reach the console at " + url, e);
        }
    }

    private JsonNode answerOf(int status, byte[] body) {
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
            throw new FastLoadException(
                    Fault.USAGE, "the console at " + url + " did not take the token. Give it with --token-file");
        }
        JsonNode answer;
        try {
            answer = Json.read(body, JsonNode.class);
        } catch (IOException e) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE, url + " answered " + status + ", and not as a console does", e);
        }
        if (status >= HttpURLConnection.HTTP_MULT_CHOICE) {
            throw new FastLoadException(
                    Fault.of(answer.path("exit_code").asInt(1)),
                    answer.path("error").asText("the console answered " + status));
        }
        return answer;
    }
}
