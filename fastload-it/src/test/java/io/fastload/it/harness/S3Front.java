package io.fastload.it.harness;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.http.Header;
import org.apache.http.HttpHost;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.message.BasicHttpEntityEnclosingRequest;
import org.apache.http.util.EntityUtils;

/** Passes requests on to an S3 server, notes each, and spoils those that a test chooses. */
public final class S3Front implements AutoCloseable {
    public enum Trouble {
        NONE,
        THROTTLED,
        SERVER_ERROR,
        ANSWER_LOST,
        CONDITION_IGNORED
    }

    /** Each as its method, its path and query, and any range or source of a copy. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    public volatile Function<String, Trouble> trouble = request -> Trouble.NONE;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final CloseableHttpClient client = HttpClients.custom()
            .setMaxConnPerRoute(32)
            .setMaxConnTotal(32)
            .disableContentCompression()
            .build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final S3 behind;

    public S3Front(S3 behind) throws IOException {
        this.behind = behind;
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                pass(exchange);
            }
        });
        server.start();
    }

    public S3 s3() {
        return behind.through(server.getAddress().getPort());
    }

    private void pass(HttpExchange exchange) throws IOException {
        String line = exchange.getRequestMethod() + " " + exchange.getRequestURI()
                + Stream.of("Range", "X-amz-copy-source")
                        .filter(exchange.getRequestHeaders()::containsKey)
                        .map(name ->
                                " " + name + "=" + exchange.getRequestHeaders().getFirst(name))
                        .collect(Collectors.joining());
        requests.add(line);
        BasicHttpEntityEnclosingRequest request = new BasicHttpEntityEnclosingRequest(
                exchange.getRequestMethod(), exchange.getRequestURI().toString());
        request.setEntity(new ByteArrayEntity(exchange.getRequestBody().readAllBytes()));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (!name.matches("(?i)content-length|transfer-encoding|expect")) {
                values.forEach(value -> request.addHeader(name, value));
            }
        });
        Trouble chosen = trouble.apply(line);
        if (chosen == Trouble.THROTTLED || chosen == Trouble.SERVER_ERROR) {
            exchange.sendResponseHeaders(chosen == Trouble.THROTTLED ? 503 : 500, -1);
            return;
        }
        try (CloseableHttpResponse answer = client.execute(new HttpHost("127.0.0.1", behind.port()), request)) {
            byte[] body = answer.getEntity() == null ? new byte[0] : EntityUtils.toByteArray(answer.getEntity());
            int status = answer.getStatusLine().getStatusCode();
            if (chosen == Trouble.CONDITION_IGNORED && status == 412) {
                exchange.sendResponseHeaders(200, -1);
            } else if (chosen != Trouble.ANSWER_LOST) {
                for (Header header : answer.getAllHeaders()) {
                    if (!header.getName().matches("(?i)transfer-encoding")) {
                        exchange.getResponseHeaders().add(header.getName(), header.getValue());
                    }
                }
                exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.stop(0);
        threads.shutdownNow();
        client.close();
    }
}
