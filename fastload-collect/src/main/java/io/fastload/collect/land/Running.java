package io.fastload.collect.land;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.Revision;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.topic.Table;
import io.fastload.collect.topic.Topic;
import io.fastload.collect.watch.Alarm;
import io.fastload.collect.watch.Meters;
import io.fastload.collect.watch.Troubles;
import io.fastload.collect.watch.Vigil;
import io.fastload.rules.type.Column;
import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The topics that a collector parses. A new set takes over between two chunks, so no packet falls between them. */
public final class Running {
    /** One topic, compiled for the thread that lands, with its counters. */
    static final class Active {
        final Revision revision;
        final Topic topic;
        final Table[] tables;
        final Meters.OfTopic counts;
        private final CounterDataPoint[] rows;
        private final CounterDataPoint[][] drops;

        Active(Revision revision, Map<String, List<Column>> layouts, Meters meters) {
            this.revision = revision;
            topic = new Topic(revision.spec(), layouts);
            tables = topic.tables().toArray(Table[]::new);
            String name = revision.spec().name();
            counts = meters.of(name);
            rows = Arrays.stream(tables)
                    .map(table -> meters.rows(name, table.name()))
                    .toArray(CounterDataPoint[]::new);
            drops = Arrays.stream(tables)
                    .map(table -> table.rules().stream()
                            .map(rule -> meters.drops(name, table.name(), rule))
                            .toArray(CounterDataPoint[]::new))
                    .toArray(CounterDataPoint[][]::new);
        }

        /** Counts what the last packet gave. */
        void countRows() {
            for (int i = 0; i < tables.length; i++) {
                rows[i].inc(tables[i].rows());
                for (int rule = 0; rule < drops[i].length; rule++) {
                    drops[i][rule].inc(tables[i].drops(rule));
                }
            }
        }
    }

    private final Predicate<String> takes;
    private final Meters meters;
    private final Troubles troubles;
    private final Map<Long, Vigil> vigils = new HashMap<>();
    private volatile Map<Long, Active> active = Map.of();
    private volatile Map<String, Vigil.Recent> recent = Map.of();

    /** @param takes whether the collector's group takes the topic of a name */
    public Running(Predicate<String> takes, Meters meters, Troubles troubles) {
        this.takes = takes;
        this.meters = meters;
        this.troubles = troubles;
    }

    /** Of each topic, it runs the latest revision that compiles here, as one may not for want of a plug-in. */
    public void run(Topics topics, Env env) {
        // A layout only grows at its end, so a revision that goes on running may keep the one that it has.
        Map<String, List<Column>> layouts = topics.tables(env).stream()
                .collect(ImmutableMap.toImmutableMap(
                        Topics.Fed::table, fed -> fed.schema().columns()));
        Map<Long, Active> next = new HashMap<>();
        for (Topics.Standing standing : topics.in(env)) {
            List<Revision> revisions = takes.test(standing.spec().name()) ? standing.revisions() : List.of();
            long number = standing.spec().topic();
            Active before = active.get(number);
            for (int i = 0; i < revisions.size() && !next.containsKey(number); i++) {
                Revision revision = revisions.get(i);
                // Only the failure of the current one is worth telling.
                (i == 0 ? troubles : new Troubles(warning -> {}))
                        .attempt(
                                "run the latest revision of " + standing.spec().label(),
                                () -> next.put(
                                        number,
                                        before != null && before.revision.number() == revision.number()
                                                ? before
                                                : new Active(revision, layouts, meters)));
            }
        }
        active = Map.copyOf(next);
    }

    /** The number of each topic's revision, by its name. */
    public Map<String, Integer> revisions() {
        return active.values().stream()
                .collect(ImmutableMap.toImmutableMap(
                        topic -> topic.revision.spec().name(), topic -> topic.revision.number(), Math::max));
    }

    /** For one thread only. */
    public List<Alarm> alarms(Instant now) {
        List<Alarm> alarms = new ArrayList<>();
        active.forEach((number, topic) -> {
            // Errors first, since each is counted after its packet.
            long errors = topic.counts.errors().getLongValue();
            alarms.addAll(vigils.computeIfAbsent(number, any -> new Vigil())
                    .look(topic.revision.spec(), now, topic.counts.packets().getLongValue(), errors));
        });
        recent = active.values().stream()
                .filter(topic -> vigils.containsKey(topic.revision.spec().topic()))
                .collect(ImmutableMap.toImmutableMap(
                        topic -> topic.revision.spec().name(),
                        topic -> requireNonNull(vigils.get(topic.revision.spec().topic()))
                                .recent(),
                        (one, other) -> one));
        return alarms;
    }

    /** By the topic's name, as of the last look for alarms. */
    public Map<String, Vigil.Recent> recent() {
        return recent;
    }

    Map<Long, Active> byNumber() {
        return active;
    }
}
