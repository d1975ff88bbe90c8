package io.fastload.cli.console.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.BaseEncoding;
import io.fastload.cli.config.TopicFile;
import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.Refusal;
import io.fastload.cli.console.views.internal.CollectorWatch;
import io.fastload.cli.site.Site;
import io.fastload.cli.site.SiteTopics;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.Publication;
import io.fastload.collect.registry.Revision;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.topic.TopicSpec;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writing topics, and moving them from test to prod. */
public final class TopicOperations {
    private static final int HISTORY_SHOWN = 100;

    record Detail(
            SiteTopics.Listed listed, String yaml, @Nullable Integer earlier) {}

    /**
     * @param action publish, rollback or withdraw
     * @param revision that ran from then on; null for none
     * @param yaml null unless it was published then
     */
    record Change(
            Instant at,
            String by,
            Env env,
            String action,
            @Nullable Integer revision,
            @Nullable String yaml) {
        static Change of(Publication entry) {
            Revision added = entry.revision();
            return added != null
                    ? new Change(entry.at(), entry.by(), entry.env(), "publish", added.number(), added.yaml())
                    : new Change(
                            entry.at(),
                            entry.by(),
                            entry.env(),
                            entry.backTo() == 0 ? "withdraw" : "rollback",
                            entry.backTo() == 0 ? null : entry.backTo(),
                            null);
        }
    }

    private final SiteTopics topics;
    private final CollectorWatch collectors;

    public TopicOperations(Site site) {
        this(site, new CollectorWatch(site));
    }

    public TopicOperations(Site site, CollectorWatch collectors) {
        topics = new SiteTopics(site);
        this.collectors = collectors;
    }

    public Map<String, Operation> all() {
        return ImmutableMap.<String, Operation>builder()
                .put(
                        "listTopics",
                        call -> ImmutableMap.of(
                                "topics",
                                topics.all().stream().map(SiteTopics.Listed::of).toList(),
                                "collectors",
                                collectors.look(),
                                "warnings",
                                collectors.warnings()))
                .put("getTopic", this::detail)
                .put("listTopicChanges", this::history)
                .put("publishTopic", this::publish)
                .put(
                        "promoteTopic",
                        call -> topics.promote(
                                call.text("topic"),
                                call.input().path("revision").asInt(),
                                call.flag("force"),
                                call.by()))
                .put(
                        "rollBackTopic",
                        call -> topics.rollBack(
                                call.text("topic"),
                                envOf(call),
                                call.input().path("revision").asInt(),
                                call.flag("force"),
                                call.by()))
                .put(
                        "withdrawTopic",
                        call -> topics.withdraw(
                                call.text("topic"),
                                envOf(call),
                                call.input().path("revision").asInt(),
                                call.by()))
                .putAll(new PacketOperations(topics, collectors).all())
                .buildOrThrow();
    }

    static TopicFile fileOf(SiteTopics topics, Call call) {
        Map<String, byte[]> uploaded = new HashMap<>();
        call.input().path("files").forEachEntry((name, content) -> {
            if (!BaseEncoding.base64().canDecode(content.asText())) {
                throw new FastLoadException(Fault.USAGE, "the file " + Spelling.quote(name) + " is not in base64");
            }
            uploaded.put(name, BaseEncoding.base64().decode(content.asText()));
        });
        return TopicFile.parse(
                call.text("yaml"),
                uploaded,
                topic -> Stream.concat(
                                topics.all().stream().map(Topics.Standing::current),
                                topics.read().history(String.valueOf(topic)).stream()
                                        .map(Publication::revision)
                                        .filter(Objects::nonNull))
                        .map(Revision::spec)
                        .filter(spec -> spec.topic() == topic)
                        .map(TopicSpec::description));
    }

    static Env envOf(Call call) {
        return Env.valueOf(Ascii.toUpperCase(call.text("env")));
    }

    private Object detail(Call call) {
        Topics all = topics.read();
        List<Detail> found = Arrays.stream(Env.values())
                .flatMap(env -> all.find(env, call.text("topic")).stream())
                .map(standing -> new Detail(
                        SiteTopics.Listed.of(standing),
                        standing.current().yaml(),
                        standing.revisions().size() > 1
                                ? standing.revisions().get(1).number()
                                : null))
                .toList();
        if (found.isEmpty()) {
            throw Refusal.notFound("topic " + call.text("topic"));
        }
        return Map.of("environments", found);
    }

    private Object history(Call call) {
        List<Publication> entries = topics.read().history(call.text("topic"));
        if (entries.isEmpty()) {
            throw Refusal.notFound("topic " + call.text("topic"));
        }
        return ImmutableMap.of(
                "topic",
                entries.get(0).topic(),
                "changes",
                entries.stream().limit(HISTORY_SHOWN).map(Change::of).toList());
    }

    private Object publish(Call call) {
        TopicFile file = fileOf(topics, call);
        JsonNode seen = call.input().path("seen");
        return topics.publish(file, envOf(call), call.flag("force"), call.by(), now -> {
            if (seen.isObject()) {
                // A file that was given another number is a new topic.
                requireSeen(
                        now,
                        file.spec(),
                        envOf(call),
                        seen.path("topic").asLong(-1) == file.spec().topic() ? seen : Json.tree(Map.of()));
            }
        });
    }

    /** A promotion or a rollback in the other environment undoes nobody's work, and a revision there that the caller never saw would. */
    private static void requireSeen(Topics now, TopicSpec spec, Env target, JsonNode seen) {
        int newest = Math.max(seen.path("test").asInt(), seen.path("prod").asInt());
        for (Env env : Env.values()) {
            Optional<Topics.Standing> there =
                    now.find(env, String.valueOf(spec.topic())).or(() -> now.find(env, spec.name()));
            int running = there.map(standing -> standing.current().number()).orElse(0);
            if (env == target ? running != seen.path(env.toString()).asInt() : running > newest) {
                throw Refusal.conflict(there.map(standing -> seen.isEmpty()
                                        ? standing.spec().label() + " exists already"
                                        : standing.by() + " has since put revision " + running + " of "
                                                + standing.spec().label() + " in " + env)
                                .orElse(spec.label() + " has since been withdrawn from " + env)
                        + ". Nothing was published");
            }
        }
    }
}
