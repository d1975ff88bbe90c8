package io.fastload.mr.source.orc;

import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.internal.batch.ColumnValues;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;

/** A scalar column whose vector has its values as the rules take them, so that they are copied a batch at a time. */
final class OrcColumn {
    private final int field;
    private final Kind kind;

    private final ColumnValues values;

    private OrcColumn(int field, Kind kind, ColumnValues values) {
        this.field = field;
        this.kind = kind;
        this.values = values;
    }

    /**
     * Empty for a column that needs an {@link OrcValue}.
     *
     * @param field its place in the file
     * @param column its place in a row
     */
    static Optional<OrcColumn> of(TypeDescription type, int field, ColumnType wanted, int column) {
        ColumnType stored = OrcTypes.typeOf(type);
        int form = switch (stored.kind()) {
            case BOOLEAN -> Form.BOOLEAN;
            case TINYINT, SMALLINT, INT, BIGINT -> Form.INTEGER;
            case FLOAT -> Form.FLOAT;
            case DOUBLE -> Form.DOUBLE;
            case STRING, BINARY -> Form.TEXT;
            default -> Form.NULL;
        };
        return form == Form.NULL || !Conversion.keeps(stored, wanted)
                ? Optional.empty()
                : Optional.of(new OrcColumn(
                        field, stored.kind(), new ColumnValues(column, form, null, VectorizedRowBatch.DEFAULT_SIZE)));
    }

    ColumnValues values() {
        return values;
    }

    void read(VectorizedRowBatch batch) {
        ColumnVector vector = batch.cols[field];
        int rows = vector.isRepeating ? 1 : batch.size;
        long[] out = values.values();
        if (vector instanceof LongColumnVector longs) {
            System.arraycopy(longs.vector, 0, out, 0, rows);
        } else if (vector instanceof DoubleColumnVector doubles) {
            copyBits(doubles.vector, out, rows);
        } else {
            BytesColumnVector texts = (BytesColumnVector) vector;
            for (int i = 0; i < rows; i++) {
                out[i] = ColumnValues.place(texts.start[i], texts.length[i]);
            }
            Arrays.fill(texts.vector, rows, batch.size, texts.vector[0]);
            values.setTexts(texts.vector);
        }
        values.setHasNulls(!vector.noNulls);
        System.arraycopy(vector.isNull, 0, values.nulls(), 0, rows);
        Arrays.fill(out, rows, batch.size, out[0]);
        Arrays.fill(values.nulls(), rows, batch.size, vector.isNull[0]);
    }

    private void copyBits(double[] numbers, long[] out, int rows) {
        for (int i = 0; i < rows; i++) {
            out[i] =
                    kind == Kind.FLOAT ? Float.floatToIntBits((float) numbers[i]) : Double.doubleToLongBits(numbers[i]);
        }
    }
}
