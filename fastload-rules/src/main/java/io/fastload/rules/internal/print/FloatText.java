package io.fastload.rules.internal.print;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Floats and doubles as Java 17 prints them, under any JVM. Later ones print some numbers with other digits. For numbers of
 * everyday sizes Java 17 gives the fewest digits that tell them from their neighbours, which this finds in one step.
 * {@link Java17Digits} has the rest.
 */
public final class FloatText {
    private static final int DOUBLE_BITS = 52;
    private static final int FLOAT_BITS = 23;
    /** The most bits after the binary point for which the one step gives Java 17's digits. */
    private static final int DOUBLE_PLACES = 84;

    private static final int FLOAT_PLACES = 45;
    /** By the bits after the binary point: the decimals at which neighbouring numbers are 1 to 10 units apart. */
    private static final int[] DECIMALS = IntStream.rangeClosed(0, DOUBLE_PLACES)
            .map(bits -> (int) Math.ceil(bits * Math.log10(2)))
            .toArray();

    private static final long[] FIVES = LongStream.iterate(1, power -> power * 5)
            .limit(DECIMALS[DOUBLE_PLACES] + 1L)
            .toArray();
    private static final double SMALLEST_PLAIN = 1e-3;
    private static final double FIRST_WITH_EXPONENT = 1e7;

    private FloatText() {}

    public static int ofDouble(long bits, byte[] out, int at) {
        return print(
                Double.longBitsToDouble(bits),
                bits & ((1L << DOUBLE_BITS) - 1),
                (int) (bits >>> DOUBLE_BITS) & 0x7FF,
                DOUBLE_BITS,
                out,
                at);
    }

    public static int ofFloat(int bits, byte[] out, int at) {
        return print(
                Float.intBitsToFloat(bits),
                bits & ((1 << FLOAT_BITS) - 1),
                bits >>> FLOAT_BITS & 0xFF,
                FLOAT_BITS,
                out,
                at);
    }

    /** The double that a float's text stands for, so that the float 0.1 gives the double 0.1. */
    public static double widen(float value) {
        int bits = Float.floatToRawIntBits(value);
        int places = Float.MAX_EXPONENT + FLOAT_BITS - (bits >>> FLOAT_BITS & 0xFF);
        int fraction = bits & ((1 << FLOAT_BITS) - 1);
        if (places > 0 && places <= FLOAT_PLACES && fraction != 0) {
            return Math.copySign(
                    (double) shortest(fraction | 1 << FLOAT_BITS, places)
                            / (double) Digits.powerOfTen(DECIMALS[places]),
                    value);
        }
        byte[] text = new byte[Form.ROOM];
        return Double.parseDouble(new String(text, 0, ofFloat(bits, text, 0), US_ASCII));
    }

    /** @param width the bits of its type's fraction */
    private static int print(double value, long fraction, int exponent, int width, byte[] out, int at) {
        out[at] = '-';
        int start = at + (int) (Double.doubleToRawLongBits(value) >>> 63);
        double size = Math.abs(value);
        int places = (width == DOUBLE_BITS ? Double.MAX_EXPONENT : Float.MAX_EXPONENT) + width - exponent;
        long whole = (long) size;
        if (size < SMALLEST_PLAIN || !(size < FIRST_WITH_EXPONENT) || size == (double) whole || fraction == 0) {
            return Double.isNaN(value)
                    ? word("NaN", out, at)
                    : unusual(size, fraction, exponent == 0, places, width, out, start);
        }
        int decimals = DECIMALS[places];
        int point = Digits.isShort(whole) ? Digits.ofShort((int) whole, out, start) : Digits.integer(whole, out, start);
        long rest = shortest(fraction | 1L << width, places) - whole * Digits.powerOfTen(decimals);
        return width == DOUBLE_BITS
                ? Digits.fraction(rest, decimals, out, point)
                : Digits.shortFraction(rest, decimals, out, point);
    }

    private static int unusual(
            double size, long fraction, boolean subnormal, int places, int width, byte[] out, int at) {
        boolean whole = size == Math.rint(size);
        if (whole && size < FIRST_WITH_EXPONENT) {
            return word(".0", out, Digits.integer((long) size, out, at));
        }
        if (Double.isInfinite(size)) {
            return word("Infinity", out, at);
        }
        if (whole || fraction == 0 || places > (width == DOUBLE_BITS ? DOUBLE_PLACES : FLOAT_PLACES)) {
            return (subnormal
                            ? Java17Digits.of(fraction, 1 - places)
                            : Java17Digits.of(fraction | 1L << width, -places))
                    .print(out, at);
        }
        int end = Digits.integer(shortest(fraction | 1L << width, places), out, at + 1);
        int power = end - at - 2 - DECIMALS[places];
        out[at] = out[at + 1];
        out[at + 1] = '.';
        while (end > at + 3 && out[end - 1] == '0') {
            end--;
        }
        out[end] = 'E';
        return Digits.integer(power, out, end + 1);
    }

    /**
     * The nearest of the shortest decimals that are nearer to mantissa / 2^places than to its neighbours, in units of its last
     * {@link #DECIMALS}. Neighbours are under ten units apart, so at most one multiple of ten is near enough, and the nearest unit always is.
     */
    private static long shortest(long mantissa, int places) {
        long gap = FIVES[DECIMALS[places]];
        int shift = places - DECIMALS[places];
        long low = mantissa * gap;
        long units = Math.multiplyHigh(mantissa, gap) << 1 << (63 - shift) | low >>> shift;
        long unit = 1L << shift;
        long rest = low & (unit - 1);
        long last = units % 10;
        long toTen = last * unit + rest;
        // Each of these is 0 or 1. Which it is cannot be predicted, so they are not branches.
        long down = (2 * toTen - gap) >>> 63;
        long up = (2 * (10 * unit - toTen) - gap) >>> 63;
        long rounded = (unit - 2 * rest - (units & 1)) >>> 63;
        return units + rounded + (down | up) * (10 * up - last - rounded);
    }

    private static int word(String word, byte[] out, int at) {
        for (int i = 0; i < word.length(); i++) {
            out[at + i] = (byte) word.charAt(i);
        }
        return at + word.length();
    }
}
