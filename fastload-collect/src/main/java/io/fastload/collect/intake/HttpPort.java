package io.fastload.collect.intake;

import com.google.common.io.ByteStreams;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.fastload.collect.format.PacketException;
import io.fastload.collect.format.Packets;
import io.fastload.collect.intake.internal.Senders;
import io.fastload.collect.spool.Appender;
import io.fastload.collect.spool.Chunk;
import io.fastload.collect.watch.Meters;
import io.fastload.collect.watch.Troubles;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.internal.http.HttpService;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A collector's HTTP port: batches of packets, its metrics, and the calls of commands and consoles. */
public final class HttpPort implements Closeable {
    private static final int BATCHES_AT_ONCE = 16;
    private static final int BATCH_SECONDS = 20;

    /** A call that needs the site's token. Its answer is sent as JSON. */
    public interface Call {
        /** @param topic the number after its name in the path, if any */
        Object answer(@Nullable Long topic) throws IOException, InterruptedException;
    }

    private record Answer(int status, Object json) {
        static Answer refusal(int status, String why) {
            return new Answer(status, Map.of("error", why));
        }
    }

    private final Appender spool;
    private final Meters meters;
    private final Troubles troubles;
    private final Map<String, Call> calls;
    private final @Nullable Predicate<String> admits;
    private final Semaphore batches = new Semaphore(BATCHES_AT_ONCE);

    private final HttpService server;
    private final Senders senders;

    /** For batches alone, if they need TLS. Commands and Prometheus keep the plain port. */
    private final @Nullable HttpService secure;

    /** @param admits judges an Authorization header; null to take calls from this machine only */
    public HttpPort(
            InetSocketAddress address,
            Appender spool,
            Meters meters,
            Troubles troubles,
            Map<String, Call> calls,
            @Nullable Predicate<String> admits) {
        this(address, spool, meters, troubles, calls, admits, Senders.ANY);
    }

    /** With TLS, batches go to the port after this one. */
    public HttpPort(
            InetSocketAddress address,
            Appender spool,
            Meters meters,
            Troubles troubles,
            Map<String, Call> calls,
            @Nullable Predicate<String> admits,
            Senders senders) {
        this.senders = senders;
        this.spool = spool;
        this.meters = meters;
        this.troubles = troubles;
        this.calls = calls;
        this.admits = admits;
        server = new HttpService(address, null);
        secure = senders.tls() == null
                ? null
                : new HttpService(
                        new InetSocketAddress(address.getAddress(), address.getPort() == 0 ? 0 : address.getPort() + 1),
                        senders.tls());
        if (secure != null) {
            secure.start(List.of(new HttpService.Route("POST /packets", notFromPages(this::packets))));
        }
        server.start(List.of(
                new HttpService.Route("GET /metrics", this::metrics),
                new HttpService.Route("GET /health", exchange -> send(exchange, health(200))),
                new HttpService.Route("GET /ready", exchange -> send(exchange, health(spool.isFull() ? 503 : 200))),
                new HttpService.Route(
                        "POST /packets",
                        secure == null
                                ? notFromPages(this::packets)
                                : exchange -> refuse(exchange, 403, "batches need TLS, on port " + securePort())),
                new HttpService.Route(".*", notFromPages(exchange -> send(exchange, call(exchange))))));
    }

    /** 0 if it has none. */
    public int securePort() {
        return secure == null ? 0 : secure.port();
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {

        try {
            // So that batches which are on disk are told so.
            if (batches.tryAcquire(BATCHES_AT_ONCE, 2, TimeUnit.SECONDS)) {
                batches.release(BATCHES_AT_ONCE);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        server.close();
        if (secure != null) {
            secure.close();
        }
    }

    private void metrics(HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", HttpService.PROMETHEUS_TEXT);
        exchange.sendResponseHeaders(200, 0);
        meters.writeTo(exchange.getResponseBody());
    }

    private Answer health(int status) {
        return new Answer(status, Map.of("problems", troubles.all()));
    }

    private static HttpHandler notFromPages(HttpHandler handler) {
        return exchange -> {
            if (HttpService.isFromWebPage(exchange)) {
                send(exchange, Answer.refusal(403, "a web page may not call a collector"));
            } else {
                handler.handle(exchange);
            }
        };
    }

    private void packets(HttpExchange exchange) throws IOException {
        if (senders.token() != null && !senders.token().header().test(HttpService.authorizationOf(exchange))) {
            exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            refuse(exchange, 401, "a batch needs the senders' token, as Authorization: Bearer TOKEN");
            return;
        }
        if (spool.isFull() || !batches.tryAcquire()) {
            refuse(exchange, 503, "the collector has no room now, and took none of the batch");
            return;
        }
        try {
            send(exchange, take(exchange.getRequestBody().readNBytes(Chunk.MOST_BYTES + 1)));
        } finally {
            batches.release();
        }
    }

    private static void refuse(HttpExchange exchange, int status, String why) throws IOException {
        ByteStreams.exhaust(ByteStreams.limit(exchange.getRequestBody(), Chunk.MOST_BYTES));
        send(exchange, Answer.refusal(status, why));
    }

    private Answer take(byte[] batch) {
        if (batch.length > Chunk.MOST_BYTES) {
            return Answer.refusal(413, "a batch has at most 8 MiB");
        }
        try {
            int packets = Packets.count(batch);
            return packets == 0
                            || spool.append(batch)
                                    .completeOnTimeout(false, BATCH_SECONDS, TimeUnit.SECONDS)
                                    .join()
                    ? new Answer(200, Map.of("packets", packets))
                    : Answer.refusal(503, "the batch is not known to be on disk");
        } catch (PacketException e) {
            return Answer.refusal(400, "none of the batch was taken: " + e.reason(0));
        }
    }

    private Answer call(HttpExchange exchange) {
        Matcher parts = Pattern.compile("POST /(\\w+)(?:/(\\d{1,10}))?")
                .matcher(exchange.getRequestMethod() + " "
                        + exchange.getRequestURI().getPath());
        Call call = parts.matches() ? calls.get(parts.group(1)) : null;
        if (call == null) {
            return Answer.refusal(404, "a collector takes POST /packets, and GET /metrics, /health and /ready");
        }
        if (admits == null
                ? !exchange.getRemoteAddress().getAddress().isLoopbackAddress()
                : !admits.test(HttpService.authorizationOf(exchange))) {
            return Answer.refusal(403, "this call needs the token of the site file's token_file");
        }
        try {
            return new Answer(200, call.answer(parts.group(2) == null ? null : Long.valueOf(parts.group(2))));
        } catch (IOException | InterruptedException | FastLoadException e) {
            return Answer.refusal(
                    503,
                    FastLoadException.wrap(Fault.UNAVAILABLE, "cannot answer", e)
                            .problem());
        }
    }

    private static void send(HttpExchange exchange, Answer answer) throws IOException {

        if (answer.status() == 503) {
            exchange.getResponseHeaders().set("Retry-After", "1");
        }
        HttpService.send(exchange, answer.status(), "application/json", Json.write(answer.json()));
    }
}
