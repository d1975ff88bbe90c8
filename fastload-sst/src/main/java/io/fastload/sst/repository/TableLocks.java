package io.fastload.sst.repository;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.Actor;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.log.internal.LogFiles;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.SoundFiles;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tables' locks, and which of them this process holds. */
final class TableLocks {
    private static final Logger LOG = LoggerFactory.getLogger(TableLocks.class);

    record Holder(String user, String host, long pid, Instant since) {}

    private final Storage storage;
    private final InstantSource clock;
    private final Map<TableName, Closeable> held = new ConcurrentHashMap<>();

    TableLocks(Storage storage, InstantSource clock) {
        this.storage = storage;
        this.clock = clock;
    }

    Optional<Closeable> tryLock(TableName table) throws IOException {
        Closeable lock = storage.tryLock("locks/" + table).orElse(null);
        if (lock == null) {
            return Optional.empty();
        }
        try {
            // A holder that lost the lock may be paused in the middle of a commit.
            new LogFiles(storage).cancelAppends();
        } catch (IOException e) {
            lock.close();
            throw e;
        }
        try {
            storage.replace(
                    holderFile(table),
                    Json.writeStored(new Holder(
                            Actor.name(),
                            Run.thisHost(),
                            ProcessHandle.current().pid(),
                            clock.instant())));
        } catch (IOException e) {
            LOG.warn("Cannot say who holds the lock of {}", table, e);
        }
        held.put(table, lock);
        return Optional.of(() -> {
            held.remove(table, lock);
            lock.close();
        });
    }

    /** Who last took a table's lock, to follow the words "is running". Empty if that is not known. */
    String describeHolder(TableName table) throws IOException {
        return SoundFiles.read(storage, holderFile(table), Holder.class)
                .map(holder -> ", as process " + holder.pid() + " of " + holder.user() + " on " + holder.host()
                        + ", since " + holder.since().truncatedTo(ChronoUnit.SECONDS))
                .orElse("");
    }

    boolean holds(TableName table) {
        return held.containsKey(table);
    }

    /** Throws if this process took a lock that it no longer has. */
    @CanIgnoreReturnValue
    boolean requireHeld() throws IOException {
        for (Map.Entry<TableName, Closeable> lock : held.entrySet()) {
            if (lock.getValue() instanceof Storage.Lock losable && !losable.isHeld()) {
                throw new FastLoadException(
                        ErrorCode.TABLE_BUSY,
                        "this command has lost the lock of table " + lock.getKey()
                                + ", as happens after a long pause, so it publishes and deletes nothing more. Run it again");
            }
        }
        return true;
    }

    /** In a folder of its own, since on HDFS the lock is one. */
    private static String holderFile(TableName table) {
        return "locks/.holders/" + table + ".json";
    }
}
