package io.fastload.sst.manifest;

import io.fastload.sst.VersionId;
import io.fastload.sst.file.Compression;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a version's own load did. Each part is null where it is not known, as in format 2.
 *
 * @param baseCompression that of the latest full load
 * @param comparedWith the version that the changes are from; null for an empty table
 * @param wholeBecause why a full load that followed another stored no difference
 * @param firstKey in hex: the least stored key that the load gave a value
 */
public record Written(
        @Nullable Compression baseCompression,
        @Nullable KeyChanges changes,
        @Nullable VersionId comparedWith,
        @Nullable String wholeBecause,
        @Nullable String firstKey) {
    public static final Written UNKNOWN = new Written(null, null, null, null, null);

    /** Null unless they were counted from that version. */
    public @Nullable KeyChanges changesFrom(@Nullable VersionId version) {
        return Objects.equals(version, comparedWith) ? changes : null;
    }
}
