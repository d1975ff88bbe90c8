package io.fastload.collect;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.collect.land.Quarantine;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.Roster;
import io.fastload.collect.watch.Vigil;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Json;
import io.fastload.sst.Parallel;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calls the collectors of an environment, all at once. */
public final class CollectorClient {
    private static final int AT_ONCE = 16;
    private static final int CONNECT_MILLIS = 2000;

    /**
     * @param revisions the number of each running topic's, by its name
     * @param recent its packets of the last ten minutes. A collector of release 0.1 tells none
     */
    public record Status(
            Map<String, Integer> revisions,
            List<String> problems,
            Map<String, Vigil.Recent> recent,
            long quarantinedBytes) {
        public Status {
            recent = requireNonNullElse(recent, Map.of());
        }

        public Status(Map<String, Integer> revisions, List<String> problems) {
            this(revisions, problems, Map.of(), 0);
        }
    }

    /** The tables that have rows on a collector's disk, once all its packets so far are parsed. */
    public record Unshipped(Set<String> tables) {}

    public record Tapped(List<byte[]> packets) {}

    public record Quarantined(List<Quarantine.Held> topics) {
        public long packets() {
            return topics.stream().mapToLong(Quarantine.Held::packets).sum();
        }
    }

    public record Replayed(Quarantined before, Quarantined after) {}

    /** It has a value or a problem. */
    public record Reply<T>(
            Roster.Member collector,
            @Nullable T value,
            @Nullable String problem) {}

    private final List<Roster.Member> collectors;
    private final String authorization;

    /** @param authorization the header that has the site's token */
    public CollectorClient(Repository repository, Env env, String authorization) {
        collectors = new Roster(repository).active(env);
        this.authorization = authorization;
    }

    /** Has them pick up what has been published now. */
    public List<Reply<Status>> refresh() {
        return ask("refresh", Status.class, Duration.ofSeconds(5));
    }

    /** As {@link #refresh}, of one. */
    public Reply<Status> status(Roster.Member collector) {
        return ask(collector, "refresh", Status.class, Duration.ofSeconds(5));
    }

    public List<Reply<Unshipped>> unshipped() {
        return ask("unshipped", Unshipped.class, Duration.ofSeconds(40));
    }

    public List<Reply<Tapped>> tap(long topic) {
        return ask("tap/" + topic, Tapped.class, Duration.ofSeconds(10));
    }

    public List<Reply<Quarantined>> quarantine() {
        return ask("quarantine", Quarantined.class, Duration.ofMinutes(2));
    }

    /** @param topic null for all */
    public List<Reply<Replayed>> replay(@Nullable Long topic) {
        return ask(topic == null ? "replay" : "replay/" + topic, Replayed.class, Duration.ofMinutes(4));
    }

    private <T> List<Reply<T>> ask(String path, Class<T> type, Duration patience) {
        return Parallel.map(collectors, AT_ONCE, collector -> ask(collector, path, type, patience));
    }

    private <T> Reply<T> ask(Roster.Member collector, String path, Class<T> type, Duration patience) {
        try {
            return new Reply<>(collector, Json.read(post(collector, path, patience), type), null);
        } catch (IOException | IllegalArgumentException e) {
            return new Reply<>(
                    collector,
                    null,
                    "collector " + collector.id() + " at " + collector.http() + ": " + FastLoadException.describe(e));
        }
    }

    private byte[] post(Roster.Member collector, String path, Duration patience) throws IOException {
        if (collector.http().isEmpty()) {
            throw new IOException("it has not started");
        }
        HttpURLConnection call = (HttpURLConnection)
                URI.create("http://" + collector.http() + "/" + path).toURL().openConnection(java.net.Proxy.NO_PROXY);
        try {
            call.setRequestMethod("POST");
            call.setRequestProperty("Authorization", authorization);
            call.setInstanceFollowRedirects(false);
            call.setConnectTimeout(CONNECT_MILLIS);
            call.setReadTimeout((int) patience.toMillis());
            if (call.getResponseCode() != HttpURLConnection.HTTP_OK && call.getErrorStream() != null) {
                throw new IOException(Json.read(call.getErrorStream().readAllBytes(), JsonNode.class)
                        .path("error")
                        .asText());
            }
            return call.getInputStream().readAllBytes();
        } finally {
            call.disconnect();
        }
    }
}
