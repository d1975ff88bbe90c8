package io.fastload.mr.source.parquet;

import com.google.common.collect.Lists;
import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.NestedText;
import io.fastload.mr.source.internal.FieldMatch;
import io.fastload.rules.BadRowException;
import io.fastload.rules.row.Cell;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Makes the converters through which Parquet pushes a row's values. Each leaves its value in a cell and tells its parent. */
final class Assembly {

    private final Conversion conversion;
    private final ParquetTimes times;
    private final Function<Type, String> names;
    private @Nullable BadRowException failure;

    /** @param names gives the name by which a field is matched */
    Assembly(Conversion conversion, ParquetTimes times, Function<Type, String> names) {
        this.names = names;
        this.conversion = conversion;
        this.times = times;
    }

    Conversion conversion() {
        return conversion;
    }

    ParquetTimes times() {
        return times;
    }

    /** Holds a failure back until the row has been read, because the columns must stay in step. */
    void attempt(Runnable step) {
        try {
            step.run();
        } catch (BadRowException e) {
            failure = e;
        }
    }

    void throwIfBad() {
        BadRowException held = failure;
        failure = null;
        if (held != null) {
            throw held;
        }
    }

    /** A group whose fields each fill the cell of the same index, which is NULL if the field is absent. */
    GroupConverter fields(GroupType group, List<ColumnType> wanted, Cell[] cells, Runnable done) {
        Converter[] children = new Converter[cells.length];
        List<Runnable> openers = new ArrayList<>();
        List<Runnable> closers = new ArrayList<>();
        for (int i = 0; i < cells.length; i++) {
            Type field = group.getType(i);
            Cell cell = cells[i];
            if (field.isRepetition(Type.Repetition.REPEATED) && wanted.get(i).kind() != Kind.ARRAY) {
                children[i] = refused(field, ParquetTypes.ofField(field), wanted.get(i), cell);
            } else if (field.isRepetition(Type.Repetition.REPEATED)) {
                NestedText text = new NestedText(wanted.get(i));
                Cell element = new Cell();
                children[i] = value(field, wanted.get(i).child(0), element, () -> text.element(element));
                openers.add(text::begin);
                closers.add(() -> text.end(cell));
            } else {
                children[i] = value(field, wanted.get(i), cell, () -> {});
            }
        }
        closers.add(done);
        return group(
                children,
                () -> {
                    for (Cell cell : cells) {
                        cell.setNull();
                    }
                    openers.forEach(Runnable::run);
                },
                () -> closers.forEach(Runnable::run));
    }

    private Converter value(Type type, ColumnType wanted, Cell cell, Runnable done) {
        if (type.isPrimitive()) {
            return new ScalarConverter(type.asPrimitiveType(), wanted, this, cell, done);
        }
        GroupType group = type.asGroupType();
        ColumnType stored = ParquetTypes.ofValue(group);
        if (stored.kind() != wanted.kind()) {
            return refused(group, stored, wanted, cell);
        }
        NestedText text = new NestedText(wanted);
        Runnable finish = () -> {
            text.end(cell);
            done.run();
        };
        if (stored.kind() == Kind.STRUCT) {
            return struct(group, stored, wanted, text, finish);
        }
        List<ColumnType> parts = wanted.children().stream().map(Column::type).toList();
        Cell[] cells = cells(parts.size());
        Runnable add = stored.kind() == Kind.MAP ? () -> text.entry(cells[0], cells[1]) : () -> text.element(cells[0]);
        Converter repeated = stored.kind() == Kind.ARRAY && ParquetTypes.isOwnElement(group)
                ? value(group.getType(0), parts.get(0), cells[0], add)
                : fields(group.getType(0).asGroupType(), parts, cells, add);
        return group(new Converter[] {repeated}, text::begin, finish);
    }

    private Converter struct(GroupType group, ColumnType stored, ColumnType wanted, NestedText text, Runnable finish) {
        int[] places = FieldMatch.places(
                wanted.children(),
                Lists.transform(
                        group.getFields(), field -> new Column(names.apply(field), ParquetTypes.ofField(field))));
        if (conversion == Conversion.AS_HIVE && Arrays.stream(places).anyMatch(place -> place < 0)) {
            throw Conversion.mismatch(stored, wanted);
        }
        List<ColumnType> types = new ArrayList<>(Lists.transform(stored.children(), Column::type));
        for (int i = 0; i < places.length; i++) {
            if (places[i] >= 0) {
                types.set(places[i], wanted.child(i));
            }
        }
        Cell[] cells = cells(types.size());
        Cell absent = new Cell();
        return fields(group, types, cells, () -> {
            text.begin();
            for (int i = 0; i < places.length; i++) {
                text.field(i, places[i] < 0 ? absent : cells[places[i]]);
            }
            finish.run();
        });
    }

    private GroupConverter group(Converter[] children, Runnable start, Runnable end) {
        return new GroupConverter() {
            @Override
            public Converter getConverter(int index) {
                return children[index];
            }

            @Override
            public void start() {
                start.run();
            }

            @Override
            public void end() {
                attempt(end);
            }
        };
    }

    static Cell[] cells(int count) {
        return Stream.generate(Cell::new).limit(count).toArray(Cell[]::new);
    }

    private Converter refused(Type type, ColumnType stored, ColumnType wanted, Cell cell) {
        Consumer<Cell> refusal = conversion.refusal(stored, wanted);
        if (stored.kind() == Kind.UNSUPPORTED) {
            throw Conversion.mismatch(stored, wanted);
        }
        return value(type, ParquetTypes.ofValue(type), cell, () -> refusal.accept(cell));
    }
}
