package io.fastload.ingest.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.fastload.sst.internal.http.HttpService;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The pages that monitoring reads. They change nothing and show no data, so they need no token until there are teams to keep apart. */
public record Probes(BooleanSupplier listening, Supplier<List<String>> notReady, Supplier<byte[]> metrics) {
    /** @param trusted whether a caller may see the names of tables */
    List<HttpService.Route> routes(Predicate<HttpExchange> trusted) {
        return List.of(
                new HttpService.Route(
                        "(GET|HEAD) /health",
                        exchange -> verdict(
                                exchange,
                                listening.getAsBoolean()
                                        ? List.of()
                                        : List.of("it is not listening for Redis clients"))),
                new HttpService.Route("(GET|HEAD) /ready", exchange -> {
                    List<String> reasons = notReady.get();
                    verdict(
                            exchange,
                            reasons.isEmpty() || trusted.test(exchange)
                                    ? reasons
                                    : List.of("it is not ready. The reasons need a token"));
                }),
                new HttpService.Route("(GET|HEAD) /metrics", exchange -> {
                    if (trusted.test(exchange)) {
                        HttpService.send(
                                exchange, HttpURLConnection.HTTP_OK, HttpService.PROMETHEUS_TEXT, metrics.get());
                    } else {
                        exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
                        exchange.sendResponseHeaders(HttpURLConnection.HTTP_UNAUTHORIZED, -1);
                    }
                }),
                new HttpService.Route("(?!GET |HEAD ).*", HttpService.status(HttpURLConnection.HTTP_BAD_METHOD)));
    }

    private static void verdict(HttpExchange exchange, List<String> problems) throws IOException {
        HttpService.send(
                exchange,
                problems.isEmpty() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE,
                "text/plain; charset=utf-8",
                ((problems.isEmpty() ? "ok" : String.join("\n", problems)) + "\n").getBytes(UTF_8));
    }
}
