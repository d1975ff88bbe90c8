package io.fastload.collect.registry;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.fastload.collect.topic.TopicSpec;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The topics as they are after some entries of their log. It never changes. */
public final class Topics {
    public static final Topics NONE = new Topics(List.of());

    /**
     * A topic in one environment.
     *
     * @param revisions the one that runs, then those that rollbacks would return to
     */
    public record Standing(Env env, List<Revision> revisions, String by, Instant at) {
        public Revision current() {
            return revisions.get(0);
        }

        public TopicSpec spec() {
            return current().spec();
        }
    }

    /**
     * A table that some revision has had.
     *
     * @param topic the name of the last topic that had it
     * @param schema every column that it has had, in the order in which they came
     * @param retypedAt the revision with which it last started anew, or 0
     */
    public record Fed(String table, String topic, Schema schema, Instant since, int retypedAt) {
        public Fed(String table, String topic, Schema schema, Instant since) {
            this(table, topic, schema, since, 0);
        }
    }

    private final List<Publication> entries;
    private final Map<Env, SortedMap<Long, Standing>> standings = new EnumMap<>(Env.class);
    private final Map<Env, SortedMap<String, Fed>> tables = new EnumMap<>(Env.class);

    Topics(List<Publication> entries) {
        this.entries = List.copyOf(entries);
        entries.forEach(this::apply);
    }

    /** By their numbers. */
    public List<Standing> in(Env env) {
        return List.copyOf(
                standings.getOrDefault(env, Collections.emptySortedMap()).values());
    }

    /** @param topic its number or its name */
    public Optional<Standing> find(Env env, String topic) {
        return in(env).stream()
                .filter(standing -> String.valueOf(standing.spec().topic()).equals(topic)
                        || standing.spec().name().equals(Column.fold(topic)))
                .findFirst();
    }

    public Standing require(Env env, String topic) {
        List<String> names =
                in(env).stream().map(standing -> standing.spec().name()).toList();
        return find(env, topic)
                .orElseThrow(() -> new FastLoadException(
                        Fault.USAGE,
                        Spelling.unknown(env + " topic", topic, names)
                                + (names.isEmpty() ? " None is published there" : "")));
    }

    public List<Fed> tables(Env env) {
        return List.copyOf(
                tables.getOrDefault(env, Collections.emptySortedMap()).values());
    }

    /** The topic that feeds a table now. */
    public Optional<Standing> feederOf(Env env, String table) {
        return in(env).stream()
                .filter(standing -> standing.current().tables().containsKey(table))
                .findFirst();
    }

    /** The numbers of entries that could not be read, and so have no effect. */
    public List<Integer> unreadable() {
        return IntStream.range(0, entries.size())
                .filter(i -> entries.get(i).equals(Publication.UNREADABLE))
                .mapToObj(i -> i + 1)
                .toList();
    }

    /** Every change of a topic, the latest first. It is known by its name or its number, also once it is withdrawn. */
    public List<Publication> history(String topic) {
        Optional<Long> number = Lists.reverse(entries).stream()
                .filter(entry -> entry.revision() != null
                        && (String.valueOf(entry.topic()).equals(topic)
                                || entry.revision().spec().name().equals(Column.fold(topic))))
                .map(Publication::topic)
                .findFirst();
        return Lists.reverse(entries).stream()
                .filter(entry -> number.equals(Optional.of(entry.topic())))
                .toList();
    }

    /** The tables in which a topic would give a column another type than it has had. */
    public Set<String> retypedBy(Env env, TopicSpec spec) {
        Revision revision = Revision.of(0, "", spec);
        return tables(env).stream()
                .filter(fed -> revision.schemaOf(fed.table()).columns().stream()
                        .anyMatch(column -> fed.schema()
                                .find(column.name())
                                .filter(old -> !old.type().equals(column.type()))
                                .isPresent()))
                .map(Fed::table)
                .collect(toSet());
    }

    List<Publication> entries() {
        return entries;
    }

    int lastRevision(long topic) {
        return entries.stream()
                .filter(entry -> entry.topic() == topic)
                .map(Publication::revision)
                .filter(Objects::nonNull)
                .mapToInt(Revision::number)
                .max()
                .orElse(0);
    }

    private void apply(Publication entry) {
        SortedMap<Long, Standing> topics = standings.computeIfAbsent(entry.env(), env -> new TreeMap<>());
        Standing before = topics.get(entry.topic());
        // No rollback leads to the types that were corrected.
        List<Revision> earlier = before == null || !entry.retyped().isEmpty() ? List.of() : before.revisions();
        Revision added = entry.revision();
        List<Revision> now = added != null
                ? Stream.concat(Stream.of(added), earlier.stream()).toList()
                : earlier.stream()
                        .dropWhile(revision -> revision.number() != entry.backTo())
                        .toList();
        if (!now.isEmpty()) {
            topics.put(entry.topic(), new Standing(entry.env(), now, entry.by(), entry.at()));
            now.get(0)
                    .tables()
                    .keySet()
                    .forEach(table -> tables.computeIfAbsent(entry.env(), env -> new TreeMap<>())
                            .merge(
                                    table,
                                    new Fed(
                                            table,
                                            now.get(0).spec().name(),
                                            now.get(0).schemaOf(table),
                                            entry.at(),
                                            entry.retyped().contains(table)
                                                    ? now.get(0).number()
                                                    : 0),
                                    Topics::merge));
        } else if (entry.backTo() == 0) {
            topics.remove(entry.topic());
        }
    }

    private static Fed merge(Fed old, Fed fresh) {
        if (fresh.retypedAt() > 0) {
            return fresh;
        }
        return new Fed(
                old.table(),
                fresh.topic(),
                old.schema()
                        .with(fresh.schema().columns().stream()
                                .filter(column -> old.schema().indexOf(column.name()) < 0)
                                .toList()),
                old.since(),
                old.retypedAt());
    }
}
