package io.fastload.sst.repository;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import io.fastload.sst.Actor;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.Fingerprint;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.log.SiteLog;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.log.internal.BrokenLogException;
import io.fastload.sst.log.internal.Checkpoints;
import io.fastload.sst.log.internal.LogFiles;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The site's truth: its log, and each version's files and manifest. */
public final class Repository {
    private static final String MANIFEST = "manifest.json";

    private static final String CURE =
            ". Copy it back from a backup, roll back, or load the whole table with submit --rebuild, and if that is refused, switch --force";
    private static final Duration LONGEST_WRITE = Duration.ofHours(1);
    private static final int PROBE_ROUNDS = 4;
    private static final int PROBE_WRITERS = 6;

    /** By their bytes, so that damage is still seen. A load reads the same manifest several times. */
    private static final Cache<ByteBuffer, Manifest> PARSED = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(4 << 20)
            .<ByteBuffer, Manifest>weigher((json, manifest) -> json.remaining())
            .build();

    private final Storage storage;
    private final InstantSource clock;
    private final TableLocks locks;
    private final SiteLog log;

    public Repository(Storage storage) {
        this(storage, SystemClock.UTC);
    }

    public Repository(Storage storage, InstantSource clock) {
        this(storage, clock, Actor.name());
    }

    /** @param actor who its commits name */
    public Repository(Storage storage, InstantSource clock, String actor) {
        this.storage = storage;
        this.clock = clock;
        locks = new TableLocks(storage, clock);
        log = new SiteLog(storage, clock, locks::requireHeld, actor);
        log.witnesses().ofEachTable(table -> new RunHistory(storage).positions(table));
    }

    /** The time as everything that decides about this repository's versions has it. */
    public InstantSource clock() {
        return clock;
    }

    /** For the code that checks, repairs and copies the repository as files. */
    public Storage storage() {
        return storage;
    }

    public String location() {
        return storage.locate("");
    }

    public SiteLog log() {
        return log;
    }

    public RunHistory runs() {
        return new RunHistory(storage);
    }

    /** A folder for documents that are not the repository's own. */
    public <T> Shelf<T> shelf(String folder, Class<T> type) {
        return new Shelf<>(storage, folder, type);
    }

    /** Is held by the one console that schedules and starts runs. */
    public Optional<Closeable> tryLockScheduler() {
        return attempt("cannot lock the scheduler", () -> storage.tryLock("locks/console.scheduler"));
    }

    /** Where a job writes a version's files. */
    public String folderOf(TableName table, VersionId version) {
        return storage.locate(folder(table, version));
    }

    /** Keeps other runs from building or dropping the table. Switches and rollbacks do not need it. */
    public Closeable lock(TableName table) {
        return tryLock(table)
                .orElseThrow(() -> new FastLoadException(
                        ErrorCode.TABLE_BUSY,
                        "table " + table + " is busy: another submit, copy or drop of it is running"
                                + attempt("cannot lock table " + table, () -> locks.describeHolder(table))
                                + ". Retry when it has ended"));
    }

    public Optional<Closeable> tryLock(TableName table) {
        return attempt("cannot lock table " + table, () -> locks.tryLock(table));
    }

    public boolean holdsLock(TableName table) {
        return locks.holds(table);
    }

    /** Brings a version into being. Its files must already be in its folder. */
    public void publish(Manifest manifest) {
        String name = folder(manifest.table(), manifest.version()) + "/" + MANIFEST;
        checkState(
                attempt(
                        "cannot write the manifest",
                        () -> storage.publish(name, Json.writeStored(manifest, manifest.format()), locks::requireHeld)
                                || !locks.requireHeld()),
                "%s exists",
                name);
    }

    public Manifest manifest(TableName table, VersionId version) {
        String name = folder(table, version) + "/" + MANIFEST;
        byte[] json = attempt("cannot read a manifest", () -> storage.read(name))
                .orElseThrow(() -> missing(
                        table,
                        version,
                        name,
                        known -> known.versions().stream().map(Version::id).toList()));
        Manifest manifest;
        try {
            manifest = PARSED.asMap()
                    .computeIfAbsent(
                            ByteBuffer.wrap(json),
                            bytes -> Json.readStored(json, Manifest.class, storage.locate(name)));
        } catch (FastLoadException e) {
            throw new FastLoadException(
                    ErrorCode.orGeneral(ErrorCode.VERSION_DAMAGED, e.fault()), e.problem() + CURE, e);
        }
        if (!manifest.table().equals(table) || !manifest.version().equals(version)) {
            throw new FastLoadException(
                    ErrorCode.VERSION_DAMAGED, storage.locate(name) + " is the manifest of another version");
        }
        return manifest;
    }

    /** Empty if it is corrupt or missing. A damaged version must not stand in the way of the commands that would replace it. */
    public Optional<Manifest> readableManifest(TableName table, VersionId version) {
        try {
            return Optional.of(manifest(table, version));
        } catch (FastLoadException e) {
            if (e.fault() != Fault.DATA || BrokenLogException.caused(e)) {
                throw e;
            }
            LoggerFactory.getLogger(Repository.class).warn("Cannot read a manifest", e);
            return Optional.empty();
        }
    }

    /** Reads a file, into {@code copy} if there is one, and checks its size and checksum on the way. */
    public void read(TableName table, SstFile file, @Nullable WritableByteChannel copy) throws IOException {
        try (ReadableByteChannel in = open(table, file, 0)) {
            Fingerprint.read(in, copy).require(file, locate(table, file));
        }
    }

