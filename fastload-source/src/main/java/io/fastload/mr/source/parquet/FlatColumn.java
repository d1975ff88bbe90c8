package io.fastload.mr.source.parquet;

import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.internal.batch.ColumnValues;
import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.row.Cell;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A column that is not nested. Most hold their values as the rules take them. The others' go through a {@link ScalarConverter}. */
final class FlatColumn {
    private final ColumnValues values;
    private final @Nullable ParquetTimes dates;

    /** @param column its place in a row */
    FlatColumn(PrimitiveType type, ColumnType wanted, int column, Assembly assembly, int rows) {
        Cell own = new Cell();
        ScalarConverter converter = new ScalarConverter(type, wanted, assembly, own, () -> {});
        int form = formAsStored(type, wanted);
        PrimitiveTypeName physical = type.getPrimitiveTypeName();
        dates = form == Form.DATE ? assembly.times() : null;
        values = form != Form.NULL
                ? new ColumnValues(column, form, null, rows)
                : new ColumnValues(
                        column,
                        physical.javaType == Binary.class ? Form.TEXT : Form.INTEGER,
                        cell -> {
                            give(physical, cell, converter);
                            cell.set(own);
                        },
                        rows);
    }

    ColumnValues values() {
        return values;
    }

    void read(ColumnChunk chunk, int rows) {
        chunk.read(values, rows);
        if (dates != null) {
            long[] days = values.values();
            for (int i = 0; i < rows; i++) {
                days[i] = dates.day((int) days[i]);
            }
        }
    }

    /** {@link Form#NULL} if the values need converting. */
    private static int formAsStored(PrimitiveType type, ColumnType wanted) {
        ColumnType stored = ParquetTypes.ofValue(type);
        LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
        boolean bytes = type.getPrimitiveTypeName().javaType == Binary.class;
        if (!Conversion.keeps(stored, wanted)
                || (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer && !integer.isSigned())) {
            return Form.NULL;
        }
        if (bytes) {
            return (stored.equals(ColumnType.STRING) || stored.kind() == Kind.BINARY)
                            && !(meaning instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation)
                    ? Form.TEXT
                    : Form.NULL;
        }
        return switch (stored.kind()) {
            case BOOLEAN -> Form.BOOLEAN;
            case TINYINT, SMALLINT, INT, BIGINT -> Form.INTEGER;
            case FLOAT -> Form.FLOAT;
            case DOUBLE -> Form.DOUBLE;
            case DECIMAL -> stored.scale() <= Digits.LONG_DIGITS ? Form.decimal(stored.scale()) : Form.NULL;
            case DATE -> Form.DATE;
            default -> Form.NULL;
        };
    }

    /** @param raw has the value's bits, or its bytes */
    private static void give(PrimitiveTypeName physical, Cell raw, ScalarConverter converter) {
        switch (physical) {
            case BOOLEAN -> converter.addBoolean(raw.number() != 0);
            case INT32 -> converter.addInt((int) raw.number());
            case INT64 -> converter.addLong(raw.number());
            case FLOAT -> converter.addFloat(Float.intBitsToFloat((int) raw.number()));
            case DOUBLE -> converter.addDouble(Double.longBitsToDouble(raw.number()));
            default -> converter.addBinary(Binary.fromConstantByteArray(raw.array(), raw.start(), raw.length()));
        }
    }
}
