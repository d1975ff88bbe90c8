package io.fastload.cli.internal.sinks;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.site.Scratch;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.internal.engine.Engine;
import io.fastload.mr.internal.engine.Sending;
import io.fastload.mr.internal.engines.Engines;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.sink.Delivery;
import io.fastload.sst.internal.sink.Fence;
import io.fastload.sst.internal.sink.Outstanding;
import io.fastload.sst.internal.sink.Shipment;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.internal.sink.SinkType;
import io.fastload.sst.log.SinkChange;
import io.fastload.sst.log.SinkState;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.Origin;
import io.fastload.sst.read.KeyRange;
import io.fastload.sst.read.TableFiles;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Slots;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Sends one version to one sink: it records the target, sends what may differ, and records the new position. The caller holds the sink's lock. */
final class Sender {
    /** A load of this many bytes or more goes through the engine's tasks. */
    private static final String TASKS_FROM = "fastload.sink.tasks.from";

    private static final long USUAL_TASKS_FROM = 16 << 20;
    private static final String TASKS = "fastload.sink.tasks";

    private final Site site;
    private final Repository repository;
    private final SiteSettings.SiteSink sink;
    private final Progress progress;
    private final SiteState state;
    private final TableState table;
    private final SinkState before;
    private final Manifest live;
    private final SinkState.Footprint footprint;
    private final Fence fence;

    Sender(Site site, SiteSettings.SiteSink sink, SiteState state, TableName name, Progress progress) {
        this.site = site;
        this.sink = sink;
        this.state = state;
        this.progress = progress;
        repository = site.repository();
        table = state.require(name);
        before = table.sinks().named(sink.settings().name()).orElseThrow();
        live = repository.manifest(name, table.live().orElseThrow());
        Version version = table.require(live.version());
        List<String> fields = version.sharesKeys()
                ? requireNonNull(version.traits().sharedFields())
                : Stream.ofNullable(live.origin().fields())
                        .flatMap(List::stream)
                        .map(Origin.Field::name)
                        .toList();
        footprint = new SinkState.Footprint(version.claims(), before.place().isEmpty() ? fields : List.of());
        fence = new Fence(name, before.name(), live.version(), UUID.randomUUID().toString(), footprint);
    }

    /** Whether it failed only because the table or its sink has moved on, so that another look at the log may do. */
    boolean isOvertaken() {
        SiteState now = repository.log().read();
        return now.table(table.name())
                .filter(known -> known.live().equals(table.live())
                        && known.sinks()
                                .named(before.name())
                                .filter(there -> there.equals(before) || fence.holds(now))
                                .isPresent())
                .isEmpty();
    }

    /** @param full whether to trust nothing that the log says of the sink */
    Delivery run(boolean full) throws IOException, InterruptedException {
        SinkType type = sink.settings().type();
        if (SinkTable.expires(live) && !type.has(SinkType.Feature.EXPIRY)) {
            throw new FastLoadException(
                    Fault.USAGE, SinkChecks.noExpiry(sink.settings()) + ". Load the table without ttl");
        }
        SinkAccess access = sink.access().get();
        try (Sink server = type.open(sink.settings(), access, SinkTable.of(state, live, before.place(), footprint))) {
            String holder = server.holder();
            SinkChange.Trust trust = full ? SinkChange.Trust.NOTHING : trust(holder);
            if (trust == SinkChange.Trust.POSITION && before.isAt(table.live())) {
                return Delivery.NONE;
            }
            SinkState aimed = aim(trust);
            try {
                return complete(server, aimed, access);
            } catch (IOException | InterruptedException | RuntimeException e) {
                if (!Thread.currentThread().isInterrupted()) {
                    repository.log().commit(fence::leave);
                }
                throw e;
            }
        }
    }

    private SinkChange.Trust trust(String holder) {
        if (!holder.isEmpty() && !before.holder().isEmpty() && !holder.equals(before.holder())) {
            // It may be a server that had the table once before.
            return SinkChange.Trust.NOTHING;
        }
        boolean alike = before.versions().stream()
                .allMatch(id -> Outstanding.areAlike(table.require(id), table.require(live.version())));
        return alike && !holder.isEmpty() && holder.equals(before.holder())
                ? SinkChange.Trust.POSITION
                : SinkChange.Trust.NO_POSITION;
    }

    private SinkState aim(SinkChange.Trust trust) {
        return repository
                .log()
                .commit(now -> {
                    if (now.table(table.name())
                            .filter(known -> known.isLive(live.version())
                                    && known.sinks().named(before.name()).equals(Optional.of(before)))
                            .isEmpty()) {
                        throw new FastLoadException(ErrorCode.TABLE_BUSY, "the table changed meanwhile");
                    }
                    return List.of(new SinkChange.Sending(
                            table.name(), before.name(), live.version(), fence.token(), trust, footprint));
                })
                .require(table.name())
                .sinks()
                .named(before.name())
                .orElseThrow();
    }

    private Delivery complete(Sink server, SinkState aimed, SinkAccess access)
            throws IOException, InterruptedException {
        boolean whole = aimed.position() == null;
        Sink.Opening opening = server.begin(whole);
        Shipment shipment = new Shipment(
                sink.settings(),
                SinkTable.of(state, live, before.place(), aimed.footprint()),
                fence,
                opening.empty() || aimed.lost() ? List.of() : aimed.versions(),
                whole,
                opening.target());
        Delivery delivery = send(shipment, aimed.lost() && !opening.empty(), access);
        if (delivery.rejected() > 0) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE,
                    "it rejected " + Units.count(delivery.rejected(), "key") + " of "
                            + Units.count(delivery.written() + delivery.removed()) + ":\n  "
                            + String.join("\n  ", delivery.examples()));
        }
        fence.require(repository.log());
        server.finish(opening.target());
        String holder = server.holder();
        repository.log().commit(now -> {
            if (!fence.holds(now)) {
                throw new FastLoadException(ErrorCode.TABLE_BUSY, "the table changed meanwhile");
            }
            return List.of(new SinkChange.Sent(table.name(), before.name(), live.version(), holder, footprint));
        });
        return delivery;
    }

    private Delivery send(Shipment shipment, boolean sweeps, SinkAccess access)
            throws IOException, InterruptedException {
        try (Scratch scratch = new Scratch(site.home())) {
            Shipment.Share alone =
                    new Shipment.Share(access, new TableFiles(repository, table.name(), scratch.folder()), 1, () -> {});
            Delivery swept = sweeps ? shipment.sweep(alone) : Delivery.NONE;
            if (!shipment.whole() || live.bytes() < site.hadoop().getLongBytes(TASKS_FROM, USUAL_TASKS_FROM)) {
                return swept.plus(shipment.send(KeyRange.ALL, alone));
            }
            Engine engine = Engines.of(site.hadoop());
            String folder = "sinks/" + table.name() + "/" + before.name() + "/tasks";
            repository.storage().delete(folder);
            String location = repository.storage().locate(folder + "/" + fence.token());
            engine.requireReach(location);
            return swept.plus(engine.send(
                    new Sending(
                            repository.location(),
                            location,
                            shipment,
                            Sending.spans(Ints.constrainToRange(
                                    site.hadoop().getInt(TASKS, engine.senders()), 1, Slots.COUNT))),
                    access,
                    scratch.folder(),
                    progress));
        }
    }
}
