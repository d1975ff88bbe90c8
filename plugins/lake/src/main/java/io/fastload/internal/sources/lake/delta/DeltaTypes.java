package io.fastload.internal.sources.lake.delta;

import com.google.common.collect.ImmutableMap;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** Delta's types and values as FastLoad has them. */
final class DeltaTypes {
    private static final Map<Class<?>, Kind> SCALARS = ImmutableMap.<Class<?>, Kind>builder()
            .put(BooleanType.class, Kind.BOOLEAN)
            .put(ByteType.class, Kind.TINYINT)
            .put(ShortType.class, Kind.SMALLINT)
            .put(IntegerType.class, Kind.INT)
            .put(LongType.class, Kind.BIGINT)
            .put(FloatType.class, Kind.FLOAT)
            .put(DoubleType.class, Kind.DOUBLE)
            .put(StringType.class, Kind.STRING)
            .put(BinaryType.class, Kind.BINARY)
            .put(DateType.class, Kind.DATE)
            .put(TimestampType.class, Kind.TIMESTAMP)
            .put(TimestampNTZType.class, Kind.TIMESTAMP)
            .buildOrThrow();

    private DeltaTypes() {}

    static List<Column> columnsOf(StructType struct) {
        return struct.fields().stream()
                .map(field -> new Column(field.getName(), of(field.getDataType())))
                .toList();
    }

    static FieldRef refOf(StructField field, ColumnMapping.ColumnMappingMode mode) {
        return switch (mode) {
            case ID -> new FieldRef(ColumnMapping.getColumnId(field), List.of(), inside(field.getDataType(), mode));
            case NAME -> new FieldRef(null, List.of(keyOf(field, mode)), inside(field.getDataType(), mode));
            case NONE -> new FieldRef(null, List.of(field.getName()), inside(field.getDataType(), mode));
        };
    }

    /** What the log calls a column. */
    static String keyOf(StructField field, ColumnMapping.ColumnMappingMode mode) {
        return mode == ColumnMapping.ColumnMappingMode.NONE ? field.getName() : ColumnMapping.getPhysicalName(field);
    }

    /** A partition's value, from the text that the log has. A time with no zone is taken to be in UTC. */
    static String print(String value, ColumnType type) {
        Cell cell = new Cell();
        if (type.kind() == Kind.TIMESTAMP && value.endsWith("Z")) {
            ValueText.printTimestamp(LocalDateTime.ofInstant(Instant.parse(value), ZoneOffset.UTC), cell);
        } else if (type.kind().isString() || type.kind() == Kind.BINARY) {
            return value;
        } else {
            cell.set(value);
            new CellParser(type, null).parse(cell);
        }
        return cell.text();
    }

    private static ColumnType of(DataType type) {
        if (type instanceof DecimalType decimal) {
            return ColumnType.decimal(decimal.getPrecision(), decimal.getScale());
        } else if (type instanceof ArrayType array) {
            return ColumnType.array(of(array.getElementType()));
        } else if (type instanceof MapType map) {
            return ColumnType.map(of(map.getKeyType()), of(map.getValueType()));
        } else if (type instanceof StructType struct) {
            return ColumnType.struct(columnsOf(struct));
        }
        Kind kind = SCALARS.get(type.getClass());
        return kind == null ? ColumnType.unsupported(type.toString()) : ColumnType.of(kind);
    }

    private static List<FieldRef> inside(DataType type, ColumnMapping.ColumnMappingMode mode) {
        if (type instanceof StructType struct) {
            return struct.fields().stream().map(field -> refOf(field, mode)).toList();
        }
        List<DataType> parts = type instanceof ArrayType array
                ? List.of(array.getElementType())
                : type instanceof MapType map ? List.of(map.getKeyType(), map.getValueType()) : List.of();
        return parts.stream()
                .map(part -> new FieldRef(null, List.of(), inside(part, mode)))
                .toList();
    }
}
