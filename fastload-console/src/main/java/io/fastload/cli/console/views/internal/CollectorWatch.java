package io.fastload.cli.console.views.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.collect.CollectorClient;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.Roster;
import io.fastload.collect.registry.TopicLog;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.watch.Vigil;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The collectors as they answer now. */
public final class CollectorWatch {
    private static final int FEWEST_REJECTED = 3;

    /**
     * @param up whether it answers
     * @param recent each topic's packets of the last ten minutes, by its name
     */
    public record Seen(
            @JsonUnwrapped Roster.Member member,
            boolean up,
            List<String> problems,
            Map<String, Vigil.Recent> recent,
            long quarantinedBytes) {}

    private record Address(String id, String http) {}

    private final Site site;
    private final TopicLog log;
    private final Watch<Address, Optional<CollectorClient.Reply<CollectorClient.Status>>> watch =
            new Watch<>(reply -> reply.map(CollectorClient.Reply::value).isEmpty(), address -> Optional.empty());
    private final AtomicLong edition = new AtomicLong();

    public CollectorWatch(Site site) {
        this.site = site;
        log = new TopicLog(site.repository());
    }

    /** Without those that have retired. */
    public List<Seen> look() {
        Map<Address, Roster.Member> members = Maps.uniqueIndex(
                new Roster(site.repository())
                        .all().stream().filter(member -> !member.retired()).toList(),
                member -> new Address(member.id(), member.http()));
        List<Optional<CollectorClient.Reply<CollectorClient.Status>>> replies =
                watch.look(List.copyOf(members.keySet()), edition.get(), address -> {
                    Roster.Member member = requireNonNull(members.get(address));
                    return Optional.of(new CollectorClient(
                                    site.repository(),
                                    member.env(),
                                    site.settings().token().get().bearer())
                            .status(member));
                });
        return Streams.zip(
                        members.values().stream(),
                        replies.stream(),
                        (member, reply) -> reply.map(CollectorClient.Reply::value)
                                .map(status -> new Seen(
                                        member, true, status.problems(), status.recent(), status.quarantinedBytes()))
                                .orElseGet(() -> new Seen(
                                        member,
                                        false,
                                        List.of(reply.map(CollectorClient.Reply::problem)
                                                .orElse("it does not answer")),
                                        Map.of(),
                                        0)))
                .toList();
    }

    /** The next look asks again. */
    public void forget() {
        edition.incrementAndGet();
    }

    /** Of collectors that are down or in trouble, and of topics that reject more than their error rate. */
    public List<String> warnings() {
        List<Seen> collectors = look();
        List<String> warnings = new ArrayList<>();
        for (Seen seen : collectors) {
            String who =
                    "Collector " + seen.member().id() + " in " + seen.member().env();
            if (!seen.up()) {
                warnings.add(who
                        + " is down, so its group's hours do not finish. Start it or, if it is gone, run: fastload collectors --forget "
                        + seen.member().id());
            } else {
                seen.problems().forEach(problem -> warnings.add(who + ": " + problem));
            }
        }
        Topics topics = collectors.isEmpty() ? Topics.NONE : log.read();
        for (Topics.Standing topic : Arrays.stream(Env.values())
                .flatMap(env -> topics.in(env).stream())
                .toList()) {
            List<Vigil.Recent> counts = collectors.stream()
                    .filter(seen -> seen.member().env() == topic.env())
                    .flatMap(seen ->
                            Stream.ofNullable(seen.recent().get(topic.spec().name())))
                    .toList();
            long packets = counts.stream().mapToLong(Vigil.Recent::packets).sum();
            long rejected = counts.stream().mapToLong(Vigil.Recent::rejected).sum();
            if (rejected >= FEWEST_REJECTED
                    && rejected >= packets * topic.spec().alerts().errorRate()) {
                warnings.add("Topic " + topic.spec().name() + " in " + topic.env() + " rejected "
                        + Units.count(rejected) + " of its " + Units.count(packets)
                        + " packets in the last ten minutes. A rejected packet is in no table until it is replayed.");
            }
        }
        return warnings;
    }
}
