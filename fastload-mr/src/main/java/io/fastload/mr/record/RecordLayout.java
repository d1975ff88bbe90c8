package io.fastload.mr.record;

import io.fastload.rules.row.ByteBuilder;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.StoredValue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A mapped row on its way to an SST file: eight bytes of lengths, the stored key, the stored value, then the rank that
 * settles duplicates, and any {@link IndexKeys}. A block is records laid end to end. Only one job's tasks ever see this form.
 */
public final class RecordLayout {
    public static final int HEADER = Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int KEY_BITS = 20;
    private static final int VALUE_BITS = 25;

    private RecordLayout() {}

    public static void writeHeader(byte[] bytes, int record, int keyLength, int valueLength, int rankLength) {
        WORDS.set(
                bytes,
                record,
                keyLength | (long) valueLength << KEY_BITS | (long) rankLength << (KEY_BITS + VALUE_BITS));
    }

    /** Appends a record that has no rank. */
    public static void append(byte[] key, byte[] value, ByteBuilder out) {
        out.reserve(HEADER);
        writeHeader(out.array(), out.length(), key.length, value.length, 0);
        out.setLength(out.length() + HEADER);
        out.append(key);
        out.append(value);
    }

    public static int keyLength(byte[] bytes, int record) {
        return (int) header(bytes, record) & ((1 << KEY_BITS) - 1);
    }

    public static int valueLength(byte[] bytes, int record) {
        return (int) (header(bytes, record) >>> KEY_BITS) & ((1 << VALUE_BITS) - 1);
    }

    /** The whole record's length. */
    public static int length(byte[] bytes, int record) {
        return HEADER
                + keyLength(bytes, record)
                + valueLength(bytes, record)
                + (int) (header(bytes, record) >>> (KEY_BITS + VALUE_BITS));
    }

    public static int slot(byte[] bytes, int record) {
        return KeyLayout.slot(bytes, record + HEADER);
    }

    public static byte[] key(byte[] bytes, int record) {
        return Arrays.copyOfRange(bytes, record + HEADER, valueStart(bytes, record));
    }

    public static StoredValue value(byte[] bytes, int record) {
        return value(bytes, record, RowSchemas.NONE);
    }

    public static StoredValue value(byte[] bytes, int record, RowSchemas schemas) {
        return new StoredValue(Arrays.copyOfRange(bytes, valueStart(bytes, record), rankStart(bytes, record)), schemas);
    }

    public static int compareKeys(byte[] a, int first, byte[] b, int second) {
        return Arrays.compareUnsigned(
                a, first + HEADER, valueStart(a, first), b, second + HEADER, valueStart(b, second));
    }

    /** Neighbours in key order start alike, so this looks at their ends first. */
    public static boolean haveSameKey(byte[] a, int first, byte[] b, int second) {
        int length = keyLength(a, first);
        return length == keyLength(b, second)
                && (length < Long.BYTES || (long) WORDS.get(a, first + length) == (long) WORDS.get(b, second + length))
                && compareKeys(a, first, b, second) == 0;
    }

    public static boolean haveSameValue(byte[] a, int first, byte[] b, int second) {
        return Arrays.equals(
                a, valueStart(a, first), rankStart(a, first), b, valueStart(b, second), rankStart(b, second));
    }

    public static int compareRanks(byte[] a, int first, byte[] b, int second) {
        return Arrays.compareUnsigned(
                a, rankStart(a, first), first + length(a, first), b, rankStart(b, second), second + length(b, second));
    }

    /** For records that end in their index keys. */
    public static int compareRanksBeforeIndexKeys(byte[] a, int first, byte[] b, int second) {
        return Arrays.compareUnsigned(
                a, rankStart(a, first), IndexKeys.start(a, first), b, rankStart(b, second), IndexKeys.start(b, second));
    }

    static int valueStart(byte[] bytes, int record) {
        return record + HEADER + keyLength(bytes, record);
    }

    static int rankStart(byte[] bytes, int record) {
        return valueStart(bytes, record) + valueLength(bytes, record);
    }

    private static long header(byte[] bytes, int record) {
        return (long) WORDS.get(bytes, record);
    }
}
