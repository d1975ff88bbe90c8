package io.fastload.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.io.Closer;
import io.fastload.collect.intake.HttpPort;
import io.fastload.collect.intake.Sockets;
import io.fastload.collect.intake.internal.Senders;
import io.fastload.collect.land.Lander;
import io.fastload.collect.land.Outbox;
import io.fastload.collect.land.Quarantine;
import io.fastload.collect.land.Running;
import io.fastload.collect.land.Taps;
import io.fastload.collect.registry.Hour;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.spool.Appender;
import io.fastload.collect.spool.Spool;
import io.fastload.collect.warehouse.HiveTables;
import io.fastload.collect.warehouse.HourFinisher;
import io.fastload.collect.warehouse.Warehouse;
import io.fastload.collect.watch.Meters;
import io.fastload.collect.watch.Troubles;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Packets in, Hive partitions out: intake ▸ spool ▸ land ▸ warehouse. Each stage has its own thread, and the disk lies between them. */
public final class Collector implements Closeable {
    private static final String SHIPPING = "put files in the warehouse";
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration SHIPPING_TICK = Duration.ofMillis(100);
    private static final Duration FIRST_LOOK = Duration.ofSeconds(5);
    private static final Duration LAST_WORK = Duration.ofSeconds(15);
    private static final Duration CALL_PATIENCE = Duration.ofSeconds(25);
    private static final Duration TAP_PATIENCE = Duration.ofSeconds(5);

    /** Where it listens. A port that it does not have is 0. */
    public record Ports(int tcp, int udp, int http, int https) {
        public Ports(int tcp, int udp, int http) {
            this(tcp, udp, http, 0);
        }
    }

    private final CollectorSettings settings;
    private final Surroundings around;
    private final Closer stores = Closer.create();
    private final Closer intake = Closer.create();
    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(6, new DefaultThreadFactory("collector", true));
    private final Meters meters = new Meters();
    private final Taps taps = new Taps();
    private final Troubles troubles;
    private final CollectorState collectorState;
    private final Outbox outbox;
    private final Spool spool;
    private final Quarantine quarantine;
    private final Running running;
    private final RegistrySync registrySync;
    private final Warehouse warehouse;
    private final HourFinisher finisher;
    private boolean landing;

    /** Opens its folder. Then it is to {@link #listen} or {@link #retire}. */
    public Collector(CollectorSettings settings, Surroundings around) throws IOException {
        this.settings = settings;
        this.around = around;
        troubles = new Troubles(around.warnings());
        try {
            collectorState = stores.register(new CollectorState(settings));
            outbox = new Outbox(settings.folder().resolve("outbox"));
            spool = new Spool(settings.folder().resolve("spool"), around.clock(), outbox.lastSegment());
            quarantine = new Quarantine(settings.folder().resolve("quarantine"), settings.quarantineBytes(), meters);
            running = new Running(settings.takes(), meters, troubles);
            registrySync = new RegistrySync(settings, around, collectorState, running);
            warehouse = new Warehouse(
                    settings.warehouse(),
                    settings.database(),
                    around.hadoop(),
                    () -> collectorState.state().unusedFrom().isAfter(Instant.EPOCH));
            finisher = new HourFinisher(
                    new HourFinisher.Scope(settings.env(), settings.group(), settings.takes()),
                    warehouse,
                    around.hive() == null ? null : new HiveTables(around.hive(), settings.database()),
                    troubles);
        } catch (IOException | RuntimeException e) {
            stores.close();
            throw e;
        }
        meters.gauge("spool_bytes", "Bytes that have yet to reach the warehouse", () -> spool.bytes() + outbox.bytes());
        meters.gauge("quarantine_bytes", "Bytes in the quarantine", quarantine::bytes);
        meters.gauge(
                "open_since_seconds",
                "The start of the first hour that this collector has not finished",
                () -> collectorState.state().floor().getEpochSecond());
        meters.gauge(
                "problems", "Things that /health lists", () -> troubles.all().size());
    }

    public String id() {
        return collectorState.state().id();
    }

    /** The number of each running topic's revision, by its name. */
    public Map<String, Integer> revisions() {
        return running.revisions();
    }

    /** @param packets for TCP and UDP */
    public Ports listen(InetSocketAddress packets, InetSocketAddress http) throws IOException, InterruptedException {
        return listen(packets, http, Senders.ANY);
    }

    public Ports listen(InetSocketAddress packets, InetSocketAddress http, Senders senders)
            throws IOException, InterruptedException {
        if (!collectorState.state().joined()) {
            // Hours must wait for it before it has a packet.
            registrySync.report("", false);
        }
        Appender appender = new Appender(spool, outbox::bytes, settings.spoolBytes(), settings.flush(), troubles);
        Sockets sockets;
        HttpPort port;
        try {
            sockets = intake.register(new Sockets(packets, appender, meters, senders));
            port = intake.register(new HttpPort(http, appender, meters, troubles, calls(), around.admits(), senders));
        } finally {
            // It is closed first, so that what it wrote can still be acknowledged.
            intake.register(appender);
        }
        String host = http.getAddress().isAnyLocalAddress()
                ? InetAddress.getLocalHost().getHostName()
                : http.getHostString();
        String address =
                com.google.common.net.HostAndPort.fromParts(host, port.port()).toString();
        CountDownLatch looked = new CountDownLatch(1);
        repeat(TICK, "keep in touch with the repository", () -> {
            try {
                registrySync.report(address, false);
            } finally {
                looked.countDown();
            }
            giveUpHours();
        });
        if (!looked.await(FIRST_LOOK.toMillis(), TimeUnit.MILLISECONDS)) {
            troubles.warn("the repository is slow to answer, so the collector starts with the topics that it had");
        }
        startLanding();
        repeat(SHIPPING_TICK, SHIPPING, this::ship);
        repeat(TICK, "finish hours", () -> finisher.catchUp(registrySync.refresh(), registrySync.roster()));
        repeat(
                TICK,
                "raise alarms",
                () -> running.alarms(around.clock().instant())
                        .forEach(alarm -> around.alarms().accept(id(), alarm)));
        return new Ports(sockets.tcpPort(), sockets.udpPort(), port.port(), port.securePort());
    }

