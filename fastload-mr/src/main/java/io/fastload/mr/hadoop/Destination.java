package io.fastload.mr.hadoop;

import io.fastload.mr.internal.compare.Reference;
import io.fastload.mr.record.KvrocksTarget;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.Compression;
import io.fastload.sst.internal.store.StoreLayout;
import io.fastload.sst.internal.stores.builtin.BuiltinStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a job writes.
 *
 * @param folder the version's folder in the repository
 * @param boundaries the slots at which another node takes over
 * @param scratch a local folder for a job that runs in this process
 * @param expiresAt when the keys that it loads expire, if they do
 * @param reference what its entries are compared with, if anything
 */
public record Destination(
        TableName table,
        VersionId version,
        String folder,
        List<Integer> boundaries,
        Path scratch,
        StoreLayout layout,
        Compression compression,
        @Nullable Instant expiresAt,
        @Nullable Reference reference) {
    public Destination(
            TableName table,
            VersionId version,
            String folder,
            List<Integer> boundaries,
            Path scratch,
            StoreLayout layout,
            Compression compression,
            @Nullable Instant expiresAt) {
        this(table, version, folder, boundaries, scratch, layout, compression, expiresAt, null);
    }

    /** The same, for nodes that read only format 2. */
    public Destination printed() {
        return new Destination(
                table, version, folder, boundaries, scratch, layout.printed(), compression, expiresAt, reference);
    }

    public Destination comparedWith(@Nullable Reference other) {
        return new Destination(table, version, folder, boundaries, scratch, layout, compression, expiresAt, other);
    }

    /** For FastLoad's own nodes. */
    public Destination(
            TableName table,
            VersionId version,
            String folder,
            List<Integer> boundaries,
            Path scratch,
            Compression compression,
            @Nullable Instant expiresAt) {
        this(table, version, folder, boundaries, scratch, new BuiltinStore(), compression, expiresAt);
    }

    /** @deprecated give the store's layout */
    @Deprecated
    public Destination(
            TableName table,
            VersionId version,
            String folder,
            List<Integer> boundaries,
            Path scratch,
            Compression compression,
            @Nullable Instant expiresAt,
            @Nullable KvrocksTarget kvrocks) {
        this(table, version, folder, boundaries, scratch, KvrocksTarget.layoutOf(kvrocks), compression, expiresAt);
    }

    /** @deprecated use {@link #layout} */
    @Deprecated
    public @Nullable KvrocksTarget kvrocks() {
        return KvrocksTarget.from(layout);
    }
}