    /** The caller checks what it reads. */
    public ReadableByteChannel open(TableName table, SstFile file, long offset) throws IOException {
        try {
            return storage.open(name(table, file), offset);
        } catch (NoSuchFileException e) {
            throw missing(table, file.version(), name(table, file), TableState::folders);
        }
    }

    /** A file's full name, for messages. */
    public String locate(TableName table, SstFile file) {
        return storage.locate(name(table, file));
    }

    /** Empty unless the repository is a local folder. */
    public Optional<Path> localPath(TableName table, SstFile file) {
        return storage.localPath(name(table, file));
    }

    /** Removes files of a version that is being built, and that its manifest will not list. */
    public void delete(TableName table, List<SstFile> files) throws IOException {
        for (SstFile file : files) {
            locks.requireHeld();
            storage.delete(name(table, file));
        }
    }

    /**
     * Removes what the log no longer needs of these versions: the manifest of each that it does not list, and the files too unless a
     * version that it lists has some of them. None of them may be one that is being built.
     */
    public void release(TableName table, Collection<VersionId> versions) throws IOException {
        Optional<TableState> state = log.prove(Set.of(table)).table(table);
        Set<VersionId> used = state.map(TableState::folders).orElse(Set.of());
        for (VersionId version : versions) {
            // The versions were chosen while the lock was held, so none is the next holder's, however late this goes
            // on.
            if (state.flatMap(known -> known.version(version)).isEmpty() && locks.requireHeld()) {
                storage.delete(folder(table, version) + "/" + MANIFEST);
                if (!used.contains(version)) {
                    storage.delete(folder(table, version));
                }
            }
        }
    }

    /** Removes all that the log does not need of a table. The caller holds the table's lock, so no version is being built. */
    public void sweep(TableName table) throws IOException {
        List<VersionId> folders = folders(table);
        if (!folders.isEmpty()) {
            // A commit that was given up on must not add a version after its folder has gone.
            new LogFiles(storage).cancelAppends();
        }
        release(table, folders);
    }

    /** The versions that have a folder, whether or not the log needs it. */
    public List<VersionId> folders(TableName table) throws IOException {
        return storage.list("tables/" + table).stream()
                .filter(VersionId::isValid)
                .map(VersionId::new)
                .toList();
    }

    /** The tables that have a folder, whether or not they are in the log. */
    public List<TableName> tables() throws IOException {
        return storage.list("tables").stream()
                .filter(TableName::isValid)
                .map(TableName::new)
                .toList();
    }

    /** Removes the temporary files of writers that were killed. */
    public void deleteLeftovers() throws IOException {
        List<String> folders =
                new ArrayList<>(List.of("", LogFiles.FOLDER, Checkpoints.FOLDER, "locks", "locks/.holders"));
        runs().tables().forEach(table -> folders.addAll(List.of("runs/" + table, "run-logs/" + table)));
        for (String folder : folders) {
            storage.deleteLeftovers(folder, clock.instant().minus(LONGEST_WRITE));
        }
    }

    /** Tries what a commit relies on: that of writers who race to create a file exactly one does, and no later one. */
    public void probe() {
        for (int round = 0; round < PROBE_ROUNDS; round++) {
            boolean guarded = round % 2 == 1;
            if (!attempt("cannot write to the repository", () -> race(markName(UUID.randomUUID()), guarded))) {
                throw new FastLoadException(
                        Fault.UNAVAILABLE,
                        "the repository's file system let a second writer replace a file, so commits could be lost there."
                                + " An S3 server must honour If-None-Match, on a PUT and at the end of a multipart upload");
            }
        }
    }

    private boolean race(String name, boolean guarded) throws IOException {
        Parallel.Step<Integer, Boolean> write = writer -> guarded
                ? storage.publish(name, Ints.toByteArray(writer), () -> true)
                : storage.publish(name, Ints.toByteArray(writer));
        try {
            List<Boolean> won =
                    Parallel.map(IntStream.range(0, PROBE_WRITERS).boxed().toList(), PROBE_WRITERS, write);
            return Collections.frequency(won, true) == 1
                    && !write.apply(PROBE_WRITERS)
                    && Arrays.equals(storage.read(name).orElse(null), Ints.toByteArray(won.indexOf(true)));
        } finally {
            storage.delete(name);
        }
    }

    /** Leaves a file by which a node can tell that it reads this same repository. Closing the result removes it. */
    public Closeable mark(UUID id) throws IOException {
        storage.replace(markName(id), new byte[0]);
        return () -> storage.delete(markName(id));
    }

    /** Fails unless this process can read the {@link #mark} that another left. */
    public void requireMark(UUID id) {
        if (attempt("cannot read the repository", () -> storage.read(markName(id)))
                .isEmpty()) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "its repository, " + location() + ", lacks a file that this command wrote."
                            + " Every node must read the same repository, on HDFS, on S3 or in a shared folder");
        }
    }

    private static String markName(UUID id) {
        return "locks/.probe-" + id;
    }

    /** It is damage only if the repository is there, and its log still needs the file. */
    private FastLoadException missing(
            TableName table, VersionId version, String name, Function<TableState, Collection<VersionId>> needed) {
        return log.read().table(table).map(needed).orElse(List.of()).contains(version)
                ? new FastLoadException(
                        ErrorCode.VERSION_DAMAGED, storage.locate(name) + " is missing from the repository" + CURE)
                : new FastLoadException(
                        Fault.UNAVAILABLE,
                        "the repository does not have version " + version + " of " + table + ", or no longer");
    }

    private static String name(TableName table, SstFile file) {
        return folder(table, file.version()) + "/" + file.name();
    }

    private static String folder(TableName table, VersionId version) {
        return "tables/" + table + "/" + version;
    }

    static <T> T attempt(String failure, Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, failure, e);
        }
    }
}
