package io.fastload.tools.benchmark.data;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.apache.parquet.schema.LogicalTypeAnnotation.dateType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.decimalType;
import static org.apache.parquet.schema.LogicalTypeAnnotation.stringType;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.SplittableRandom;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** A kind of column in the feature table: its values, and how each file format holds them. */
enum Feature {
    COUNT("ride_count", 24, "int"),
    TOTAL("total_meters", 4, "bigint"),
    SCORE("model_score", 10, "double"),
    RATE("cancel_rate", 6, "float"),
    AMOUNT("fare_amount", 4, "decimal(10,2)"),
    LABEL("segment", 7, "string"),
    DAY("last_seen", 2, "date"),
    FLAG("is_member", 2, "boolean");

    final String stem;
    final int columns;
    final String hiveType;

    Feature(String stem, int columns, String hiveType) {
        this.stem = stem;
        this.columns = columns;
        this.hiveType = hiveType;
    }

    Object draw(SplittableRandom random) {
        return switch (this) {
            case COUNT -> (int) (-20 * Math.log(1 - random.nextDouble()));
            case TOTAL -> random.nextLong(1_000_000_000_000L);
            case SCORE -> random.nextDouble();
            case RATE -> (float) random.nextDouble();
            case AMOUNT -> BigDecimal.valueOf(random.nextInt(1_000_000), 2);
            case LABEL -> "label-" + random.nextInt(300);
            case DAY -> LocalDate.ofEpochDay(18_000 + random.nextInt(2000));
            case FLAG -> random.nextBoolean();
        };
    }

    Type parquetType(String name) {
        return (switch (this) {
                    case COUNT -> Types.optional(PrimitiveTypeName.INT32);
                    case TOTAL -> Types.optional(PrimitiveTypeName.INT64);
                    case SCORE -> Types.optional(PrimitiveTypeName.DOUBLE);
                    case RATE -> Types.optional(PrimitiveTypeName.FLOAT);
                    case AMOUNT -> Types.optional(PrimitiveTypeName.INT64).as(decimalType(2, 10));
                    case LABEL -> Types.optional(PrimitiveTypeName.BINARY).as(stringType());
                    case DAY -> Types.optional(PrimitiveTypeName.INT32).as(dateType());
                    case FLAG -> Types.optional(PrimitiveTypeName.BOOLEAN);
                })
                .named(name);
    }

    void add(Object value, RecordConsumer out) {
        switch (this) {
            case COUNT -> out.addInteger((Integer) value);
            case TOTAL -> out.addLong((Long) value);
            case SCORE -> out.addDouble((Double) value);
            case RATE -> out.addFloat((Float) value);
            case AMOUNT -> out.addLong(((BigDecimal) value).unscaledValue().longValue());
            case LABEL -> out.addBinary(Binary.fromString((String) value));
            case DAY -> out.addInteger((int) ((LocalDate) value).toEpochDay());
            case FLAG -> out.addBoolean((Boolean) value);
        }
    }

    void set(Object value, ColumnVector column, int row) {
        switch (this) {
            case COUNT, TOTAL -> ((LongColumnVector) column).vector[row] = ((Number) value).longValue();
            case SCORE, RATE -> ((DoubleColumnVector) column).vector[row] = ((Number) value).doubleValue();
            case AMOUNT -> ((DecimalColumnVector) column).set(row, HiveDecimal.create((BigDecimal) value));
            case LABEL -> ((BytesColumnVector) column).setVal(row, ((String) value).getBytes(US_ASCII));
            case DAY -> ((LongColumnVector) column).vector[row] = ((LocalDate) value).toEpochDay();
            case FLAG -> ((LongColumnVector) column).vector[row] = (Boolean) value ? 1 : 0;
        }
    }
}
