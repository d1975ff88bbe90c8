package io.fastload.sst.manifest;

import io.fastload.sst.file.Compression;
import org.jspecify.annotations.Nullable;

/**
 * What a version's own load did. Each part is null where it is not known, as in format 2.
 *
 * @param baseCompression that of the latest full load
 * @param changes from the version that the load's checks compare with
 * @param wholeBecause why a full load that followed another stored no difference
 * @param firstKey in hex: the least stored key that the load gave a value
 */
public record Written(
        @Nullable Compression baseCompression,
        @Nullable KeyChanges changes,
        @Nullable String wholeBecause,
        @Nullable String firstKey) {
    public static final Written UNKNOWN = new Written(null, null, null, null);
}
