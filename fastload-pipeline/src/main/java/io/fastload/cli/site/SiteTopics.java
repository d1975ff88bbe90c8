package io.fastload.cli.site;

import io.fastload.cli.config.CollectSettings;
import io.fastload.cli.config.TopicFile;
import io.fastload.collect.CollectorClient;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.TopicLog;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.topic.TopicSpec;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A site's topics, as commands and the console change them. Each change is told to the collectors at once. */
public final class SiteTopics {
    /**
     * A topic after a change.
     *
     * @param revision null if it has been withdrawn
     * @param collectors how many are known to run it as it is now
     * @param problems of the others
     */
    public record Outcome(
            long topic, String name, Env env, @Nullable Integer revision, int collectors, List<String> problems) {}

    /** A topic in one environment. */
    public record Listed(
            long topic, String name, Env env, int revision, String format, List<String> tables, String by, Instant at) {
        public static Listed of(Topics.Standing standing) {
            TopicSpec spec = standing.spec();
            return new Listed(
                    spec.topic(),
                    spec.name(),
                    standing.env(),
                    standing.current().number(),
                    spec.format(),
                    List.copyOf(standing.current().tables().keySet()),
                    standing.by(),
                    standing.at());
        }
    }

    private final Site site;
    private final TopicLog log;

    public SiteTopics(Site site) {
        this.site = site;
        site.requireRepository();
        log = new TopicLog(site.repository());
    }

    public Topics read() {
        return log.read();
    }

    /** By number, with test before prod. */
    public List<Topics.Standing> all() {
        Topics topics = read();
        return Arrays.stream(Env.values())
                .flatMap(env -> topics.in(env).stream())
                .sorted(Comparator.comparingLong(standing -> standing.spec().topic()))
                .toList();
    }

    public Outcome publish(TopicFile file, Env env, boolean force, String by) {
        return publish(file, env, force, by, topics -> {});
    }

    /** @param precondition throws unless the topics are as the caller saw them */
    public Outcome publish(TopicFile file, Env env, boolean force, String by, Consumer<Topics> precondition) {
        return tell(env, file.spec(), Optional.of(file.applying(() -> {
            site.settings().console().requireWebhooks(file.spec().alerts().webhooks());
            return change(
                    env,
                    file.spec(),
                    new TopicLog.Terms(force, Set.of(), precondition),
                    by,
                    terms -> log.publish(env, file.yaml(), file.spec(), terms, by));
        })));
    }

    /** @param seen the revision that is meant, or 0 for whichever runs */
    public Outcome promote(String topic, int seen, boolean force, String by) {
        Topics.Standing tested = read().require(Env.TEST, topic);
        Topics.Standing promoted = change(
                Env.PROD,
                tested.spec(),
                TopicLog.Terms.of(force),
                by,
                terms -> log.promote(
                        topic,
                        seen == 0 && !terms.retyped().isEmpty()
                                ? tested.current().number()
                                : seen,
                        terms,
                        by));
        return tell(Env.PROD, promoted.spec(), Optional.of(promoted));
    }

    /** Stops a topic in one environment. Its tables stay, and its packets go to the quarantine. */
    public Outcome withdraw(String topic, Env env, int seen, String by) {
        TopicSpec spec = read().require(env, topic).spec();
        log.withdraw(env, topic, seen, by);
        return tell(env, spec, Optional.empty());
    }

    public Outcome rollBack(String topic, Env env, int seen, boolean force, String by) {
        return tell(env, read().require(env, topic).spec(), log.rollBack(env, topic, seen, force, by));
    }

    public CollectorClient collectors(Env env) {
        return new CollectorClient(
                site.repository(), env, site.settings().token().get().bearer());
    }

    /** A forced change may also correct the types of tables that have no rows. */
    private Topics.Standing change(
            Env env,
            TopicSpec spec,
            TopicLog.Terms terms,
            String by,
            Function<TopicLog.Terms, Topics.Standing> commit) {
        Topics before = read();
        Set<String> retyped = terms.force() ? before.retypedBy(env, spec) : Set.of();
        if (retyped.isEmpty()) {
            return commit.apply(terms);
        }
        terms.precondition().accept(before);
        String number = String.valueOf(spec.topic());
        Optional<Integer> running =
                before.find(env, number).map(standing -> standing.current().number());
        return new EmptyTables(site, log, env, collectors(env))
                .retype(
                        spec,
                        retyped,
                        by,
                        () -> commit.apply(new TopicLog.Terms(true, retyped, now -> {
                            if (now.find(env, number)
                                    .filter(standing -> !running.equals(
                                            Optional.of(standing.current().number())))
                                    .isPresent()) {
                                throw new FastLoadException(
                                        Fault.UNAVAILABLE,
                                        "someone else has just changed " + spec.label() + ". Nothing was published");
                            }
                        })));
    }

    private Outcome tell(Env env, TopicSpec spec, Optional<Topics.Standing> now) {
        Integer revision = now.map(standing -> standing.current().number()).orElse(null);
        Map<String, CollectSettings.Team> groups = site.settings().collect().groups();
        List<String> problems = new ArrayList<>();
        if (groups.values().stream().noneMatch(group -> group.takes(spec.name()))) {
            problems.add("none of the site file's collect.groups takes it");
        }
        int running = 0;
        for (CollectorClient.Reply<CollectorClient.Status> reply :
                collectors(env).refresh()) {
            CollectSettings.Team group = groups.get(reply.collector().group());
            CollectorClient.Status status = reply.value();
            if (group != null && !group.takes(spec.name())) {
                continue;
            }
            if (status == null) {
                problems.add(reply.problem() + ". It picks the change up by itself if it runs");
            } else if (Objects.equals(status.revisions().get(spec.name()), revision)) {
                running++;
            } else {
                problems.add("collector " + reply.collector().id() + " does not run it. "
                        + String.join("; ", status.problems()));
            }
        }
        return new Outcome(spec.topic(), spec.name(), env, revision, running, problems);
    }
}
