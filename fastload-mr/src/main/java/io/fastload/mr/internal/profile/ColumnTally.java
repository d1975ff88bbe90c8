package io.fastload.mr.internal.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.google.common.collect.Streams;
import io.fastload.rules.type.ColumnType;
import io.fastload.sst.manifest.ColumnProfile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some tasks saw of one column. Two of them add up, in any order.
 *
 * @param least as it prints; null if there is no value with an order
 * @param sum null unless the column has numbers or booleans
 * @param sketch of the distinct values
 */
@SuppressWarnings("ArrayRecordComponent") // Tallies are never compared.
public record ColumnTally(
        String name,
        ColumnType type,
        long rows,
        long nulls,
        long notFinite,
        @Nullable String least,
        @Nullable String greatest,
        @Nullable BigDecimal sum,
        byte[] sketch) {
    /** Floats that are added in another order differ in their last digits. */
    private static final MathContext MEAN_DIGITS = new MathContext(12);

    private static final double NOISE = 1e-13;

    /** Either list is empty, or both have the same columns. */
    public static List<ColumnTally> plus(List<ColumnTally> some, List<ColumnTally> others) {
        return some.isEmpty()
                ? others
                : others.isEmpty()
                        ? some
                        : Streams.zip(some.stream(), others.stream(), ColumnTally::with)
                                .toList();
    }

    public ColumnProfile profile() {
        long values = rows - nulls - notFinite;
        return new ColumnProfile(
                name,
                type.name(),
                rows,
                nulls,
                notFinite,
                least,
                greatest,
                sum == null || values == 0 ? null : meanOf(sum, values),
                Math.min(values, Math.round(UltraLogLog.wrap(sketch).getDistinctCountEstimate())));
    }

    /** Of floats that cancel each other out, only the error of adding them is left, and that depends on their order. */
    private double meanOf(BigDecimal total, long values) {
        double mean = total.divide(BigDecimal.valueOf(values), MEAN_DIGITS).doubleValue();
        double largest = !type.kind().isFloatingPoint()
                ? 0
                : Stream.of(least, greatest)
                        .filter(Objects::nonNull)
                        .mapToDouble(bound -> Math.abs(Double.parseDouble(bound)))
                        .max()
                        .orElse(0);
        return Math.abs(mean) < largest * NOISE ? 0 : mean;
    }

    private ColumnTally with(ColumnTally other) {
        Comparator<String> order = type.kind().isNumber()
                ? comparing(BigDecimal::new)
                : comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);
        return new ColumnTally(
                name,
                type,
                rows + other.rows,
                nulls + other.nulls,
                notFinite + other.notFinite,
                Stream.concat(Stream.ofNullable(least), Stream.ofNullable(other.least))
                        .min(order)
                        .orElse(null),
                Stream.concat(Stream.ofNullable(greatest), Stream.ofNullable(other.greatest))
                        .max(order)
                        .orElse(null),
                sum == null || other.sum == null ? null : sum.add(other.sum),
                UltraLogLog.merge(UltraLogLog.wrap(sketch), UltraLogLog.wrap(other.sketch))
                        .getState());
    }
}
