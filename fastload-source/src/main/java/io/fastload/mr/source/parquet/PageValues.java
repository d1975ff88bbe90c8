package io.fastload.mr.source.parquet;

import io.fastload.mr.source.internal.batch.ColumnValues;
import java.util.function.LongSupplier;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** Decodes the values of one page that are not NULL. */
interface PageValues {
    /** Puts the next ones at the start of a column's array. */
    void read(ColumnValues out, int count);

    static PageValues plain(PageBytes page, PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> truths(page);
            case INT32 ->
                (out, count) -> {
                    long[] values = out.values();
                    for (int i = 0, at = page.take(4L * count); i < count; i++, at += 4) {
                        values[i] = page.intAt(at);
                    }
                };
            case INT64 ->
                (out, count) -> {
                    long[] values = out.values();
                    for (int i = 0, at = page.take(8L * count); i < count; i++, at += 8) {
                        values[i] = page.wordAt(at);
                    }
                };
            // Every NaN gets the same bits, as it has the same text.
            case FLOAT ->
                (out, count) -> {
                    long[] values = out.values();
                    for (int i = 0, at = page.take(4L * count); i < count; i++, at += 4) {
                        values[i] = Float.floatToIntBits(Float.intBitsToFloat(page.intAt(at)));
                    }
                };
            case DOUBLE ->
                (out, count) -> {
                    long[] values = out.values();
                    for (int i = 0, at = page.take(8L * count); i < count; i++, at += 8) {
                        values[i] = Double.doubleToLongBits(Double.longBitsToDouble(page.wordAt(at)));
                    }
                };
            case BINARY -> texts(page, -1);
            case INT96 -> texts(page, 12);
            case FIXED_LEN_BYTE_ARRAY -> texts(page, type.getTypeLength());
        };
    }

    /** @param texts the array that has the dictionary's, if it is of texts */
    static PageValues ofDictionary(PageBytes page, long[] dictionary, byte[] texts) {
        // A page of NULLs may be empty.
        HybridRuns ids = new HybridRuns(page, page.remaining() == 0 ? 0 : page.takeByte());
        return (out, count) -> {
            long[] values = out.values();
            ids.read(values, count);
            for (int i = 0; i < count; i++) {
                values[i] = dictionary[(int) values[i]];
            }
            out.setTexts(texts);
        };
    }

    /** For the rarer encodings, which the library decodes a value at a time. */
    static PageValues of(ValuesReader reader, PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> each(() -> reader.readBoolean() ? 1 : 0);
            case INT32 -> each(reader::readInteger);
            case INT64 -> each(reader::readLong);
            case FLOAT -> each(() -> Float.floatToIntBits(reader.readFloat()));
            case DOUBLE -> each(() -> Double.doubleToLongBits(reader.readDouble()));
            case BINARY, INT96, FIXED_LEN_BYTE_ARRAY ->
                (out, count) -> {
                    byte[][] arrays = new byte[out.values().length][];
                    for (int i = 0; i < count; i++) {
                        Binary value = reader.readBytes();
                        arrays[i] = value.isBackingBytesReused() ? value.getBytes() : value.getBytesUnsafe();
                        out.values()[i] = ColumnValues.place(0, arrays[i].length);
                    }
                    out.setTexts(arrays);
                };
        };
    }

    private static PageValues each(LongSupplier next) {
        return (out, count) -> {
            for (int i = 0; i < count; i++) {
                out.values()[i] = next.getAsLong();
            }
        };
    }

    /** @param size -1 if each has its length before it */
    private static PageValues texts(PageBytes page, int size) {
        return (out, count) -> {
            long[] values = out.values();
            for (int i = 0; i < count; i++) {
                int length = size >= 0 ? size : page.intAt(page.take(Integer.BYTES));
                values[i] = ColumnValues.place(page.take(length), length);
            }
            out.setTexts(page.array());
        };
    }

    private static PageValues truths(PageBytes page) {
        return new PageValues() {
            private int bits = 1;

            @Override
            public void read(ColumnValues out, int count) {
                long[] values = out.values();
                for (int i = 0; i < count; i++) {
                    // The highest bit marks the end of a byte's.
                    bits = bits == 1 ? page.takeByte() | 0x100 : bits;
                    values[i] = bits & 1;
                    bits >>>= 1;
                }
            }
        };
    }
}
