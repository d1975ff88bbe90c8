package io.fastload.sst.manifest;

import io.fastload.rules.type.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one served column held in a load's good rows. NaN and the infinities are counted apart, and are in no other figure.
 *
 * @param rows with the NULLs
 * @param least as it prints, cut to its first 64 bytes. It is null if there is none, or the type has no order
 * @param mean null unless the column has numbers, or booleans, of which true counts as 1
 * @param distinct an estimate, usually within 5%
 */
public record ColumnProfile(
        String name,
        String type,
        long rows,
        long nulls,
        long notFinite,
        @Nullable String least,
        @Nullable String greatest,
        @Nullable Double mean,
        long distinct) {
    /** From 0 to 1. */
    public double nullShare() {
        return rows == 0 ? 0 : (double) nulls / rows;
    }

    /** By its name in any letter case. */
    public static Optional<ColumnProfile> find(List<ColumnProfile> profile, String name) {
        return profile.stream()
                .filter(column -> Column.fold(column.name).equals(Column.fold(name)))
                .findFirst();
    }
}
