package io.fastload.rules.text;

import io.fastload.rules.BadRowException;
import io.fastload.rules.Spelling;
import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.internal.print.FloatText;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.internal.print.TimeText;
import io.fastload.rules.row.Cell;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Puts each scalar type into a cell, which prints it when asked, and reads it back. Nothing here depends on the machine's zone or locale. */
public final class ValueText {

    private static final long EXACT = 1L << 53;
    private static final int NANOS_PER_SECOND = 1_000_000_000;
    private static final long FIRST_DAY = LocalDate.MIN.toEpochDay();
    private static final long LAST_DAY = LocalDate.MAX.toEpochDay();

    private ValueText() {}

    public static void printBoolean(boolean value, Cell cell) {
        cell.setNumber(Form.BOOLEAN, value ? 1 : 0);
    }

    public static void printFloat(float value, Cell cell) {
        cell.setNumber(Form.FLOAT, Float.floatToIntBits(value));
    }

    public static void printDouble(double value, Cell cell) {
        cell.setNumber(Form.DOUBLE, Double.doubleToLongBits(value));
    }

    /** Rounds half up to the type's scale, as Hive does. */
    public static void printDecimal(BigDecimal value, ColumnType type, Cell cell) {
        // Judged before scaling, which would take for ever on an exponent such as 1e999999999.
        long wholeDigits = (long) value.precision() - value.scale();
        boolean vanishes = value.signum() == 0 || wholeDigits < -type.scale();
        if (vanishes || wholeDigits <= type.precision() - type.scale()) {
            BigDecimal scaled = (vanishes ? BigDecimal.ZERO : value).setScale(type.scale(), RoundingMode.HALF_UP);
            if (scaled.precision() <= type.precision()) {
                if (scaled.precision() <= Digits.LONG_DIGITS) {
                    printDecimal(scaled.unscaledValue().longValue(), type.scale(), cell);
                } else {
                    cell.set(scaled.toPlainString());
                }
                return;
            }
        }
        throw new BadRowException(Spelling.quote(value.toString()) + " does not fit " + type);
    }

    /** Prints {@code unscaled} with its last {@code scale} digits after the point. */
    public static void printDecimal(long unscaled, int scale, Cell cell) {
        if (scale <= Digits.LONG_DIGITS) {
            cell.setNumber(Form.decimal(scale), unscaled);
        } else {
            cell.set(BigDecimal.valueOf(unscaled, scale).toPlainString());
        }
    }

    public static void printDate(long epochDay, Cell cell) {
        requireInCalendar(epochDay);
        cell.setNumber(Form.DATE, epochDay);
    }

