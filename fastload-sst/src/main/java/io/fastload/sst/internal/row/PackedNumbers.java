package io.fastload.sst.internal.row;

import com.google.common.primitives.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/**
 * The numbers of a typed row. A variable one has its length in the low bits of its first byte, so that reading it needs no loop: a 1 bit after
 * as many 0 bits as it has further bytes. A first byte of 0 is followed by all eight. Everything is little-endian.
 */
public final class PackedNumbers {
    /** The most that writing one may use. */
    static final int ROOM = 1 + Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final byte[] LENGTHS = Bytes.toArray(IntStream.rangeClosed(0, Long.SIZE)
            .map(zeros -> Math.max(1, Math.min(ROOM, (Long.SIZE - zeros + 6) / 7)))
            .boxed()
            .toList());

    private PackedNumbers() {}

    /** Returns where it ends. */
    static int putUnsigned(long value, byte[] out, int at) {
        int length = LENGTHS[Long.numberOfLeadingZeros(value)];
        if (length == ROOM) {
            out[at] = 0;
            putWord(value, out, at + 1);
        } else {
            putWord((value << 1 | 1) << (length - 1), out, at);
        }
        return at + length;
    }

    /** The sign goes in the lowest bit. */
    static int putSigned(long value, byte[] out, int at) {
        return putUnsigned(value << 1 ^ value >> 63, out, at);
    }

    static int lengthAt(byte[] in, int at) {
        return Integer.numberOfTrailingZeros(in[at] | 0x100) + 1;
    }

    static long unsigned(byte[] in, int at, int length) {
        return length == ROOM
                ? word(in, at + 1)
                : word(in, at) << (Long.SIZE - Byte.SIZE * length) >>> (Long.SIZE - 7 * length);
    }

    static long signed(byte[] in, int at, int length) {
        long value = unsigned(in, at, length);
        return value >>> 1 ^ -(value & 1);
    }

    static void putWord(long value, byte[] out, int at) {
        WORDS.set(out, at, value);
    }

    /** Eight bytes, with zeros for any past the array's end. */
    public static long word(byte[] in, int at) {
        return at <= in.length - Long.BYTES ? (long) WORDS.get(in, at) : lastBytes(in, at);
    }

    private static long lastBytes(byte[] in, int at) {
        long word = 0;
        for (int i = in.length - 1; i >= at; i--) {
            word = word << Byte.SIZE | (in[i] & 0xFF);
        }
        return word;
    }
}
