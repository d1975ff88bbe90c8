package io.fastload.ingest;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.LogPosition;
import io.fastload.sst.log.TableState;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.routing.SlotSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What commands ask of a node, whether it runs in their process or in an agent. Every call is safe to repeat. */
public interface NodeApi {
    /**
     * @param live the version that the node serves, if any
     * @param whole false while it lacks some of its slots of that version, or its copy is damaged
     */
    record TableStatus(TableName table, @Nullable VersionId live, boolean whole, List<VersionId> versions) {}

    record Download(TableName table, VersionId version, long totalBytes, long doneBytes) {}

    /** Of the file system that has the node's folder. */
    record Usage(long totalBytes, long freeBytes, List<Download> downloads) {}

    /** @param usage null if the node does not say */
    record Status(List<TableStatus> tables, @Nullable Usage usage) {
        public Status(List<TableStatus> tables) {
            this(tables, null);
        }

        public Optional<TableStatus> of(TableName name) {
            return tables.stream().filter(table -> table.table().equals(name)).findFirst();
        }

        public Optional<VersionId> live(TableName name) {
            return of(name).map(TableStatus::live);
        }

        public boolean has(TableName name, VersionId version) {
            return of(name).map(table -> table.versions().contains(version)).orElse(false);
        }

        public boolean lags(TableState table) {
            return table.live().isPresent()
                    && !of(table.name())
                            .filter(TableStatus::whole)
                            .map(TableStatus::live)
                            .equals(table.live());
        }
    }

    /** The formats are the highest that it reads. */
    record Standing(LogPosition position, int logFormat, int manifestFormat) {
        /** Of a node of this release. */
        public Standing(LogPosition position) {
            this(position, Change.NEWEST_FORMAT, Manifest.NEWEST_FORMAT);
        }
    }

    /** How far the node has seen the log. It answers at once, without a look at the repository. */
    default Standing standing() {
        return new Standing(LogPosition.START);
    }

    /** A number that changes while the node's long work, such as a download, gets on. A node that cannot tell always seems to. */
    default long progress() {
        return System.nanoTime();
    }

    /** Has a version on the disk, verified, open and ready to be switched to. Returns the number of keys that it has in these slots. */
    @CanIgnoreReturnValue
    long prepare(TableName table, VersionId version, SlotSet slots);

    /** Takes up the log's routing table, serves what it says is live of these tables, and removes the versions that it no longer lists. */
    void follow(List<TableName> tables);

    Status status();

    /** What is wrong with the node's copy of a version. */
    List<String> verify(TableName table, VersionId version);

    /** What the node's store is, for people. Empty for FastLoad's own. It throws if the store cannot take a load safely. */
    default String checkStore() {
        return "";
    }

    /**
     * Throws if the node could not take a version, as when its disk is full. It changes nothing that is served.
     *
     * @param mark names a file that the caller has left in the repository, and that the node must see
     */
    default void checkIntake(UUID mark) {}

    /**
     * Passes on a key's value, if it has one. A collection's members can be read during that call.
     *
     * @param members how many of them are wanted
     */
    void read(TableName table, VersionId version, byte[] key, int members, Consumer<StoredValue> value);

    default Optional<StoredValue> get(TableName table, VersionId version, byte[] key) {
        return get(table, version, key, Integer.MAX_VALUE);
    }

    /** @param members how many of a collection's to read */
    default Optional<StoredValue> get(TableName table, VersionId version, byte[] key, int members) {
        List<StoredValue> found = new ArrayList<>();
        read(table, version, key, members, value -> found.add(value.detached(members)));
        return found.stream().findFirst();
    }

    /** Passes on every key of a version in these slots. A collection's members can be read during the call that gets it. */
    void dump(TableName table, VersionId version, SlotSet slots, Consumer<Entry> entries);
}
