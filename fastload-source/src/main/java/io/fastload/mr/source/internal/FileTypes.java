package io.fastload.mr.source.internal;

import io.fastload.rules.BadRowException;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

/** Types that files have and Hive does not. Their values are strings to the rules. */
public final class FileTypes {
    /** Of a column that its writer knew only to be NULL. */
    public static final ColumnType VOID = new ColumnType(Kind.STRING, "void", 0, 0, List.of());

    public static final ColumnType TIME = new ColumnType(Kind.STRING, "time", 0, 0, List.of());

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final int DATE_LENGTH = "1970-01-01 ".length();

    private FileTypes() {}

    /** @param unscaled in two's complement, with the highest byte first */
    public static void printDecimal(byte[] unscaled, int scale, Cell cell) {
        BigInteger value = new BigInteger(unscaled);
        if (value.bitLength() < Long.SIZE && scale >= 0) {
            ValueText.printDecimal(value.longValue(), scale, cell);
        } else {
            cell.set(new BigDecimal(value, scale).toPlainString());
        }
    }

    public static void printUuid(ByteBuffer bytes, Cell cell) {
        cell.set(new UUID(bytes.getLong(), bytes.getLong()).toString());
    }

    /** Prints a time of day as a timestamp's is printed. PostgreSQL's end of the day stays 24:00:00. */
    public static void printTime(long sinceMidnight, long perSecond, Cell cell) {
        if (sinceMidnight < 0 || sinceMidnight > SECONDS_PER_DAY * perSecond) {
            throw new BadRowException("a time of day is outside the day");
        }
        if (sinceMidnight == SECONDS_PER_DAY * perSecond) {
            cell.set("24:00:00");
            return;
        }
        ValueText.printTimestamp(
                sinceMidnight / perSecond, (int) (sinceMidnight % perSecond * (NANOS_PER_SECOND / perSecond)), cell);
        cell.set(cell.array(), cell.start() + DATE_LENGTH, cell.length() - DATE_LENGTH);
    }
}
