package io.fastload.rules.internal.print;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * How a value is held: not at all, as its text, or as a number that has yet to be printed. They are plain numbers, since the loops over
 * rows store one for every value, and the garbage collector makes storing a reference dearer.
 */
public final class Form {
    public static final int NULL = 0;
    public static final int TEXT = 1;
    /** 0 or 1. */
    public static final int BOOLEAN = 2;
    /** Its bits. */
    public static final int FLOAT = 3;
    /** Its bits. */
    public static final int DOUBLE = 4;
    /** Days since 1970. */
    public static final int DATE = 5;
    /** Seconds since 1970, with nanoseconds beside them. */
    public static final int TIMESTAMP = 6;
    /** Each form after this is a decimal with one more digit after its point. */
    public static final int INTEGER = 7;
    /** The bytes that printing any number may use. */
    public static final int ROOM = 48;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final long[] TRUTHS = {word("false"), word("true")};

    private Form() {}

    /** @param scale up to {@link Digits#LONG_DIGITS} */
    public static int decimal(int scale) {
        return INTEGER + scale;
    }

    public static int print(int form, long number, int nanos, byte[] out, int at) {
        return switch (form) {
            case BOOLEAN -> truth(number, out, at);
            case FLOAT -> FloatText.ofFloat((int) number, out, at);
            case DOUBLE -> FloatText.ofDouble(number, out, at);
            case DATE -> TimeText.date(number, out, at);
            case TIMESTAMP -> TimeText.timestamp(number, nanos, out, at);
            case INTEGER -> Digits.integer(number, out, at);
            default -> Digits.decimal(number, form - INTEGER, out, at);
        };
    }

    private static int truth(long value, byte[] out, int at) {
        WORDS.set(out, at, TRUTHS[(int) value]);
        return at + "false".length() - (int) value;
    }

    private static long word(String text) {
        return (long) WORDS.get(Arrays.copyOf(text.getBytes(US_ASCII), Long.BYTES), 0);
    }
}
