package io.fastload.rules.mapping;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.common.collect.Range;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import io.fastload.rules.BadRowException;
import io.fastload.rules.Limits;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Turns a cell into what a protobuf field of a simple type holds. A value that does not fit makes a bad row. */
final class ProtobufScalars {
    private static final String TIMESTAMP = "google.protobuf.Timestamp";
    private static final Range<Integer> TIMESTAMP_YEARS = Range.closed(1, 9999);

    /** Such as Int64Value, which is a number that can be absent. */
    private static final Pattern WRAPPER =
            Pattern.compile("google\\.protobuf\\.(Double|Float|U?Int(32|64)|Bool|String|Bytes)Value");

    private ProtobufScalars() {}

    static String typeOf(FieldDescriptor field) {
        return field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                ? field.getMessageType().getFullName()
                : Ascii.toLowerCase(field.getType().name());
    }

    /** Empty if no value of the type could fit. */
    static Optional<Function<Cell, Object>> converter(FieldDescriptor field, ColumnType type) {
        Kind kind = type.kind();
        return switch (field.getJavaType()) {
            case INT ->
                when(kind.isNumber(), cell -> whole(cell, field, Integer.SIZE).intValue());
            case LONG ->
                when(kind.isNumber(), cell -> whole(cell, field, Long.SIZE).longValue());
            case FLOAT -> when(kind.isNumber(), cell -> single(cell, kind, field));
            case DOUBLE -> when(kind.isNumber(), ValueText::readDouble);
            case BOOLEAN -> when(kind == Kind.BOOLEAN, cell -> cell.text().equals("true"));
            case STRING -> when(true, ProtobufScalars::string);
            case BYTE_STRING ->
                when(
                        kind.isString() || kind == Kind.BINARY,
                        cell -> ByteString.copyFrom(cell.array(), cell.start(), cell.length()));
            case ENUM -> when(kind.isString() || kind.isInteger(), cell -> constant(cell, kind, field));
            case MESSAGE -> wellKnown(field, type);
        };
    }

    private static Optional<Function<Cell, Object>> when(boolean fits, Function<Cell, Object> converter) {
        return fits ? Optional.of(converter) : Optional.empty();
    }

    private static Optional<Function<Cell, Object>> wellKnown(FieldDescriptor field, ColumnType type) {
        Descriptor message = field.getMessageType();
        if (WRAPPER.matcher(message.getFullName()).matches()) {
            FieldDescriptor value = message.findFieldByName("value");
            return converter(value, type)
                    .map(inner -> inner.andThen(held -> DynamicMessage.newBuilder(message)
                            .setField(value, held)
                            .build()));
        }
        return when(message.getFullName().equals(TIMESTAMP) && type.kind().isTime(), cell -> {
            LocalDateTime time = ValueText.readTime(cell);
            if (!TIMESTAMP_YEARS.contains(time.getYear())) {
                throw misfit(cell, field);
            }
            return DynamicMessage.newBuilder(message)
                    .setField(message.findFieldByName("seconds"), time.toEpochSecond(ZoneOffset.UTC))
                    .setField(message.findFieldByName("nanos"), time.getNano())
                    .build();
        });
    }

    private static BigInteger whole(Cell cell, FieldDescriptor field, int bits) {
        boolean unsigned = switch (field.getType()) {
            case UINT32, UINT64, FIXED32, FIXED64 -> true;
            default -> false;
        };
        try {
            BigDecimal number = ValueText.readDecimal(cell);
            // Judged first, since an exponent such as 1e999999999 would take for ever to write out.
            if (Math.abs((long) number.scale()) > 2 * Limits.DECIMAL_DIGITS) {
                throw misfit(cell, field);
            }
            BigInteger whole = number.toBigIntegerExact();
            if (unsigned ? whole.signum() < 0 || whole.bitLength() > bits : whole.bitLength() >= bits) {
                throw misfit(cell, field);
            }
            return whole;
        } catch (ArithmeticException | NumberFormatException e) {
            throw misfit(cell, field);
        }
    }

    private static float single(Cell cell, Kind kind, FieldDescriptor field) {
        double number = kind == Kind.FLOAT ? ValueText.readFloat(cell) : ValueText.readDouble(cell);
        if (Double.isFinite(number) && Float.isInfinite((float) number)) {
            throw misfit(cell, field);
        }
        return (float) number;
    }

    private static String string(Cell cell) {
        if (!Utf8.isWellFormed(cell.array(), cell.start(), cell.length())) {
            throw new BadRowException("it is not UTF-8, so a string field cannot hold it");
        }
        return cell.text();
    }

    private static Object constant(Cell cell, Kind kind, FieldDescriptor field) {
        Descriptors.EnumDescriptor type = field.getEnumType();
        return Optional.ofNullable(
                        kind.isInteger()
                                ? type.findValueByNumber(
                                        whole(cell, field, Integer.SIZE).intValue())
                                : type.findValueByName(cell.text()))
                .or(() -> type.getValues().stream()
                        .filter(value -> Ascii.equalsIgnoreCase(value.getName(), cell.text()))
                        .findFirst())
                .orElseThrow(() -> misfit(cell, field));
    }

    private static BadRowException misfit(Cell cell, FieldDescriptor field) {
        return new BadRowException(
                Spelling.quote(cell.text()) + " does not fit the " + typeOf(field) + " field " + field.getName());
    }
}
