package io.fastload.cli.console.http;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets the tabs that poll one page share a reply. Only a request with Cache-Control: max-age gets one, and any change ends them all. */
final class RecentReplies {
    private static final Pattern MAX_AGE = Pattern.compile("max-age=([1-9])");
    private static final long MOST_BYTES = 16 << 20;

    /** @param changes how many had been made by then */
    record Asked(String uri, boolean reads, boolean shares, long changes, Stopwatch age) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Reply(Asked asked, byte[] json) {}

    private final AtomicLong changes = new AtomicLong();
    private final Cache<String, Reply> replies = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MOST_BYTES)
            .<String, Reply>weigher((uri, reply) -> uri.length() + reply.json().length)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    Optional<byte[]> find(HttpServerRequest request, Call call) {
        Duration oldest = oldestFor(request);
        return Optional.ofNullable(replies.getIfPresent(keyOf(request, call)))
                .filter(reply -> reply.asked().changes() == changes.get()
                        && reply.asked().age().elapsed().compareTo(oldest) < 0)
                .map(Reply::json);
    }

    Asked begin(HttpServerRequest request, Call call) {
        return new Asked(
                keyOf(request, call),
                request.method().equals(HttpMethod.GET),
                !oldestFor(request).isZero(),
                changes.get(),
                Stopwatch.createStarted());
    }

    void end(Asked asked, byte[] json) {
        if (!asked.reads()) {
            changes.incrementAndGet();
        } else if (asked.shares()) {
            replies.put(asked.uri(), new Reply(asked, json));
        } else {
            // So that a poll never shows an older state than the page began with.
            replies.invalidate(asked.uri());
        }
    }

    /** No reply goes to another team than its own. */
    private static String keyOf(HttpServerRequest request, Call call) {
        return (call.team() == null ? "" : call.team().name()) + " " + request.uri();
    }

    private static Duration oldestFor(HttpServerRequest request) {
        Matcher header = MAX_AGE.matcher(Strings.nullToEmpty(request.getHeader("Cache-Control")));
        return request.method().equals(HttpMethod.GET) && header.matches()
                ? Duration.ofSeconds(Long.parseLong(header.group(1)))
                : Duration.ZERO;
    }
}
