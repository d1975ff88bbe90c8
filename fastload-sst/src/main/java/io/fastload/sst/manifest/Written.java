package io.fastload.sst.manifest;

import static java.util.Objects.requireNonNullElse;

import io.fastload.rules.type.Column;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.Compression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a version's own load did. Each part is null or empty where it is not known, as in format 2.
 *
 * @param baseCompression that of the latest full load
 * @param comparedWith the version that the changes are from; null for an empty table
 * @param wholeBecause why a full load that followed another stored no difference
 * @param firstKey in hex: the least stored key that the load gave a value
 * @param profile of the load's own rows
 * @param baseMeans those of the latest full load, by column in lower case. Merges hand them on, since its version may not be kept
 */
public record Written(
        @Nullable Compression baseCompression,
        @Nullable KeyChanges changes,
        @Nullable VersionId comparedWith,
        @Nullable String wholeBecause,
        @Nullable String firstKey,
        List<ColumnProfile> profile,
        Map<String, Double> baseMeans) {
    public static final Written UNKNOWN = new Written(null, null, null, null, null, List.of(), Map.of());

    public Written {
        profile = requireNonNullElse(profile, List.of());
        baseMeans = requireNonNullElse(baseMeans, Map.of());
    }

    /** Of a load that has yet to be put in its table. */
    public static Written of(
            @Nullable Compression compression,
            @Nullable KeyChanges changes,
            @Nullable String wholeBecause,
            @Nullable String firstKey,
            List<ColumnProfile> profile) {
        Map<String, Double> means = new LinkedHashMap<>();
        profile.forEach(column ->
                Optional.ofNullable(column.mean()).ifPresent(mean -> means.put(Column.fold(column.name()), mean)));
        return new Written(compression, changes, null, wholeBecause, firstKey, profile, means);
    }

    /** Null unless they were counted from that version. */
    public @Nullable KeyChanges changesFrom(@Nullable VersionId version) {
        return Objects.equals(version, comparedWith) ? changes : null;
    }
}
