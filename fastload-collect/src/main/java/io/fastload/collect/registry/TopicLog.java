package io.fastload.collect.registry;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.collect.topic.Evolution;
import io.fastload.collect.topic.TopicSpec;
import io.fastload.rules.RuleException;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.internal.OptimisticCommit;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Shelf;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The repository's topics: numbered entries, of which each has only one writer, so two changes cannot both be made to one state. */
public final class TopicLog {
    private final Shelf<Publication> shelf;
    private final InstantSource clock;
    private volatile Topics known = Topics.NONE;

    public TopicLog(Repository repository) {
        clock = repository.clock();
        shelf = repository.shelf("topics", Publication.class);
    }

    public Topics read() {
        known = after(known);
        return known;
    }

    /** Brings this log, which is a collector's own copy, up to another. */
    public Topics copyFrom(TopicLog original) {
        Topics mine = read();
        original.requireStart(mine);
        List<Publication> entries = original.after(mine).entries();
        for (int i = mine.entries().size(); i < entries.size(); i++) {
            shelf.create(nameOf(i), entries.get(i));
        }
        return read();
    }

    /**
     * What a change of a topic may do, and on what condition.
     *
     * @param force whether old packets may become unreadable, and columns go
     * @param retyped the tables that are known to have no rows, and whose columns change their types
     * @param precondition throws unless the topics are as the caller takes them to be
     */
    public record Terms(boolean force, Set<String> retyped, Consumer<Topics> precondition) {
        public static Terms of(boolean force) {
            return new Terms(force, Set.of(), topics -> {});
        }
    }

    /**
     * @param force whether old packets may become unreadable, and columns go
     * @throws RuleException at the setting that cannot be published
     */
    public Topics.Standing publish(Env env, String yaml, TopicSpec spec, boolean force, String by) {
        return publish(env, yaml, spec, Terms.of(force), by);
    }

    public Topics.Standing publish(Env env, String yaml, TopicSpec spec, Terms terms, String by) {
        return commit(topics -> {
                    terms.precondition().accept(topics);
                    Revision fresh = Revision.of(topics.lastRevision(spec.topic()) + 1, yaml, spec);
                    // A file that runs in either environment keeps its number.
                    Revision revision = Stream.of(env, Env.TEST, Env.PROD)
                            .flatMap(any -> topics.find(any, String.valueOf(spec.topic())).stream())
                            .map(standing -> standing.current())
                            .filter(running -> running.yaml().equals(yaml)
                                    && Json.tree(running.spec().description().files())
                                            .equals(Json.tree(spec.description().files())))
                            .findFirst()
                            .orElse(fresh);
                    return admit(topics, env, revision, terms, by);
                })
                .require(env, spec.name());
    }

    /**
     * Gives prod what test runs.
     *
     * @param seen the revision that the caller takes that to be, or 0 for whichever it is
     */
    public Topics.Standing promote(String topic, int seen, boolean force, String by) {
        return promote(topic, seen, Terms.of(force), by);
    }

    public Topics.Standing promote(String topic, int seen, Terms terms, String by) {
        return commit(topics -> {
                    terms.precondition().accept(topics);
                    Revision tested =
                            requireSeen(topics.require(Env.TEST, topic), seen).current();
                    try {
                        return admit(topics, Env.PROD, tested, terms, by);
                    } catch (RuleException e) {
                        throw new FastLoadException(
                                Fault.USAGE, "cannot promote " + tested.spec().label() + ": " + e.problem(), e);
                    }
                })
                .require(Env.PROD, topic);
    }

    /**
     * Returns the topic as it is then, if it still is.
     *
     * @param force whether a topic with no earlier revision is withdrawn
     */
    public Optional<Topics.Standing> rollBack(Env env, String topic, int seen, boolean force, String by) {
        return commit(topics -> {
                    Topics.Standing standing = requireSeen(topics.require(env, topic), seen);
                    if (standing.revisions().size() > 1) {
                        try {
                            requireOwnNames(topics, env, standing.revisions().get(1));
                        } catch (RuleException e) {
                            throw new FastLoadException(Fault.USAGE, "cannot roll back: " + e.problem(), e);
                        }
                    } else if (!force) {
                        throw new FastLoadException(
                                Fault.USAGE,
                                standing.spec().label() + " has no earlier revision in " + env
                                        + ". To withdraw it, pass --force");
                    }
                    return Optional.of(new Publication(
                            env,
                            standing.spec().topic(),
                            null,
                            standing.revisions().stream()
                                    .skip(1)
                                    .mapToInt(Revision::number)
                                    .findFirst()
                                    .orElse(0),
                            by,
                            clock.instant()));
                })
                .find(env, topic);
    }

    /** Stops a topic in one environment, whatever revisions it has had there. Its tables stay. */
    public void withdraw(Env env, String topic, int seen, String by) {
        commit(topics -> Optional.of(new Publication(
                env, requireSeen(topics.require(env, topic), seen).spec().topic(), null, 0, by, clock.instant())));
    }

