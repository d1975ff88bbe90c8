package io.fastload.ingest.internal.agents.builtin;

import com.google.common.io.Closer;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fastload.ingest.admin.AdminClient;
import io.fastload.ingest.admin.AdminServer;
import io.fastload.ingest.admin.AgentMark;
import io.fastload.ingest.admin.Probes;
import io.fastload.ingest.cluster.PeerWatch;
import io.fastload.ingest.cluster.Pulse;
import io.fastload.ingest.disk.BlockCache;
import io.fastload.ingest.disk.NodeFolder;
import io.fastload.ingest.disk.Scrubber;
import io.fastload.ingest.internal.agent.AgentSettings;
import io.fastload.ingest.internal.agent.RunningAgent;
import io.fastload.ingest.metrics.Metrics;
import io.fastload.ingest.redis.RedisServer;
import io.fastload.ingest.store.Follower;
import io.fastload.ingest.store.Node;
import io.fastload.ingest.store.Snapshot;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node: it follows the log, takes admin calls and serves Redis clients. */
public final class BuiltinAgent implements RunningAgent {
    private static final Logger LOG = LoggerFactory.getLogger(BuiltinAgent.class);
    /** Long enough for every other node to hear that this one is leaving. */
    private static final Duration NOTICE = PeerWatch.PERIOD.multipliedBy(3);

    private final Closer parts = Closer.create();
    private final Node node;
    private final Path folder;
    private final HostAndPort redisAddress;
    private final HostAndPort adminAddress;

    private volatile @Nullable RedisServer redis;
    private volatile @Nullable Follower following;
    private final AtomicBoolean cacheTooSmall = new AtomicBoolean();
    private volatile boolean stopping;

    /** @param warnings is told of each download, swap and repair, and of trouble that the agent goes on through */
    public BuiltinAgent(AgentSettings settings, Repository repository, Consumer<String> warnings) throws IOException {
        Route self = settings.routing().node(settings.id());
        folder = settings.folder();
        Metrics metrics = new Metrics();
        NodeFolder disk = new NodeFolder(settings.folder(), self, repository, settings.limits());
        node = new Node(settings.id(), settings.routing(), disk, repository, metrics::meterOf, event -> {
            LOG.info("{}", event);
            warnings.accept(event);
            watchCache(disk.cache(), warnings);
        });
        try {
            AgentMark mark = new AgentMark(settings.folder());
            parts.register(mark.take());
            parts.register(node::close);
            AdminServer admin = new AdminServer(
                    settings.admin().address(),
                    settings.admin().access(),
                    settings.id(),
                    node,
                    this::pulse,
                    new Probes(() -> redis != null, this::notReady, metrics::scrape));
            parts.register(admin::close);
            adminAddress = HostAndPort.fromParts(settings.admin().address().getHostString(), admin.port());
            mark.publish(adminAddress.toString(), "");

            Follower follower = new Follower(node, warnings);
            parts.register(follower::close);
            following = follower;
            Scrubber scrubber = disk.scrubber((table, problem) -> {
                warnings.accept(problem);
                node.noticeDamage(table);
            });
            parts.register(scrubber::close);
            scrubber.start();
            metrics.counter("fastload_scrubbed_bytes_total", "What the background scrub has read", scrubber::bytes);
            parts.register(new PeerWatch(
                    node.catalog().peers(),
                    () -> node.catalog().routing().nodes().stream()
                            .filter(other -> !other.isEmbedded())
                            .toList(),
                    other -> other.isSameAgent(self)
                            ? pulse()
                            : new AdminClient(
                                            other.admin(),
                                            other.id(),
                                            "",
                                            settings.admin().access())
                                    .pulse())::close);

            RedisServer server =
                    new RedisServer(settings.redis().address(), settings.redis().access(), node.catalog());
            parts.register(server::close);
            redis = server;
            node.catalog().peers().heard(self, Optional.of(pulse()));
            redisAddress = HostAndPort.fromParts(settings.redis().address().getHostString(), server.port());
            mark.publish(adminAddress.toString(), redisAddress.toString());

            metrics.watch(node.catalog(), disk, () -> follower.hang().isPresent());
            metrics.gauge(
                    "fastload_ready", "1 while /ready says so", () -> notReady().isEmpty() ? 1 : 0);
            metrics.gauge(
                    "fastload_repository_up",
                    "1 while the node can read the log",
                    () -> follower.reachesRepository() ? 1 : 0);
            metrics.gauge("fastload_clients", "Connected Redis clients", server::clients);
            metrics.counterOfTeams(
                    "fastload_team_reads_total",
                    "Keys and other requests that count against a team's rate",
                    server::teamReads);
            metrics.counterOfTeams(
                    "fastload_team_pauses_total",
                    "Times that a team's connection was held back for its rate",
                    server::teamPauses);
        } catch (IOException | RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    @Override
    public String describe() {
        return "is listening on " + redisAddress + ", with its data in " + folder;
    }

    @Override
    public HostAndPort redisAddress() {
        return redisAddress;
    }

    @Override
    public HostAndPort adminAddress() {
        return adminAddress;
    }

    @Override
    public List<String> notReady() {
        if (stopping || redis == null) {
            return List.of(stopping ? "it is stopping" : "it is starting");
        }
        Optional<String> hang = Optional.ofNullable(following).flatMap(Follower::hang);
        if (hang.isPresent()) {
            return List.of(hang.get());
        }
        try (Snapshot data = node.catalog().snapshot()) {
            return data.owned().isEmpty()
                    ? List.of("the routing table does not have it. See: fastload route")
                    : data.behind().stream()
                            .map(table -> "it does not have the live version of " + table)
                            .toList();
        }
    }

    /** Goes on serving while other nodes learn to send clients elsewhere, answers the requests that have arrived, and stops. */
    @Override
    public void close() throws IOException {
        stopping = true;
        if (node.catalog().routing().nodes().size() > 1) {
            Uninterruptibles.sleepUninterruptibly(NOTICE);
        }
        parts.close();
    }

    private void watchCache(BlockCache cache, Consumer<String> warnings) {
        long needed = node.catalog().indexBytes();
        boolean small = needed > cache.roomForIndexes();
        if (!cacheTooSmall.getAndSet(small) && small) {
            warnings.accept(String.format(
                    Locale.ROOT,
                    "The cache is too small: index and filter blocks take %,d bytes, and agent.cache is %,d. Reads will be slow until it is raised.",
                    needed,
                    cache.capacity()));
        }
    }

    private Pulse pulse() {
        return node.catalog().pulse(redis != null && !stopping);
    }
}
