package io.fastload.cli.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.ImmutableMap;
import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.views.internal.CollectorWatch;
import io.fastload.cli.site.SiteTopics;
import io.fastload.collect.CollectorClient;
import io.fastload.collect.format.Packets;
import io.fastload.collect.format.Sighting;
import io.fastload.collect.land.Quarantine;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.topic.Topic;
import io.fastload.collect.topic.TopicSpec;
import io.fastload.collect.topic.Trial;
import io.fastload.rules.RuleException;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Packets: trying a topic on one, tapping live ones, and those that were rejected. */
record PacketOperations(SiteTopics topics, CollectorWatch watch) {
    private static final int MOST_SHOWN = 500;
    private static final int MOST_TAPPED = 20;
    private static final int MOST_AT_ONCE = 4;

    /** @param row as JSON text, since a browser would round a u64 */
    record Row(String table, String row) {}

    /** What a published revision makes of the packet. */
    record Verdict(Env env, int revision, @Nullable String problem) {}

    record Tried(
            String hex,
            List<Sighting> fields,
            int fieldCount,
            List<Row> rows,
            int rowCount,
            List<Trial.Dropped> dropped,
            @Nullable String problem,
            int problemOffset,
            List<Verdict> published) {}

    record Held(String collector, @JsonUnwrapped Quarantine.Held held) {}

    Map<String, Operation> all() {
        Places places = new Places(MOST_AT_ONCE, "calls to collectors");
        return Map.of(
                "tryTopic",
                this::attempt,
                "tapTopic",
                places.limit(this::tap),
                "listRejectedPackets",
                places.limit(this::rejected),
                "replayPackets",
                places.limit(this::replay));
    }

    /** With no packet, it only checks the topic. */
    private Object attempt(Call call) {
        TopicSpec spec = TopicOperations.fileOf(topics, call).spec();
        Optional<byte[]> packet = call.find("hex")
                .map(Trial::fromHex)
                .or(() -> call.find("body").map(body -> Packets.wrap(spec.topic(), body.getBytes(UTF_8))));
        if (packet.isEmpty()) {
            return new Tried("", List.of(), 0, List.of(), 0, List.of(), null, -1, List.of());
        }
        Trial trial = Trial.of(new Topic(spec), packet.get(), true);
        return new Tried(
                HexFormat.of().formatHex(packet.get()),
                trial.fields().stream().limit(MOST_SHOWN).toList(),
                trial.fields().size(),
                trial.rows().stream()
                        .limit(MOST_SHOWN)
                        .map(row -> new Row(row.table(), row.json()))
                        .toList(),
                trial.rows().size(),
                trial.dropped(),
                trial.problem(),
                trial.problemOffset(),
                topics.all().stream()
                        .filter(standing -> standing.spec().topic() == spec.topic())
                        .map(standing -> verdictOf(standing, packet.get()))
                        .toList());
    }

    private static Verdict verdictOf(Topics.Standing standing, byte[] packet) {
        String problem;
        try {
            problem = Trial.of(new Topic(standing.spec()), packet, false).problem();
        } catch (RuleException e) {
            problem = "the console cannot run this revision: " + e.problem();
        }
        return new Verdict(standing.env(), standing.current().number(), problem);
    }

    private Object tap(Call call) {
        if (call.find("topic").isEmpty() && call.find("yaml").isEmpty()) {
            throw new FastLoadException(Fault.USAGE, "give the topic's number as topic, or its file as yaml");
        }
        long topic = numberOf(call)
                .orElseGet(() -> TopicOperations.fileOf(topics, call).spec().topic());
        List<CollectorClient.Reply<CollectorClient.Tapped>> replies =
                collectorsOf(call).tap(topic);
        return ImmutableMap.of(
                "collectors",
                replies.size(),
                "packets",
                valuesOf(replies)
                        .flatMap(tapped -> tapped.packets().stream())
                        .limit(MOST_TAPPED)
                        .map(HexFormat.of()::formatHex)
                        .toList(),
                "problems",
                problemsOf(replies));
    }

    private Object rejected(Call call) {
        List<CollectorClient.Reply<CollectorClient.Quarantined>> replies =
                collectorsOf(call).quarantine();
        List<Held> held = replies.stream()
                .filter(reply -> reply.value() != null)
                .flatMap(reply -> requireNonNull(reply.value()).topics().stream()
                        .map(topic -> new Held(reply.collector().id(), topic)))
                .filter(each -> numberOf(call)
                        .map(number -> number == each.held().topic())
                        .orElse(true))
                .toList();
        return ImmutableMap.of("collectors", replies.size(), "held", held, "problems", problemsOf(replies));
    }

    private Object replay(Call call) {
        Optional<Long> topic = numberOf(call);
        List<CollectorClient.Reply<CollectorClient.Replayed>> replies =
                collectorsOf(call).replay(topic.orElse(null));
        watch.forget();
        ToLongFunction<CollectorClient.Quarantined> count = all -> all.topics().stream()
                .filter(held -> topic.map(number -> number == held.topic()).orElse(true))
                .mapToLong(Quarantine.Held::packets)
                .sum();
        return ImmutableMap.of(
                "collectors",
                replies.size(),
                "before",
                valuesOf(replies)
                        .map(CollectorClient.Replayed::before)
                        .mapToLong(count)
                        .sum(),
                "after",
                valuesOf(replies)
                        .map(CollectorClient.Replayed::after)
                        .mapToLong(count)
                        .sum(),
                "problems",
                problemsOf(replies));
    }

    private CollectorClient collectorsOf(Call call) {
        return topics.collectors(TopicOperations.envOf(call));
    }

    private static Optional<Long> numberOf(Call call) {
        return call.find("topic").map(any -> call.input().path("topic").asLong());
    }

    private static <T> Stream<T> valuesOf(List<CollectorClient.Reply<T>> replies) {
        return replies.stream().map(CollectorClient.Reply::value).filter(Objects::nonNull);
    }

    private static <T> List<String> problemsOf(List<CollectorClient.Reply<T>> replies) {
        return replies.stream()
                .map(CollectorClient.Reply::problem)
                .filter(Objects::nonNull)
                .toList();
    }
}
