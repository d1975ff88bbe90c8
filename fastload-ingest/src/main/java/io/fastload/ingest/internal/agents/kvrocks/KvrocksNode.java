package io.fastload.ingest.internal.agents.kvrocks;

import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Striped;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.disk.KvrocksFolder;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.SlotSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;

/**
 * A node whose store is Kvrocks. To prepare a version is to have its files verified beside the server, and to follow a switch is to load them, once.
 * No version is prepared until the live one of its table is loaded, so loads go in in the log's order.
 */
final class KvrocksNode implements NodeApi {
    private final KvrocksServer server;
    private final KvrocksFolder folder;
    private final Repository repository;
    private final Striped<Lock> versionLocks = Striped.lazyWeakLock(1024);

    KvrocksNode(KvrocksServer server, KvrocksFolder folder, Repository repository) {
        this.server = server;
        this.folder = folder;
        this.repository = repository;
    }

    SiteState look() {
        return claim(repository.log().read());
    }

    /** As {@link #look}, for one who asks all day. */
    SiteState poll() {
        return claim(repository.log().poll());
    }

    @Override
    public Standing standing() {
        return new Standing(repository.log().position());
    }

    private SiteState claim(SiteState state) {
        state.requireStore(Store.KVROCKS);
        return attempt("use the node's folder", () -> {
            folder.claim(state.site());
            return state;
        });
    }

    @Override
    public String checkStore() {
        String description = server.requireFit();
        server.requireSight(attempt("use the node's folder", folder::emptyFolder));
        return description;
    }

    @Override
    public void checkIntake(UUID mark) {
        repository.requireMark(mark);
        attempt("take a version", () -> {
            folder.checkIntake();
            return true;
        });
    }

    @Override
    public long prepare(TableName table, VersionId version, SlotSet slots) {
        follow(List.of(table));
        Manifest manifest = repository.manifest(table, version);
        locked(version, "prepare " + table, () -> {
            Optional<KvrocksFolder.Staged> staged = folder.find(version);
            if (staged.isEmpty()
                    && !look().require(table).require(version).stage().isNew()) {
                throw new FastLoadException(
                        Fault.USAGE,
                        "its folder has no record of version " + version
                                + ", which is not loaded a second time. To load the rows anew, submit with --rebuild");
            }
            if (staged.filter(folder::isLoaded).isEmpty()) {
                server.requireFit();
                server.requireRoom(folder.stage(manifest, slots));
            }
            return true;
        });
        return manifest.keysIn(slots).orElseThrow();
    }

    @Override
    public void follow(List<TableName> tables) {
        // Listed before the log is read: a version is in the log before it is on a node.
        List<VersionId> traces = attempt("read the node's folder", folder::traces);
        SiteState state = look();
        for (TableName table : tables) {
            state.table(table)
                    .flatMap(TableState::live)
                    .ifPresent(live -> locked(live, "load " + table, () -> load(live)));
        }
        Set<VersionId> listed = state.tables().stream()
                .flatMap(table -> table.versions().stream())
                .map(Version::id)
                .collect(toSet());
        for (VersionId version : traces) {
            if (!listed.contains(version)) {
                locked(version, "remove " + version, () -> {
                    folder.remove(version);
                    return true;
                });
            }
        }
    }

    @Override
    public Status status() {
        return attempt("read the node's folder", () -> {
            SortedMap<TableName, List<KvrocksFolder.Staged>> byTable = new TreeMap<>();
            for (VersionId version : folder.traces()) {
                folder.find(version)
                        .ifPresent(staged -> byTable.computeIfAbsent(staged.table(), table -> new ArrayList<>())
                                .add(staged));
            }
            SiteState state = repository.log().read();
            List<TableStatus> tables = new ArrayList<>();
            byTable.forEach((table, versions) -> {
                List<VersionId> loaded = versions.stream()
                        .filter(folder::isLoaded)
                        .map(KvrocksFolder.Staged::version)
                        .toList();
                tables.add(new TableStatus(
                        table,
                        state.table(table).stream()
                                .flatMap(known -> known.served().stream())
                                .filter(loaded::contains)
                                .findFirst()
                                .orElse(null),
                        true,
                        versions.stream().map(KvrocksFolder.Staged::version).toList()));
            });
            return new Status(tables, folder.usage());
        });
    }

    /** Once Kvrocks has a version's files, it checks and rewrites them itself. */
    @Override
    public List<String> verify(TableName table, VersionId version) {
        return locked(version, "verify " + table, () -> {
            Optional<KvrocksFolder.Staged> staged = folder.find(version);
            return staged.isEmpty() ? List.of("it has no record of loading it") : folder.check(staged.get());
        });
    }

    @Override
    public void read(TableName table, VersionId version, byte[] key, int members, Consumer<StoredValue> value) {
        server.ask(client -> new LiveKeys(client).get(key)).ifPresent(value);
    }

    @Override
    public void dump(TableName table, VersionId version, SlotSet slots, Consumer<Entry> entries) {
        KeyPattern keys = look().require(table).keyPattern();
        server.ask(client -> {
            new LiveKeys(client).forEach(keys, entries);
            return true;
        });
    }

    /** Loading a version again would undo online writes, so one that this folder knows nothing of is left alone. */
    private boolean load(VersionId version) throws IOException {
        KvrocksFolder.Staged staged = folder.find(version).orElse(null);
        if (staged == null) {
            return false;
        }
        if (!folder.isLoaded(staged) && !staged.keys().isEmpty()) {
            server.requireFit();
            server.requireRoom(staged);
            server.load(folder.offer(staged));
        }
        folder.finish(version);
        return true;
    }

    @CanIgnoreReturnValue
    private <T> T locked(VersionId version, String doing, Callable<T> action) {
        Lock lock = versionLocks.get(version);
        lock.lock();
        try {
            return attempt(doing, action);
        } finally {
            lock.unlock();
        }
    }

    private static <T> T attempt(String doing, Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot " + doing, e);
        }
    }
}
