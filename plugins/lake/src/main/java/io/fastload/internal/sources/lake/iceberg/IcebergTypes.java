package io.fastload.internal.sources.lake.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.mr.source.internal.FileTypes;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Iceberg's types and values as FastLoad has them. */
final class IcebergTypes {
    private IcebergTypes() {}

    static Column columnOf(Types.NestedField field) {
        return new Column(field.name(), of(field.type()));
    }

    static ColumnType of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> ColumnType.of(Kind.BOOLEAN);
            case INTEGER -> ColumnType.of(Kind.INT);
            case LONG -> ColumnType.BIGINT;
            case FLOAT -> ColumnType.of(Kind.FLOAT);
            case DOUBLE -> ColumnType.of(Kind.DOUBLE);
            case DATE -> ColumnType.DATE;
            case TIME -> FileTypes.TIME;
            case TIMESTAMP, TIMESTAMP_NANO -> ColumnType.of(Kind.TIMESTAMP);
            case STRING, UUID -> ColumnType.STRING;
            case FIXED, BINARY -> ColumnType.of(Kind.BINARY);
            case DECIMAL ->
                ColumnType.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case UNKNOWN -> FileTypes.VOID;
            case LIST -> ColumnType.array(of(type.asListType().elementType()));
            case MAP ->
                ColumnType.map(
                        of(type.asMapType().keyType()), of(type.asMapType().valueType()));
            case STRUCT ->
                type.asStructType().fields().stream().anyMatch(field -> field.initialDefault() != null)
                        ? ColumnType.unsupported("a struct with a default value")
                        : ColumnType.struct(type.asStructType().fields().stream()
                                .map(IcebergTypes::columnOf)
                                .toList());
            default -> ColumnType.unsupported(type.toString());
        };
    }

    /** @param names for files that were written before the table was Iceberg's */
    static FieldRef refOf(Types.NestedField field, NameMapping names) {
        MappedField mapped = names.find(field.fieldId());
        return new FieldRef(
                field.fieldId(),
                mapped == null ? List.of() : mapped.names().stream().sorted().toList(),
                field.type().isNestedType()
                        ? field.type().asNestedType().fields().stream()
                                .map(child -> refOf(child, names))
                                .toList()
                        : List.of());
    }

    /**
     * Empty for bytes that are no text.
     *
     * @param value as Iceberg holds it, perhaps from before the type was promoted
     */
    static Optional<String> print(Object value, Type type) {
        Cell cell = new Cell();
        switch (type.typeId()) {
            case FLOAT -> ValueText.printFloat((Float) value, cell);
            case DOUBLE -> ValueText.printDouble(((Number) value).doubleValue(), cell);
            case DECIMAL -> ValueText.printDecimal((BigDecimal) value, of(type), cell);
            case DATE -> ValueText.printDate((Integer) value, cell);
            case TIME -> FileTypes.printTime((Long) value, 1_000_000, cell);
            case TIMESTAMP ->
                ValueText.printTimestamp(LocalDate.EPOCH.atStartOfDay().plus((Long) value, ChronoUnit.MICROS), cell);
            case TIMESTAMP_NANO ->
                ValueText.printTimestamp(LocalDate.EPOCH.atStartOfDay().plusNanos((Long) value), cell);
            case FIXED, BINARY -> {
                byte[] bytes = org.apache.iceberg.util.ByteBuffers.toByteArray((ByteBuffer) value);
                return Utf8.isWellFormed(bytes) ? Optional.of(new String(bytes, UTF_8)) : Optional.empty();
            }
            default -> cell.set(value.toString());
        }
        return Optional.of(cell.text());
    }
}
