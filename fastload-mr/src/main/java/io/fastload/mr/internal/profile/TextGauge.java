package io.fastload.mr.internal.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.rules.mapping.Field;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Kind;
import io.fastload.sst.internal.row.PackedNumbers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For what is ordered by its printed bytes, as strings and timestamps are, and for what has no order. */
final class TextGauge extends Gauge {
    private static final int KEPT_BYTES = 64;

    private final boolean ordered;
    private byte @Nullable [] least;
    private byte @Nullable [] greatest;
    /** The first eight bytes of each, by which most values are seen to lie between them. */
    private long leastStart = Long.MAX_VALUE;

    private long greatestStart = Long.MIN_VALUE;

    TextGauge(Field field, Row row) {
        super(field, row);
        Kind kind = field.type().kind();
        ordered = kind.isString() || kind.isTime();
    }

    /** @param emptyIsNull for a format that has no other way to write a NULL string */
    void add(boolean emptyIsNull) {
        Cell cell = cell();
        if (cell.isNull() || (emptyIsNull && cell.isEmpty())) {
            nulls++;
            return;
        }
        byte[] bytes = cell.array();
        int start = cell.start();
        int length = cell.length();
        sketch.add(HASHER.hashBytesToLong(bytes, start, length));
        long first = startOf(bytes, start, length);
        if (ordered && (first <= leastStart || first >= greatestStart)) {
            widen(bytes, start, start + Math.min(length, KEPT_BYTES), first);
        }
    }

    @Override
    ColumnTally tally(long rows) {
        return tally(
                rows,
                least == null ? null : new String(least, UTF_8),
                greatest == null ? null : new String(greatest, UTF_8),
                null);
    }

    private void widen(byte[] bytes, int start, int end, long first) {
        if (least == null || Arrays.compareUnsigned(bytes, start, end, least, 0, least.length) < 0) {
            least = Arrays.copyOfRange(bytes, start, end);
            leastStart = first;
        }
        if (greatest == null || Arrays.compareUnsigned(bytes, start, end, greatest, 0, greatest.length) > 0) {
            greatest = Arrays.copyOfRange(bytes, start, end);
            greatestStart = first;
        }
    }

    /** As a number that has the order of the bytes. */
    private static long startOf(byte[] bytes, int start, int length) {
        long word = length == 0 ? 0 : Long.reverseBytes(PackedNumbers.word(bytes, start));
        return (length >= Long.BYTES ? word : word & ~(-1L >>> (Byte.SIZE * length))) ^ Long.MIN_VALUE;
    }
}
