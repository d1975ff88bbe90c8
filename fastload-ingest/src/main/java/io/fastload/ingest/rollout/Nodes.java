package io.fastload.ingest.rollout;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.ingest.NodeApi;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.LogPosition;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.Slots;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The nodes of one routing table, asked together. */
public final class Nodes {
    /** What one node said: a value, or why not. */
    public record Answer<T>(
            Route node, @Nullable T value, @Nullable FastLoadException failure) {
        public String problem() {
            return "node " + node.id() + ": " + requireNonNull(failure).problem();
        }
    }

    private final RoutingTable routing;
    private final Reach reach;

    public Nodes(RoutingTable routing, Reach reach) {
        this.routing = routing;
        this.reach = reach;
    }

    public RoutingTable routing() {
        return routing;
    }

    /** Whether the site serves only its sinks. */
    public boolean areNone() {
        return routing.nodes().contains(Route.NONE);
    }

    /** Waits for every node. */
    public <T> List<Answer<T>> ask(Function<NodeApi, T> question) {
        return ask(routing.nodes(), (route, node) -> question.apply(node), Duration.ZERO, agreed -> false);
    }

    /** Tells some nodes to follow the log, and returns the answers of those that failed. */
    List<Answer<Boolean>> follow(List<Route> some, List<TableName> tables) {
        return failures(ask(
                some,
                (route, node) -> {
                    node.follow(tables);
                    return true;
                },
                Duration.ZERO,
                agreed -> false));
    }

    /**
     * Asks every node, and fails unless each slot has one that agreed.
     *
     * @param grace how much longer to wait for the others then; null for as long as they take
     */
    <T> List<Answer<T>> requireEverySlot(BiFunction<Route, NodeApi, T> question, @Nullable Duration grace) {
        List<Answer<T>> answers = ask(
                routing.nodes(),
                question,
                requireNonNullElse(grace, Duration.ZERO),
                agreed -> grace != null && uncovered(agreed).isEmpty());
        List<Route> uncovered = uncovered(answers.stream()
                .filter(answer -> answer.failure() == null)
                .map(Answer::node)
                .collect(toSet()));
        if (!uncovered.isEmpty()) {
            throw together(answers.stream()
                    .filter(answer -> uncovered.contains(answer.node()))
                    .toList());
        }
        return answers;
    }

    public Optional<StoredValue> get(TableName table, VersionId version, byte[] key) {
        return get(table, version, key, Integer.MAX_VALUE);
    }

    /** @param members how many of a collection's to read */
    public Optional<StoredValue> get(TableName table, VersionId version, byte[] key, int members) {
        return fromShard(routing.primaryOf(Slots.of(key)), node -> node.get(table, version, key, members), () -> true);
    }

    /** How far each node that answers has seen the log, by its name. */
    public Map<String, LogPosition> positions() {
        Map<String, LogPosition> positions = new LinkedHashMap<>();
        for (Answer<NodeApi.Standing> answer : ask(NodeApi::standing)) {
            if (answer.value() != null) {
                positions.put("node " + answer.node().id(), answer.value().position());
            }
        }
        return positions;
    }

    /** The nodes that answer, and could not read a version with typed rows or differences. */
    public List<String> tooOldForNewVersions() {
        return named(standing -> standing.manifestFormat() < Manifest.NEWEST_FORMAT);
    }

    /** The nodes that answer, and could not read a log with sinks or shared keys. */
    public List<String> tooOldForNewEntries() {
        return named(standing -> standing.logFormat() < Change.NEWEST_FORMAT);
    }

    private List<String> named(Predicate<NodeApi.Standing> test) {
        return ask(NodeApi::standing).stream()
                .filter(answer -> answer.value() != null && test.test(answer.value()))
                .map(answer -> "node " + answer.node().id())
                .toList();
    }