    /** Undoes a {@link #withdraw}, with the revisions that a rollback would have led to. */
    public void restore(Topics.Standing withdrawn, String by) {
        for (Revision revision : Lists.reverse(withdrawn.revisions())) {
            commit(topics -> Optional.of(
                    new Publication(withdrawn.env(), withdrawn.spec().topic(), revision, 0, by, clock.instant())));
        }
    }

    private static Topics.Standing requireSeen(Topics.Standing standing, int seen) {
        if (seen != 0 && standing.current().number() != seen) {
            throw new FastLoadException(
                    Fault.USAGE,
                    standing.env() + " has gone on to revision "
                            + standing.current().number() + " of "
                            + standing.spec().label() + ". Nothing was changed");
        }
        return standing;
    }

    /** Empty if it runs there already. */
    private Optional<Publication> admit(Topics topics, Env env, Revision revision, Terms terms, String by) {
        TopicSpec spec = revision.spec();
        Optional<Revision> before =
                topics.find(env, String.valueOf(spec.topic())).map(Topics.Standing::current);
        if (before.filter(running -> running.number() == revision.number()).isPresent()) {
            return Optional.empty();
        }
        requireOwnNames(topics, env, revision);
        before.filter(old -> !old.spec().name().equals(spec.name())).ifPresent(old -> {
            throw RuleException.at(
                    "topic",
                    "number " + spec.topic() + " is taken by " + old.spec().label() + ", and a topic keeps its name");
        });
        Optional<Revision> binding = before.filter(old -> !terms.force());
        binding.ifPresent(old -> {
            Evolution.requireReadsOldPackets(old.spec(), spec);
            Evolution.requireSameMeanings(old.spec(), spec);
        });
        for (Topics.Fed fed : topics.tables(env)) {
            int index = Iterables.indexOf(spec.emit(), emit -> emit.table().equals(fed.table()));
            String setting = index < 0 ? "emit" : "emit." + index + ".columns";
            if (!terms.retyped().contains(fed.table())) {
                Evolution.requireSameTypes(fed.table(), fed.schema(), revision.schemaOf(fed.table()), setting);
            }
            binding.ifPresent(old -> Evolution.requireOldColumns(
                    fed.table(), old.schemaOf(fed.table()), revision.schemaOf(fed.table()), setting));
        }
        return Optional.of(new Publication(env, spec.topic(), revision, 0, by, clock.instant(), terms.retyped()));
    }

    private static void requireOwnNames(Topics topics, Env env, Revision revision) {
        TopicSpec spec = revision.spec();
        topics.find(env, spec.name())
                .filter(other -> other.spec().topic() != spec.topic())
                .ifPresent(other -> {
                    throw RuleException.at(
                            "name", "the name is taken by " + other.spec().label());
                });
        for (String table : revision.tables().keySet()) {
            topics.feederOf(env, table)
                    .filter(other -> other.spec().topic() != spec.topic())
                    .ifPresent(other -> {
                        throw RuleException.at(
                                "emit",
                                "table " + table + " is fed by " + other.spec().label());
                    });
        }
    }

    @CanIgnoreReturnValue
    private Topics commit(Function<Topics, Optional<Publication>> decide) {
        return OptimisticCommit.commit("the repository's topics", new Entries(), decide);
    }

    /** A folder that is not mounted looks like an empty log. */
    private void requireStart(Topics copy) {
        if (!copy.entries().isEmpty()
                && entry(0).filter(first -> first.equals(Publication.UNREADABLE)
                                || first.at().equals(copy.entries().get(0).at()))
                        .isEmpty()) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE,
                    "the repository is missing, or is not the one that the topics came from. If it is lost, see docs/collector.md");
        }
    }

    private Topics after(Topics start) {
        List<Publication> entries = new ArrayList<>(start.entries());
        for (Optional<Publication> next = entry(entries.size()); next.isPresent(); next = entry(entries.size())) {
            entries.add(next.get());
        }
        return entries.size() == start.entries().size() ? start : new Topics(entries);
    }

    /** One that is damaged must not keep later ones from other topics. */
    private Optional<Publication> entry(int index) {
        try {
            return shelf.read(nameOf(index));
        } catch (FastLoadException e) {
            if (e.fault() != Fault.DATA) {
                throw e;
            }
            LoggerFactory.getLogger(TopicLog.class).warn("Cannot read a topic", e);
            return Optional.of(Publication.UNREADABLE);
        }
    }

    private static String nameOf(int index) {
        return String.format(Locale.ROOT, "%09d", index + 1);
    }

    private final class Entries implements OptimisticCommit.Log<Topics, Publication> {
        @Override
        public Topics newest() {
            return read();
        }

        @Override
        public Optional<Topics> append(Topics base, Publication entry) {
            return shelf.create(nameOf(base.entries().size()), entry)
                    ? Optional.of(new Topics(Stream.concat(base.entries().stream(), Stream.of(entry))
                            .toList()))
                    : Optional.empty();
        }

        @Override
        public long length(Topics state) {
            return state.entries().size();
        }
    }
}
