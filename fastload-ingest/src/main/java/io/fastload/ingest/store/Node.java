package io.fastload.ingest.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.ingest.NodeApi;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.LogPosition;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.routing.Slots;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A storage node's data. It takes its orders from the site's log: a call only tells it when to look. */
public final class Node implements NodeApi, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    private final String id;
    private final Disk disk;
    private final Repository repository;
    private final RoutingTable seed;
    private final Catalog catalog;

    private final Copies copies;
    private volatile LogPosition seen = LogPosition.START;
    private @Nullable SiteState shown;
    private volatile boolean started;

    /** @param seed the site file's routing table, which names this node. It counts while the log has no table */
    public Node(String id, RoutingTable seed, Disk disk, Repository repository, Function<TableName, ReadMeter> meters) {
        this(id, seed, disk, repository, meters, LOG::info);
    }

    /** @param events is told of each download, swap and repair */
    public Node(
            String id,
            RoutingTable seed,
            Disk disk,
            Repository repository,
            Function<TableName, ReadMeter> meters,
            Consumer<String> events) {
        this.id = id;
        this.disk = disk;
        this.repository = repository;
        this.seed = seed;
        catalog = new Catalog(seed, seed.node(id), meters, events);
        copies = new Copies(disk, repository, catalog, events);
    }

    public Catalog catalog() {
        return catalog;
    }

    /**
     * Serves what the disk has, and downloads nothing. Without the repository it goes by what it last saw of the log.
     *
     * @param warnings is told if it has to
     */
    public void start(Consumer<FastLoadException> warnings) {
        started = true;
        Optional<SiteState> state = Optional.empty();
        try {
            state = Optional.of(look());
        } catch (FastLoadException e) {
            View remembered =
                    attempt("read the node's folder", () -> disk.recall().orElse(View.ofLinks(disk, seed)));
            if (e.fault() == Fault.USAGE || remembered.tables().isEmpty()) {
                throw e;
            }
            warnings.accept(e);
            catalog.show(remembered, 0);
        }
        for (View.Live live : catalog.view().tables()) {
            // A version that has left the log may be from before the table was dropped.
            Predicate<VersionId> known = state.<Predicate<VersionId>>map(log ->
                            version -> log.require(live.name()).version(version).isPresent())
                    .orElse(version -> true);
            Optional<VersionId> linked = attempt("read the node's folder", () -> disk.linked(live.name()))
                    .filter(known);
            disk.open(live.name(), live.version())
                    .or(() -> linked.flatMap(version -> disk.open(live.name(), version)))
                    .ifPresent(shard -> {
                        try (shard) {
                            catalog.fallBackOn(shard);
                        }
                    });
        }
    }

    /** Reads the log, and takes from it all that needs no download: the routing table, and switches to versions that are prepared. */
    @CanIgnoreReturnValue
    public synchronized SiteState look() {
        return show(repository.log().read());
    }

    /** As {@link #look}, for one who asks all day. */
    synchronized SiteState poll() {
        return show(repository.log().poll());
    }

    /** Whether polls should be few. */
    boolean isFarFromLog() {
        return repository.log().isRemote();
    }

    /** A node that followed a log which has lost entries would serve older data, and remove the newer. */
    private SiteState show(SiteState state) {
        if (state.equals(shown)) {
            return state;
        }
        LogPosition position = repository.log().position();
        state.requireStore(Store.BUILTIN);
        attempt("use the node's folder", () -> {
            disk.claim(state.site());
            if (shown == null && state.entries() > 0) {
                disk.seen().ifPresent(earlier -> repository.log().requireReached(earlier, "node " + id));
            }
            return true;
        });
        View view = View.of(state, seed);
        catalog.show(view, state.entries());
        catalog.dismiss(shard -> !isLogged(state, shard.table(), shard.version()));
        shown = state;
        seen = position;
        try {
            if (state.entries() > 0) {
                disk.noteSeen(position);
                disk.remember(view);
            }
        } catch (IOException e) {
            LOG.warn("Cannot keep the view of the log. A full disk must not stop a rollback", e);
        }
        return state;
    }

    @Override
    public Standing standing() {
        return new Standing(
                seen.entries() > 0
                        ? seen
                        : attempt("read the node's folder", disk::seen).orElse(LogPosition.START));
    }

    @Override
    public long progress() {
        return disk.progress();
    }

    /** Only the live version's copy is read again, since preparing that can be meant only as a repair. */
    @Override
    public long prepare(TableName table, VersionId version, SlotSet slots) {
        boolean live =
                look().table(table).filter(known -> known.isLive(version)).isPresent();
        try (Shard shard = obtain(table, version, catalog.wanted().plus(slots), live)) {
            catalog.offer(shard);
            return shard.keysIn(slots);
        }
    }

    @Override
    public void follow(List<TableName> tables) {
        look();
        for (TableName table : tables) {
            while (needsWork(table)) {
                catalog.table(table).ifPresent(known -> {
                    try (Shard shard = obtain(table, known.live().version(), catalog.wanted(), false)) {
                        catalog.offer(shard);
                    }
                });
                look();
            }
            attempt("switch " + table, () -> settle(table));
        }
    }

    /** Whether it lacks a sound copy of a table's live version, for its slots and any that are proposed for it. */
    public boolean needsWork(TableName table) {
        return catalog.table(table)
                .filter(known -> !known.covers(catalog.wanted()))
                .isPresent();
    }

    /** Has open the versions that an operator may want at short notice: where either rollback leads, and the newest that waits. */
    public void prefetch(TableName name) {
        for (TableState table : look().table(name).stream().toList()) {
            Optional<VersionId> waiting = table.newestFirst().stream()
                    .filter(table::isWaiting)
                    .map(Version::id)
                    .findFirst();
            List<FastLoadException> failures = new ArrayList<>();
            for (VersionId version : Stream.of(table.previous(), table.beforeFullLoad(), waiting)
                    .flatMap(Optional::stream)
                    .distinct()
                    .toList()) {
                try (Shard shard = catalog.wanted().isEmpty() ? null : obtain(name, version, catalog.wanted(), false)) {
                    Optional.ofNullable(shard).ifPresent(catalog::offer);
                } catch (FastLoadException e) {
                    failures.add(e);
                }
            }
            // One that left the log while it was opened must not stay open.
            SiteState now = look();
            catalog.dismiss(shard -> shard.table().equals(name) && isGone(table, now, shard.version()));
            if (!failures.isEmpty()) {
                throw failures.get(0);
            }
        }
    }

    /** @deprecated use {@link #prefetch} */
    @Deprecated
    public void stock(TableName name) {
        prefetch(name);
    }

    /** Takes up what a scrub has found, so that the damaged copies of a table are replaced. */
    public void noticeDamage(TableName table) {
        copies.noticeDamage(table);
    }

    long damages() {
        return copies.damages();
    }

    @Override
    public Status status() {
        try (Snapshot snapshot = catalog.snapshot()) {
            return attempt("read the node's folder", () -> {
                List<TableStatus> tables = new ArrayList<>();
                for (TableName name : disk.tables()) {
                    Optional<Snapshot.Table> table = snapshot.table(name);
                    // What an agent has open is what it serves. Without one, the link says what it will.
                    tables.add(new TableStatus(
                            name,
                            (started ? table.map(Snapshot.Table::shard).map(Shard::version) : disk.linked(name))
                                    .orElse(null),
                            !started
                                    || table.map(Snapshot.Table::shard)
                                            .filter(shard -> !shard.isDamaged()
                                                    && shard.slots().containsAll(snapshot.owned()))
                                            .isPresent(),
                            disk.versions(name)));
                }
                return new Status(tables, disk.usage().orElse(null));
            });
        }
    }

    @Override
    public List<String> verify(TableName table, VersionId version) {
        look();
        return attempt(
                "verify " + table,
                () -> disk.versions(table).contains(version)
                        ? copies.check(table, version)
                        : List.of("it has no copy"));
    }

    @Override
    public void checkIntake(UUID mark) {
        repository.requireMark(mark);
        look();
        attempt("take a version", () -> {
            disk.checkIntake();
            return true;
        });
    }

    @Override
    public void read(TableName table, VersionId version, byte[] key, int members, Consumer<StoredValue> value) {
        look();
        try (Shard shard =
                obtain(table, version, catalog.wanted().plus(SlotSet.parse(String.valueOf(Slots.of(key)))), false)) {
            Optional.ofNullable(shard.get(key)).ifPresent(value);
        }
    }

    @Override
    public void dump(TableName table, VersionId version, SlotSet slots, Consumer<Entry> entries) {
        look();
        try (Shard shard = obtain(table, version, catalog.wanted().plus(slots), false);
                Shard.Cursor cursor = shard.cursor()) {
            slots.stream().filter(shard::hasKeysIn).forEach(slot -> {
                for (boolean more = cursor.start(slot); more; more = cursor.next()) {
                    StoredValue value = cursor.value();
                    if (value.isVisible()) {
                        entries.accept(new Entry(cursor.key(), value));
                    }
                }
            });
        }
    }

    @Override
    public void close() {
        catalog.close();
    }

    /**
     * Opens a version, after installing it unless the disk has a sound copy of these slots. The caller closes it.
     *
     * @param reread whether to read a copy that is there, which may have gone bad since it was installed
     */
    private Shard obtain(TableName table, VersionId version, SlotSet slots, boolean reread) {
        return attempt("prepare " + table, () -> {
            Optional<Shard> ready = reread ? Optional.empty() : copies.ready(table, version, slots);
            try {
                return ready.isPresent() ? ready.get() : copies.openOrInstall(table, version, slots, reread);
            } finally {
                if (ready.isEmpty()) {
                    dropIfUnlisted(table, version);
                }
            }
        });
    }

    /** A version that left the log while it was being installed could not be removed then. */
    private void dropIfUnlisted(TableName table, VersionId version) {
        try {
            if (!isLogged(look(), table, version)) {
                settle(table);
            }
        } catch (IOException | FastLoadException e) {
            LOG.warn("Cannot tell whether {} {} is still needed", table, version, e);
        }
    }

    /** Points the link at the live version if the disk has that, and removes what the log no longer lists. */
    @CanIgnoreReturnValue
    private boolean settle(TableName table) throws IOException {
        try (Closeable lock = disk.lockLink(table)) {
            // Listed before the log is read: a version is in the log before it is on a node.
            Set<VersionId> traces = disk.traces(table);
            SiteState state = look();
            // A node that has no slots may be outside the routing table by mistake, and then its copies will be wanted.
            if (catalog.wanted().isEmpty()) {
                return false;
            }
            Optional<VersionId> live = state.table(table).flatMap(TableState::live);
            if (live.isEmpty() || disk.versions(table).contains(live.get())) {
                disk.link(table, live.orElse(null));
            }
            Optional<VersionId> linked = disk.linked(table);
            disk.remove(
                    table,
                    traces.stream()
                            .filter(version -> !isLogged(state, table, version) && !linked.equals(Optional.of(version)))
                            .toList());
            return true;
        }
    }

    private static boolean isGone(TableState before, SiteState now, VersionId version) {
        return before.version(version).isPresent() && !isLogged(now, before.name(), version);
    }

    private static boolean isLogged(SiteState state, TableName table, VersionId version) {
        return state.table(table).flatMap(known -> known.version(version)).isPresent();
    }

    @CanIgnoreReturnValue
    private static <T> T attempt(String doing, Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot " + doing, e);
        }
    }
}