    /** Lands all that it has, and leaves its group. The last to leave finishes the hours that are open. */
    public void retire() throws IOException, InterruptedException {
        if (!collectorState.state().joined()) {
            throw new FastLoadException(Fault.USAGE, "no collector has run in " + settings.folder());
        }
        Topics topics = registrySync.refresh();
        startLanding();
        repeat(SHIPPING_TICK, SHIPPING, this::ship);
        while (!spool.drain(TICK) || !outbox.isEmpty()) {
            if (troubles.has(Lander.WORK) || troubles.has(SHIPPING)) {
                throw new FastLoadException(Fault.UNAVAILABLE, String.join("\n", troubles.all()));
            }
            Thread.sleep(SHIPPING_TICK.toMillis());
        }
        registrySync.report("", true);
        if (!finisher.catchUp(topics, registrySync.roster())) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE,
                    "the collector has retired, and its hours are not all registered. Retire it again when this is mended:\n"
                            + String.join("\n", troubles.all()));
        }
    }

    public long quarantinedBytes() {
        return quarantine.bytes();
    }

    /** Takes no more packets, and lands those that it has if that is quick. The rest wait on its disk for the next start. */
    @Override
    public void close() throws IOException {
        try (stores) {
            intake.close();
            Stopwatch waited = Stopwatch.createStarted();
            boolean drained = landing && spool.drain(LAST_WORK);
            while (drained
                    && !outbox.isEmpty()
                    && !troubles.has(SHIPPING)
                    && waited.elapsed().compareTo(LAST_WORK.multipliedBy(2)) < 0) {
                Thread.sleep(SHIPPING_TICK.toMillis() / 2);
            }
            if (spool.bytes() + outbox.bytes() > 0) {
                troubles.warn("some packets have yet to reach the warehouse. They wait in " + settings.folder()
                        + " for the next start");
            }
            threads.shutdownNow();
            if (!threads.awaitTermination(5, TimeUnit.SECONDS)) {
                LoggerFactory.getLogger(Collector.class).warn("A thread is still waiting for a server");
            }
        } catch (InterruptedException e) {
            threads.shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    private void startLanding() {
        landing = true;
        threads.execute(new Lander(
                new Lander.Stores(spool, outbox, quarantine, settings.folder().resolve("damaged")),
                new Lander.Calendar(settings.grace(), collectorState::floor),
                running,
                taps,
                meters,
                troubles));
    }

    /** Gives up the hours that no packet here, or yet to come, can land in. A segment is in the outbox before it leaves the spool. */
    private void giveUpHours() throws IOException {
        long open = Hour.of(spool.pendingSince() - settings.grace().toMillis());
        if (outbox.isEmpty()) {
            collectorState.advance(false, open, 0);
        }
    }

    private void ship() throws IOException {
        outbox.ship((file, label) -> {
            long hour = warehouse.put(file, label.table(), label.hour(), id() + "-" + label.unique() + ".orc");
            collectorState.advance(false, 0, hour + 1);
            if (hour != label.hour()) {
                troubles.warn("rows of " + label.table() + " for " + Hour.start(label.hour()) + " are kept in "
                        + Hour.start(hour) + ", since their hour was finished without this collector");
            }
        });
    }

    private Map<String, HttpPort.Call> calls() {
        return Map.of(
                "refresh",
                topic -> {
                    registrySync.refresh();
                    return new CollectorClient.Status(
                            running.revisions(), troubles.all(), running.recent(), quarantine.bytes());
                },
                "unshipped",
                topic -> {
                    registrySync.refresh();
                    drain();
                    return new CollectorClient.Unshipped(outbox.tables());
                },
                "tap",
                topic -> new CollectorClient.Tapped(taps.take(requireNonNullElse(topic, 0L), TAP_PATIENCE)),
                "quarantine",
                topic -> held(),
                "replay",
                topic -> {
                    registrySync.refresh();
                    CollectorClient.Quarantined before = held();
                    quarantine.replay(topic, spool);
                    return new CollectorClient.Replayed(before, held());
                });
    }

    /** With the packets that have come by now. */
    private CollectorClient.Quarantined held() throws IOException, InterruptedException {
        drain();
        return new CollectorClient.Quarantined(quarantine.list());
    }

    private void drain() throws InterruptedException {
        if (!spool.drain(CALL_PATIENCE)) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE,
                    "it is still working through its spool, with any packets that were replayed. Ask again later");
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures are troubles.
    private void repeat(Duration pause, String doing, Troubles.Work work) {
        threads.scheduleWithFixedDelay(() -> troubles.attempt(doing, work), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }
}
