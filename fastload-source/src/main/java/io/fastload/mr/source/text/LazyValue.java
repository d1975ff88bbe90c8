package io.fastload.mr.source.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.NestedText;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.sst.FastLoadException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.BiConsumer;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.lazy.ByteArrayRef;
import org.apache.hadoop.hive.serde2.lazy.LazyFactory;
import org.apache.hadoop.hive.serde2.lazy.LazyObjectBase;
import org.apache.hadoop.hive.serde2.lazy.LazySerDeParameters;
import org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Parses a field with the code that Hive's SELECT uses, and prints what comes out. */
final class LazyValue {
    private interface Printer {
        void print(@Nullable Object value, Cell cell);
    }

    private final ByteArrayRef bytes = new ByteArrayRef();
    private final LazyObjectBase lazy;
    private final Printer printer;
    private final Map<String, String> settings;

    /** Null unless this is a scalar that the table's Hive may parse differently. */
    private final @Nullable OldHiveText oldHive;

    LazyValue(ColumnType type, Map<String, String> settings) {
        this.settings = settings;
        oldHive = isDisputed(type)
                ? new OldHiveText(type, ZoneId.of(settings.get(TextFormat.OLD_HIVE_ZONE), ZoneId.SHORT_IDS))
                : null;
        Properties properties = new Properties();
        properties.putAll(settings);
        properties.put("columns", "value");
        properties.put("columns.types", (type.kind().isNested() ? withDisputedAsText(type) : type).name());
        try {
            LazySerDeParameters parameters = new LazySerDeParameters(null, properties, LazySimpleSerDe.class.getName());
            ObjectInspector inspector = LazyFactory.createLazyObjectInspector(
                    parameters.getColumnTypes().get(0),
                    1,
                    parameters,
                    ObjectInspectorFactory.ObjectInspectorOptions.JAVA);
            lazy = LazyFactory.createLazyObject(inspector);
            printer = printer(type, inspector);
        } catch (SerDeException | IllegalArgumentException e) {
            throw DetourException.export("cannot read " + type + " from text: " + FastLoadException.describe(e));
        }
    }

    /** Replaces the cell's raw text with its printed value. */
    void parse(Cell cell) {
        bytes.setData(cell.array());
        lazy.init(bytes, cell.start(), cell.length());
        if (oldHive == null) {
            printer.print(lazy.getObject(), cell);
            return;
        }
        String text = new String(cell.array(), cell.start(), cell.length(), ISO_8859_1);
        printer.print(lazy.getObject(), cell);
        oldHive.requireAgreement(text, cell);
    }

    private boolean isDisputed(ColumnType type) {
        return settings.containsKey(TextFormat.OLD_HIVE_ZONE) && OldHiveText.KINDS.contains(type.kind());
    }

    /** Hive's parser does not show the text of a value inside another, so such values are taken as strings at first. */
    private ColumnType withDisputedAsText(ColumnType type) {
        return switch (type.kind()) {
            case ARRAY -> ColumnType.array(withDisputedAsText(type.child(0)));
            case MAP -> ColumnType.map(withDisputedAsText(type.child(0)), withDisputedAsText(type.child(1)));
            case STRUCT ->
                ColumnType.struct(type.children().stream()
                        .map(field -> new Column(field.name(), withDisputedAsText(field.type())))
                        .toList());
            default -> isDisputed(type) ? ColumnType.STRING : type;
        };
    }

    private Printer inner(ColumnType type, ObjectInspector inspector) {
        if (!isDisputed(type)) {
            return printer(type, inspector);
        }
        Printer text = printer(ColumnType.STRING, inspector);
        LazyValue parser = new LazyValue(type, settings);
        return (value, cell) -> {
            text.print(value, cell);
            if (!cell.isNull()) {
                parser.parse(cell);
            }
        };
    }

    private Printer printer(ColumnType type, ObjectInspector inspector) {
        BiConsumer<Object, Cell> present = switch (type.kind()) {
            case ARRAY -> array(type, (ListObjectInspector) inspector);
            case MAP -> map(type, (MapObjectInspector) inspector);
            case STRUCT -> struct(type, (StructObjectInspector) inspector);
            default -> (value, cell) -> scalar(type, (PrimitiveObjectInspector) inspector, value, cell);
        };
        return (value, cell) -> {
            if (value == null) {
                cell.setNull();
            } else {
                present.accept(value, cell);
            }
        };
    }

    private BiConsumer<Object, Cell> array(ColumnType type, ListObjectInspector inspector) {
        NestedText text = new NestedText(type);
        Printer elements = inner(type.child(0), inspector.getListElementObjectInspector());
        Cell element = new Cell();
        return (value, cell) -> {
            text.begin();
            for (Object each : inspector.getList(value)) {
                elements.print(each, element);
                text.element(element);
            }
            text.end(cell);
        };
    }

    private BiConsumer<Object, Cell> map(ColumnType type, MapObjectInspector inspector) {
        NestedText text = new NestedText(type);
        Printer keys = inner(type.child(0), inspector.getMapKeyObjectInspector());
        Printer values = inner(type.child(1), inspector.getMapValueObjectInspector());
        Cell key = new Cell();
        Cell mapped = new Cell();
        return (value, cell) -> {
            text.begin();
            inspector.getMap(value).forEach((eachKey, eachValue) -> {
                keys.print(eachKey, key);
                values.print(eachValue, mapped);
                text.entry(key, mapped);
            });
            text.end(cell);
        };
    }

    private BiConsumer<Object, Cell> struct(ColumnType type, StructObjectInspector inspector) {
        NestedText text = new NestedText(type);
        Printer[] fields = new Printer[type.children().size()];
        Arrays.setAll(
                fields,
                i -> inner(
                        type.child(i), inspector.getAllStructFieldRefs().get(i).getFieldObjectInspector()));
        Cell field = new Cell();
        return (value, cell) -> {
            text.begin();
            List<Object> values = inspector.getStructFieldsDataAsList(value);
            for (int i = 0; i < fields.length; i++) {
                fields[i].print(values.get(i), field);
                text.field(i, field);
            }
            text.end(cell);
        };
    }

    private static void scalar(ColumnType type, PrimitiveObjectInspector inspector, Object lazy, Cell cell) {
        if (type.kind().isString()) {
            Object writable = inspector.getPrimitiveWritableObject(lazy);
            Text text = writable instanceof HiveCharWritable fixed
                    ? fixed.getTextValue()
                    : writable instanceof HiveVarcharWritable varying ? varying.getTextValue() : (Text) writable;
            cell.set(text.getBytes(), 0, text.getLength());
            ValueText.fitString(type, cell);
            return;
        }
        Object value = inspector.getPrimitiveJavaObject(lazy);
        if (value == null) {
            cell.setNull();
            return;
        }
        switch (type.kind()) {
            case BINARY -> cell.set((byte[]) value);
            case DECIMAL -> ValueText.printDecimal(((HiveDecimal) value).bigDecimalValue(), type, cell);
            case DATE -> ValueText.printDate(((org.apache.hadoop.hive.common.type.Date) value).toEpochDay(), cell);
            case TIMESTAMP ->
                ValueText.printTimestamp(((Timestamp) value).toEpochSecond(), ((Timestamp) value).getNanos(), cell);
            case FLOAT -> ValueText.printFloat((Float) value, cell);
            case DOUBLE -> ValueText.printDouble((Double) value, cell);
            case BOOLEAN -> ValueText.printBoolean((Boolean) value, cell);
            default -> cell.set(value.toString());
        }
    }
}
