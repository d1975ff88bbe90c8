package io.fastload.it.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fastload.it.harness.Certificate;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SafetyIT {
    @RegisterExtension
    final User user = new User();

    private static String job(Object files) {
        return "table: t\nsource: {files: \"" + files + "\"}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n";
    }

    @Test
    void onlyTheTokenFromTheConsolesOwnPagesChangesAnything() throws IOException {
        user.run("console", "--bind", "0.0.0.0").exits(2, "token_file");
        user.write("token", Api.TOKEN + "\n");
        user.write("reader", "r3ad");
        user.useSite(
                "token_file: token\nconsole: {read_token_file: reader, folders: [in], url: \"https://loads.example\"}");
        Api api = new Api(user);
        Map<String, String> body = Map.of("yaml", job(user.folder().resolve("in")));
        for (String path : List.of(
                "/api/runs", "/api/openapi.json", "/api/nothing", "/api//runs", "/x/../api/runs", "/%61pi/runs")) {
            assertThat(api.send("GET", path, null).statusCode()).as(path).isEqualTo(401);
        }
        assertThat(api.send("GET", "/", null)
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .contains("default-src 'self'", "frame-ancestors 'none'");
        api.call(401, "GET", "/runs", null, "Authorization", "Bearer " + Api.TOKEN + "x");
        assertThat(api.call(200, "GET", "/session", null, "Authorization", "Bearer r3ad")
                        .path("writes")
                        .asBoolean())
                .isFalse();
        api.call(403, "PUT", "/jobs/t", body, "Authorization", "Bearer r3ad");
        for (String origin : List.of("http://other.example", "null", "http://127.0.0.1:1")) {
            api.call(403, "PUT", "/jobs/t", body, "Origin", origin);
        }
        api.call(403, "GET", "/runs", null, "Sec-Fetch-Site", "cross-site");
        api.call(415, "PUT", "/jobs/t", body, "Content-Type", "text/plain");
        api.call(413, "PUT", "/jobs/t", Map.of("yaml", "#".repeat(300_000)));
        api.call(400, "GET", "/jobs/..%2Flog", null);
        assertThat(statusFor("other.example", api)).contains("403");
        assertThat(statusFor("loads.example", api)).contains("200");
        assertThat(api.get("/jobs").path("jobs")).isEmpty();
        api.call(200, "PUT", "/jobs/t", body, "Origin", "https://loads.example");
    }

    @Test
    void jobsReadOnlyUnderTheAllowedFolders() throws IOException {
        user.useSite("console: {folders: [in]}");
        Path inside = user.write("in/a.csv", "id,v\n1,a\n");
        Path outside = user.write("inner/secret.csv", "id,hidden\n1,a\n");
        Api api = new Api(user);
        for (Object files : List.of(
                outside,
                inside.getParent() + "/../inner",
                inside.getParent() + "/{.,x}{.,x}/inner",
                inside.getParent() + "*",
                "in/a.csv",
                "hdfs://127.0.0.1:1" + inside)) {
            assertThat(api.call(400, "PUT", "/jobs/t", Map.of("yaml", job(files)))
                            .path("setting")
                            .asText())
                    .as(files.toString())
                    .isEqualTo("source.files");
            api.call(400, "POST", "/columns", Map.of("yaml", job(files)));
        }
        api.save("t", 0, job(inside.getParent()));
        api.end(api.start(Map.of("job", "t")), "succeeded");
        Files.createSymbolicLink(inside.resolveSibling("b.csv"), outside);
        assertThat(api.call(400, "POST", "/preview", Map.of("yaml", job(inside.getParent())))
                        .path("error")
                        .asText())
                .contains("console.folders")
                .doesNotContain("hidden");
        assertThat(api.end(api.start(Map.of("job", "t")), "failed")
                        .at("/diagnosis/cause")
                        .asText())
                .contains("console.folders");
    }

    private static String statusFor(String host, Api api) throws IOException {
        try (Socket socket = new Socket(api.url.getHost(), api.url.getPort())) {
            socket.getOutputStream()
                    .write(("GET / HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void withTlsItServesItsPagesItsRunsAndItsMetricsOverThatAlone() throws Exception {
        Certificate certificate = Certificate.make(user, "tls");
        user.write("token", Api.TOKEN);
        user.useSite("token_file: token\nconsole: {folders: [in], tls: {certificate: tls.pem, key: tls.key}}");

        Api api = new Api(user, HttpClient.newBuilder().sslContext(certificate.trusted()));

        assertThat(api.url.getScheme()).isEqualTo("https");
        assertThat(api.send("GET", "/", null).body()).contains("<title>FastLoad");
        api.save(
                "t",
                0,
                "table: t\nsource: {files: \"" + user.write("in/t.csv", "id,v\n1,a\n")
                        + "\"}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\n");
        api.end(api.start(Map.of("job", "t")), "succeeded");
        assertThat(api.send("GET", "/metrics", null).statusCode()).isEqualTo(401);
        assertThat(api.metrics()).contains("fastload_load_last_success_timestamp_seconds{table=\"t\"}");
        assertThatThrownBy(() -> api.send("GET", "http://" + api.url.getAuthority() + "/", null))
                .hasCauseInstanceOf(IOException.class);

        certificate.renew();
        certificate.awaitAt(api.url.getPort());
    }
}