    /** Names the agents that could not read a log entry of this format. One that is down starts from the checkpoint after it. */
    void requireFormat(int format) {
        List<String> old = named(standing -> standing.logFormat() < format);
        if (!old.isEmpty()) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "the agent of " + String.join(" and of ", old)
                            + " is too old to follow this change. Nothing was changed."
                            + " Upgrade the agents first, or switch to the version by name");
        }
    }

    /** Fails unless each node's server can take a load safely. It is for a store that has a server of its own. */
    public void requireServers(Store store) {
        List<Answer<String>> failed = failures(ask(node -> serverOf(node, store)));
        if (!failed.isEmpty()) {
            throw together(failed);
        }
    }

    /** @deprecated use {@link #requireServers} */
    @Deprecated
    public void requireKvrocks() {
        requireServers(Store.KVROCKS);
    }

    /** What a node's server is, for people. It throws unless that can take a load safely. */
    public static String serverOf(NodeApi node, Store store) {
        String server = node.checkStore();
        if (server.isEmpty()) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "its agent was started without store: " + Ascii.toLowerCase(store.name()) + " in its site file");
        }
        return server;
    }

    /** @deprecated use {@link #serverOf} */
    @Deprecated
    public static String kvrocksOf(NodeApi node) {
        return serverOf(node, Store.KVROCKS);
    }

    /** Passes on every key of a version, from one node of each shard. */
    public void dump(TableName table, VersionId version, Consumer<Entry> entries) {
        for (Route primary : routing.primaries()) {
            AtomicBoolean untouched = new AtomicBoolean(true);
            fromShard(
                    primary,
                    node -> {
                        node.dump(table, version, primary.slots(), entry -> {
                            untouched.set(false);
                            entries.accept(entry);
                        });
                        return true;
                    },
                    untouched::get);
        }
    }

    static <T> List<Answer<T>> failures(List<Answer<T>> answers) {
        return answers.stream().filter(answer -> answer.failure() != null).toList();
    }

    /** Worth a retry if any of the failures is. */
    static <T> FastLoadException together(List<Answer<T>> failed) {
        FastLoadException worst = failed.stream()
                .map(answer -> requireNonNull(answer.failure()))
                .max(comparing(FastLoadException::fault))
                .orElseThrow();
        return new FastLoadException(
                codeAtNode(worst), failed.stream().map(Answer::problem).collect(joining("\n")), worst);
    }

    /** The nodes of each shard that has none of these. */
    private List<Route> uncovered(Set<Route> agreed) {
        return routing.primaries().stream()
                .map(routing::shardOf)
                .filter(shard -> Collections.disjoint(shard, agreed))
                .flatMap(List::stream)
                .toList();
    }

    /** A call that is given up on runs to its end on the node. */
    private <T> List<Answer<T>> ask(
            List<Route> some, BiFunction<Route, NodeApi, T> question, Duration grace, Predicate<Set<Route>> enough) {
        if (some.size() == 1 && some.get(0).isEmbedded()) {
            return List.of(askOne(some.get(0), node -> question.apply(some.get(0), node)));
        }
        BlockingQueue<Answer<T>> arriving = new LinkedBlockingQueue<>();
        some.forEach(route -> reach.threads().execute(() -> {
            try {
                arriving.add(askOne(route, node -> question.apply(route, node)));
            } catch (RuntimeException e) {
                arriving.add(new Answer<>(route, null, FastLoadException.wrap(Fault.OTHER, "unexpected failure", e)));
            }
        }));
        Map<Route, Answer<T>> answers = new HashMap<>();
        Stopwatch sinceEnough = Stopwatch.createUnstarted();
        try {
            while (answers.size() < some.size()) {
                Answer<T> answer = sinceEnough.isRunning()
                        ? arriving.poll(grace.minus(sinceEnough.elapsed()).toMillis(), TimeUnit.MILLISECONDS)
                        : arriving.take();
                if (answer == null) {
                    break;
                }
                answers.put(answer.node(), answer);
                if (!sinceEnough.isRunning()
                        && enough.test(Maps.filterValues(answers, each -> each.failure() == null)
                                .keySet())) {
                    sinceEnough.start();
                }
            }
        } catch (InterruptedException e) {
            throw FastLoadException.interrupted();
        }
        FastLoadException slow = new FastLoadException(
                Fault.UNAVAILABLE, "it was not ready " + grace.toSeconds() + " s after the others");
        return some.stream()
                .map(route -> answers.getOrDefault(route, new Answer<>(route, null, slow)))
                .toList();
    }

    @CanIgnoreReturnValue
    private <T> T fromShard(Route primary, Function<NodeApi, T> question, BooleanSupplier mayTryAnother) {
        List<Answer<T>> failed = new ArrayList<>();
        for (Route node : routing.shardOf(primary)) {
            Answer<T> answer = askOne(node, question);
            if (answer.value() != null) {
                return answer.value();
            }
            failed.add(answer);
            if (!mayTryAnother.getAsBoolean()) {
                break;
            }
        }
        throw together(failed);
    }

    public <T> Answer<T> askOne(Route node, Function<NodeApi, T> question) {
        try {
            return new Answer<>(node, question.apply(reach.connect().apply(node)), null);
        } catch (FastLoadException e) {
            return new Answer<>(node, null, e);
        }
    }

    /** A failure that has only a general code is the node's, since a node gave it. */
    private static ErrorCode codeAtNode(FastLoadException failure) {
        return switch (failure.code()) {
            case WRONG_USAGE -> ErrorCode.NODE_UNFIT;
            case BAD_DATA -> ErrorCode.VERSION_DAMAGED;
            case UNAVAILABLE -> ErrorCode.NODE_UNAVAILABLE;
            default -> failure.code();
        };
    }
}
