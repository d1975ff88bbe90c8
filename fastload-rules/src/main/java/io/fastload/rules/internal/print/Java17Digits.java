package io.fastload.rules.internal.print;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.math.BigInteger;

/**
 * The digits that Java 17 gives any positive number. It takes digits one by one until they tell the number from its neighbours, as
 * Steele and White do, and its habits show in the result. It prints a whole number in full, takes both gaps of a power of two to be the smaller one,
 * and lets sums overflow where it has judged 32 or 64 bits to be enough.
 *
 * @param power of ten, of the first digit
 */
record Java17Digits(String digits, int power) {
    private static final BigInteger FIVE = BigInteger.valueOf(5);
    private static final int UNBOUNDED = 0;

    /** Of mantissa * 2^exponent, where the next number has a mantissa that is greater by one. */
    static Java17Digits of(long mantissa, int exponent) {
        int zeros = Long.numberOfTrailingZeros(mantissa);
        int highestBit = exponent + Long.SIZE - 1 - Long.numberOfLeadingZeros(mantissa);
        if (exponent + zeros >= 0 && highestBit < Long.SIZE - 1) {
            return ofWhole(mantissa >>> zeros << (exponent + zeros), exponent);
        }
        // A tangent of the logarithm, which is right or one too high.
        double leading = (double) mantissa / (double) Long.highestOneBit(mantissa);
        int power = (int) Math.floor((leading - 1.5) * 0.289529654 + 0.176091259 + highestBit * 0.301029995663981);
        return byDivision(mantissa >>> zeros, exponent + zeros, exponent - (mantissa >>> zeros == 1 ? 2 : 1), power);
    }

    int print(byte[] out, int at) {
        String text;
        if (power < -3 || power >= 7) {
            text = digits.charAt(0) + "." + (digits.length() > 1 ? digits.substring(1) : "0") + "E" + power;
        } else if (power < 0) {
            text = "0." + "0".repeat(-power - 1) + digits;
        } else {
            String padded = Strings.padEnd(digits, power + 2, '0');
            text = padded.substring(0, power + 1) + "." + padded.substring(power + 1);
        }
        System.arraycopy(text.getBytes(US_ASCII), 0, out, at, text.length());
        return at + text.length();
    }

    /** Only the digits that are below a quarter of the gap are rounded away. */
    private static Java17Digits ofWhole(long value, int exponent) {
        int dropped = exponent > 2 ? Long.toString(1L << (exponent - 2)).length() - 1 : 0;
        long unit = Digits.powerOfTen(dropped);
        String kept = Long.toString(value / unit + (dropped > 0 && value % unit >= unit / 2 ? 1 : 0));
        return new Java17Digits(CharMatcher.is('0').trimTrailingFrom(kept), kept.length() - 1 + dropped);
    }

    /** The number is odd * 2^exponent, and half of the gap is 2^halfGap. */
    private static Java17Digits byDivision(long odd, int exponent, int halfGap, int estimate) {
        int up = Math.max(0, -estimate);
        int down = Math.max(0, estimate);
        int common = Math.min(Math.min(exponent, halfGap) + up, down);
        BigInteger scale = FIVE.pow(up);
        BigInteger rest = BigInteger.valueOf(odd).multiply(scale).shiftLeft(exponent + up - common);
        BigInteger margin = scale.shiftLeft(halfGap + up - common);
        BigInteger unit = FIVE.pow(down).shiftLeft(down - common);
        BigInteger tenUnits = unit.multiply(BigInteger.TEN);
        int bits = Math.max(
                Long.SIZE - Long.numberOfLeadingZeros(odd) + exponent + up - common + (up == 0 ? 0 : scale.bitLength()),
                tenUnits.bitLength());
        int width = bits < Integer.SIZE ? Integer.SIZE : bits < Long.SIZE ? Long.SIZE : UNBOUNDED;

        int power = estimate;
        StringBuilder digits = new StringBuilder();
        boolean low = false;
        boolean high = false;
        for (int step = 0; !low && !high; step++) {
            BigInteger[] division = rest.divideAndRemainder(unit);
            rest = division[1].multiply(BigInteger.TEN);
            margin = within(width, margin.multiply(BigInteger.TEN));
            boolean overflowed = step > 0 && margin.signum() <= 0;
            low = overflowed || rest.compareTo(margin) < 0;
            high = overflowed || within(width, rest.add(margin)).compareTo(tenUnits) >= (width == UNBOUNDED ? 0 : 1);
            if (step == 0 && division[0].signum() == 0 && !high) {
                power--;
            } else {
                digits.append(division[0]);
            }
            if (step == 0 && (power < -3 || power >= 8)) {
                low = false;
                high = false;
            }
        }
        int half = rest.shiftLeft(1).compareTo(tenUnits);
        boolean isOdd = digits.charAt(digits.length() - 1) % 2 == 1;
        Java17Digits cut = new Java17Digits(digits.toString(), power);
        return high && (!low || half > 0 || (half == 0 && isOdd)) ? cut.roundedUp() : cut;
    }

    private static BigInteger within(int width, BigInteger value) {
        return width == UNBOUNDED
                ? value
                : BigInteger.valueOf(width == Integer.SIZE ? value.intValue() : value.longValue());
    }

    /** It keeps the number of digits. */
    private Java17Digits roundedUp() {
        String next =
                Strings.padStart(new BigInteger(digits).add(BigInteger.ONE).toString(), digits.length(), '0');
        return new Java17Digits(next.substring(0, digits.length()), power + next.length() - digits.length());
    }
}