    public static void printTimestamp(LocalDateTime time, Cell cell) {
        printTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), cell);
    }

    public static void printTimestamp(long epochSecond, int nanos, Cell cell) {
        requireInCalendar(Math.floorDiv(epochSecond, TimeText.SECONDS_PER_DAY));
        if (nanos < 0 || nanos >= NANOS_PER_SECOND) {
            throw new BadRowException("a timestamp has " + nanos + " nanoseconds after its second");
        }
        cell.setTimestamp(epochSecond, nanos);
    }

    /** Cuts a char or varchar to its declared length, as Hive does when it reads one, and drops a char's padding. */
    public static void fitString(ColumnType type, Cell cell) {
        if (type.kind() == Kind.STRING) {
            return;
        }
        byte[] bytes = cell.array();
        int end = cell.length() <= type.precision() ? cell.end() : afterCharacters(cell, type.precision());
        while (type.kind() == Kind.CHAR && end > cell.start() && bytes[end - 1] == ' ') {
            end--;
        }
        cell.set(bytes, cell.start(), end - cell.start());
    }

    /** The characters in a cell of UTF-8 text. */
    public static int characters(Cell cell) {
        int count = 0;
        for (int at = cell.start(); at < cell.end(); at++) {
            count += startsCharacter(cell.array()[at]) ? 1 : 0;
        }
        return count;
    }

    /** The index in the cell's array that follows its first {@code count} characters. */
    public static int afterCharacters(Cell cell, long count) {
        int seen = 0;
        for (int at = cell.start(); at < cell.end(); at++) {
            if (startsCharacter(cell.array()[at]) && seen++ == count) {
                return at;
            }
        }
        return cell.end();
    }

    /** Whether the cell holds a bigint exactly as it would be printed, judged cheaply: 19 digits are a no. */
    public static boolean isShortInteger(Cell cell) {
        if (cell.form() == Form.INTEGER) {
            return true;
        }
        byte[] bytes = cell.array();
        int end = cell.end();
        int first = cell.length() > 0 && bytes[cell.start()] == '-' ? cell.start() + 1 : cell.start();
        if (first == end || end - first > 18 || (bytes[first] == '0' && cell.length() > 1)) {
            return false;
        }
        for (int at = first; at < end; at++) {
            if (bytes[at] < '0' || bytes[at] > '9') {
                return false;
            }
        }
        return true;
    }

    /** Whether the cell holds a value of an integer type exactly as it would be printed, judged as cheaply. */
    public static boolean isPrintedInteger(Kind kind, Cell cell) {
        return isShortInteger(cell) && (kind == Kind.BIGINT || fits(kind, readInteger(cell)));
    }

    public static boolean fits(Kind integer, long value) {
        return switch (integer) {
            case TINYINT -> value == (byte) value;
            case SMALLINT -> value == (short) value;
            case INT -> value == (int) value;
            default -> true;
        };
    }

    /** Reads back an integer. */
    public static long readInteger(Cell cell) {
        if (cell.form() == Form.INTEGER) {
            return cell.number();
        }
        byte[] bytes = cell.array();
        boolean negative = bytes[cell.start()] == '-';
        long value = 0;
        for (int at = cell.start() + (negative ? 1 : 0); at < cell.end(); at++) {
            value = value * 10 + (bytes[at] - '0');
        }
        return negative ? -value : value;
    }

    /** Reads back an integer or a decimal. */
    public static BigDecimal readDecimal(Cell cell) {
        return cell.form() >= Form.INTEGER
                ? BigDecimal.valueOf(cell.number(), cell.form() - Form.INTEGER)
                : new BigDecimal(cell.text());
    }

    public static float readFloat(Cell cell) {
        return cell.form() == Form.FLOAT ? Float.intBitsToFloat((int) cell.number()) : Float.parseFloat(cell.text());
    }

    /** The double that is nearest to any number's text. */
    public static double readDouble(Cell cell) {
        return switch (cell.form()) {
            case Form.DOUBLE -> Double.longBitsToDouble(cell.number());
            case Form.FLOAT -> FloatText.widen(readFloat(cell));
            case Form.INTEGER -> (double) cell.number();
            // The quotient of two exact doubles is rounded as the text would be.
            default ->
                cell.form() > Form.INTEGER && cell.number() > -EXACT && cell.number() < EXACT
                        ? (double) cell.number() / (double) Digits.powerOfTen(cell.form() - Form.INTEGER)
                        : Double.parseDouble(cell.text());
        };
    }

    /** Reads back a date or timestamp. */
    public static LocalDateTime readTime(Cell cell) {
        if (cell.form() == Form.DATE) {
            return LocalDate.ofEpochDay(cell.number()).atStartOfDay();
        }
        if (cell.form() == Form.TIMESTAMP) {
            return LocalDateTime.ofEpochSecond(cell.number(), cell.nanos(), ZoneOffset.UTC);
        }
        String text = cell.text();
        int dateEnd = text.indexOf('-', 1) + "-MM-dd".length();
        LocalDate date = LocalDate.of(
                Integer.parseInt(text, 0, dateEnd - 6, 10),
                Integer.parseInt(text, dateEnd - 5, dateEnd - 3, 10),
                Integer.parseInt(text, dateEnd - 2, dateEnd, 10));
        return dateEnd == text.length()
                ? date.atStartOfDay()
                : date.atTime(LocalTime.parse(text.substring(dateEnd + 1)));
    }

    private static boolean startsCharacter(byte utf8) {
        return (utf8 & 0xC0) != 0x80;
    }

    private static void requireInCalendar(long epochDay) {
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            throw new BadRowException("a date is outside the calendar");
        }
    }
}
