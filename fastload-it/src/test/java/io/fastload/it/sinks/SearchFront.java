package io.fastload.it.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A proxy that gives OpenSearch the TLS and the password which its plain build lacks, and can say that it is too busy. */
final class SearchFront implements AutoCloseable {
    /** How many of the next bulk requests get 429. */
    final AtomicInteger refusals = new AtomicInteger();

    /** Runs after each bulk request has reached the server. */
    volatile Runnable afterBulk = () -> {};

    private final HttpsServer server =
            HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    SearchFront(Path keyStore, String login, int port) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(keyStore.toFile(), "secret".toCharArray()), "secret".toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        String authorization = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] body = exchange.getRequestBody().readAllBytes();
                boolean bulk = exchange.getRequestURI().getPath().endsWith("_bulk");
                if (!authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                    exchange.sendResponseHeaders(401, -1);
                } else if (bulk && refusals.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                    exchange.sendResponseHeaders(429, -1);
                } else {
                    HttpResponse<byte[]> answer = client.sendAsync(
                                    HttpRequest.newBuilder(
                                                    URI.create("http://127.0.0.1:" + port + exchange.getRequestURI()))
                                            .header("Content-Type", bulk ? "application/x-ndjson" : "application/json")
                                            .method(
                                                    exchange.getRequestMethod(),
                                                    HttpRequest.BodyPublishers.ofByteArray(body))
                                            .build(),
                                    HttpResponse.BodyHandlers.ofByteArray())
                            .join();
                    if (bulk) {
                        afterBulk.run();
                    }
                    exchange.sendResponseHeaders(answer.statusCode(), answer.body().length);
                    exchange.getResponseBody().write(answer.body());
                }
            }
        });
        server.start();
    }

    String url() {
        return "https://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
