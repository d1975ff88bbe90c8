package io.fastload.rules.mapping;

import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Turns values into bytes that sort as the values do by their type. No value's bytes are the start of another's. */
final class OrderedBytes {
    /** Enough for 38 digits with a sign, and for the widest decimal. */
    private static final int DECIMAL_BYTES = 17;

    private static final int WIDE_DECIMAL_BYTES = 33;

    private final Kind kind;
    private final int flip;
    private final BigInteger bias;

    /** @param column for the message, if the type has no order */
    OrderedBytes(String column, ColumnType type, boolean reversed) {
        kind = type.kind();
        flip = reversed ? 0xFF : 0;
        bias = BigInteger.ONE.shiftLeft((type.precision() <= 38 ? DECIMAL_BYTES : WIDE_DECIMAL_BYTES) * Byte.SIZE - 2);
        if (kind.isNested()) {
            throw new RuleException("column " + Spelling.quote(column) + " is " + type + ", which has no order");
        }
    }

    /** @param cell not NULL */
    void append(Cell cell, ByteBuilder out) {
        if (kind.isInteger()) {
            appendSigned(ValueText.readInteger(cell), out);
        } else if (kind.isFloatingPoint()) {
            // Adding zero turns -0.0 into 0.0. NaN sorts above every number, as in Hive.
            long bits = Double.doubleToLongBits(
                    (kind == Kind.FLOAT ? ValueText.readFloat(cell) : ValueText.readDouble(cell)) + 0.0);
            appendSigned(bits < 0 ? bits ^ Long.MAX_VALUE : bits, out);
        } else if (kind == Kind.DECIMAL) {
            appendDecimal(cell, out);
        } else if (kind.isTime()) {
            LocalDateTime time = ValueText.readTime(cell);
            appendSigned(time.toEpochSecond(ZoneOffset.UTC), out);
            appendSigned(time.getNano(), out);
        } else {
            appendBytes(cell, out);
        }
    }

    private void appendSigned(long value, ByteBuilder out) {
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            out.append((int) ((value ^ Long.MIN_VALUE) >>> shift) ^ flip);
        }
    }

    /** The unscaled value plus a bias that makes every one positive and of the same width. */
    private void appendDecimal(Cell cell, ByteBuilder out) {

        for (byte b : ValueText.readDecimal(cell).unscaledValue().add(bias).toByteArray()) {
            out.append(b ^ flip);
        }
    }

    /** Zero bytes are escaped and the end is marked, so that flipping the bits reverses the order of "a" and "ab" too. */
    private void appendBytes(Cell cell, ByteBuilder out) {
        for (int at = cell.start(); at < cell.end(); at++) {
            out.append(cell.array()[at] ^ flip);
            if (cell.array()[at] == 0) {
                out.append(1 ^ flip);
            }
        }
        out.append(flip);
        out.append(flip);
    }
}
