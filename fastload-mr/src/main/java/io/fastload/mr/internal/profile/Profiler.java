package io.fastload.mr.internal.profile;

import com.google.common.collect.FluentIterable;
import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.ColumnType;
import java.util.List;

/** Watches the fields that a job serves. It serves one thread. */
public final class Profiler {
    private final List<Gauge> all;
    private final LongGauge[] longs;
    private final FloatGauge[] floats;
    private final DecimalGauge[] decimals;
    private final TextGauge[] texts;
    private long rows;

    /** @param row the one that is filled anew before each call of {@link #add} */
    public Profiler(List<Field> fields, Row row) {
        all = fields.stream().map(field -> gaugeOf(field, row)).toList();
        longs = FluentIterable.from(all).filter(LongGauge.class).toArray(LongGauge.class);
        floats = FluentIterable.from(all).filter(FloatGauge.class).toArray(FloatGauge.class);
        decimals = FluentIterable.from(all).filter(DecimalGauge.class).toArray(DecimalGauge.class);
        texts = FluentIterable.from(all).filter(TextGauge.class).toArray(TextGauge.class);
    }

    /** @param emptyIsNull for a format that has no other way to write a NULL string */
    public void add(boolean emptyIsNull) {
        rows++;
        for (LongGauge gauge : longs) {
            gauge.add();
        }
        for (FloatGauge gauge : floats) {
            gauge.add();
        }
        for (DecimalGauge gauge : decimals) {
            gauge.add();
        }
        for (TextGauge gauge : texts) {
            gauge.add(emptyIsNull);
        }
    }

    public List<ColumnTally> tallies() {
        return all.stream().map(gauge -> gauge.tally(rows)).toList();
    }

    private static Gauge gaugeOf(Field field, Row row) {
        ColumnType type = field.type();
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> new LongGauge(field, row, Form.INTEGER);
            case BOOLEAN -> new LongGauge(field, row, Form.BOOLEAN);
            case DATE -> new LongGauge(field, row, Form.DATE);
            case FLOAT -> new FloatGauge(field, row, Form.FLOAT);
            case DOUBLE -> new FloatGauge(field, row, Form.DOUBLE);
            case DECIMAL ->
                type.precision() <= Digits.LONG_DIGITS
                        ? new LongGauge(field, row, Form.decimal(type.scale()))
                        : new DecimalGauge(field, row);
            default -> new TextGauge(field, row);
        };
    }
}
