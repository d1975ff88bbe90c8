package io.fastload.mr.source.parquet;

import io.fastload.mr.source.internal.HiveReader;
import io.fastload.mr.source.internal.JulianCalendar;
import io.fastload.mr.source.internal.WallClock;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.ValueText;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/** Undoes what a file's writer did to dates and timestamps: the Julian calendar before 1582, and a shift to UTC. */
final class ParquetTimes {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long MILLION = 1_000_000;

    private final TimeEncoding encoding;
    private final HiveReader reader;

    ParquetTimes(FileMetaData file, ParquetFormat.@Nullable HiveTimes hive) {
        encoding = TimeEncoding.of(file, hive);
        reader = hive == null ? HiveReader.NONE : hive.reader();
    }

    void printDate(int day, Cell cell) {
        ValueText.printDate(day(day), cell);
    }

    long day(int stored) {
        return reader.shownDay(encoding.julianDates() ? JulianCalendar.prolepticDay(stored) : stored);
    }

    void printInt96(Binary value, Cell cell) {
        ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        long nanosOfDay = bytes.getLong();
        // In microseconds, and free to wrap around, because Spark's writer wraps around for far dates.
        long micros =
                (bytes.getInt() - JULIAN_DAY_OF_EPOCH) * SECONDS_PER_DAY * MILLION + Math.floorDiv(nanosOfDay, 1000);
        long second = Math.floorDiv(micros, MILLION);
        int nanos = (int) Math.floorMod(micros, MILLION) * 1000 + Math.floorMod(nanosOfDay, 1000);
        ValueText.printTimestamp(reader.shownSecond(encoding.int96().at(second)), nanos, cell);
    }

    static long perSecond(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 1000;
            case MICROS -> MILLION;
            case NANOS -> 1000 * MILLION;
        };
    }

    void printInt64(long value, TimestampLogicalTypeAnnotation type, Cell cell) {
        long perSecond = perSecond(type.getUnit());
        int nanos = (int) (Math.floorMod(value, perSecond) * (1000 * MILLION / perSecond));
        WallClock clock = type.isAdjustedToUTC() ? encoding.instants() : WallClock.UTC;
        ValueText.printTimestamp(clock.at(Math.floorDiv(value, perSecond)), nanos, cell);
    }
}
