package io.fastload.rules.internal.print;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Integers and decimals, printed eight digits at a time. */
public final class Digits {
    /** The largest scale of a decimal that is held in a long. */
    public static final int LONG_DIGITS = 18;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 2).toArray();
    private static final long ZEROS = 0x3030_3030_3030_3030L;
    private static final long EIGHT = 100_000_000;
    /** The digits of each number below 10,000, as {@link #eight} has them. */
    private static final int[] FOURS = IntStream.range(0, 10_000)
            .map(n -> n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24)
            .toArray();

    private Digits() {}

    /** Ten to a power of up to 19. The last is right only as an unsigned number. */
    public static long powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    public static int integer(long value, byte[] out, int at) {
        return isShort(value) ? ofShort((int) value, out, at) : large(value, out, at);
    }

    /** Whether {@link #ofShort} can print it. */
    public static boolean isShort(long value) {
        return value >= 0 && value < 10_000;
    }

    /** It is small enough for the compiler to put into a caller's loop. */
    public static int ofShort(int value, byte[] out, int at) {
        int digits = FOURS[value];
        int zeros = Integer.numberOfTrailingZeros(digits | 1 << 24) & -Byte.SIZE;
        INTS.set(out, at, (digits | (int) ZEROS) >>> zeros);
        return at + 4 - (zeros >>> 3);
    }

    private static int large(long value, byte[] out, int at) {
        out[at] = '-';
        int start = value < 0 ? at + 1 : at;
        // Divided before the sign goes, because Long.MIN_VALUE has no positive twin.
        long high = Math.abs(value / EIGHT);
        long low = Math.abs(value % EIGHT);
        if (high == 0) {
            return small(low, out, start);
        }
        int end = high < EIGHT ? small(high, out, start) : eightOf(high % EIGHT, out, small(high / EIGHT, out, start));
        return eightOf(low, out, end);
    }

    /** @param scale up to {@link #LONG_DIGITS} */
    public static int decimal(long unscaled, int scale, byte[] out, int at) {
        if (scale == 0) {
            return integer(unscaled, out, at);
        }
        out[at] = '-';
        long whole = unscaled / POWERS[scale];
        int point = integer(Math.abs(whole), out, unscaled < 0 ? at + 1 : at);
        out[point] = '.';
        return padded(Math.abs(unscaled - whole * POWERS[scale]), scale, out, point + 1);
    }

    /** Exactly so many digits, of a number that has no more. */
    static int padded(long value, int digits, byte[] out, int at) {
        return digits > 8
                ? eightOf(value % EIGHT, out, padded(value / EIGHT, digits - 8, out, at))
                : lastOf(value, digits, out, at);
    }

    private static int eightOf(long value, byte[] out, int at) {
        return lastOf(value, 8, out, at);
    }

    private static int lastOf(long value, int digits, byte[] out, int at) {
        WORDS.set(out, at, (eight(value) | ZEROS) >>> (Byte.SIZE * (8 - digits)));
        return at + digits;
    }

    /** A point and then so many digits, without the zeros at the end. The value is not 0, and has at most 17 digits. */
    static int fraction(long value, int digits, byte[] out, int point) {
        long scaled = value * POWERS[Math.max(0, 16 - digits)];
        long high = scaled / EIGHT;
        long first = high / EIGHT;
        int start = lead(first, Math.max(0, digits - 16), out, point);
        long middle = eight(high - first * EIGHT);
        long low = eight(scaled - high * EIGHT);
        WORDS.set(out, start, middle | ZEROS);
        WORDS.set(out, start + 8, low | ZEROS);
        return low == 0 ? start + usedOf(middle) : start + 8 + usedOf(low);
    }

    /** As {@link #fraction}, for a value of at most 9 digits. */
    static int shortFraction(long value, int digits, byte[] out, int point) {
        long scaled = value * POWERS[Math.max(0, 8 - digits)];
        long first = scaled / EIGHT;
        int start = lead(first, Math.max(0, digits - 8), out, point);
        long low = eight(scaled - first * EIGHT);
        WORDS.set(out, start, low | ZEROS);
        return start + usedOf(low);
    }

    /** A point, and then a digit with zeros before it in so many places, which may be none. */
    private static int lead(long digit, int places, byte[] out, int point) {
        WORDS.set(out, point, ZEROS);
        out[point + places] = (byte) ('0' + digit);
        out[point] = '.';
        return point + places + 1;
    }

    /** How many of eight digits come before the zeros at their end. */
    private static int usedOf(long digits) {
        return 8 - (Long.numberOfLeadingZeros(digits) >>> 3);
    }

    private static int small(long value, byte[] out, int at) {
        long digits = eight(value);
        int zeros = Long.numberOfTrailingZeros(digits | 1L << 56) & -Byte.SIZE;
        WORDS.set(out, at, (digits | ZEROS) >>> zeros);
        return at + 8 - (zeros >>> 3);
    }

    /** A digit in each byte, the first in the lowest. */
    private static long eight(long value) {
        int first = (int) ((value * 109_951_163) >>> 40);
        return FOURS[first] | (long) FOURS[(int) value - first * 10_000] << Integer.SIZE;
    }
}
