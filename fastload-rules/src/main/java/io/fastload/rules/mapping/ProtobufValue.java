package io.fastload.rules.mapping;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import io.fastload.rules.BadRowException;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.text.internal.Parts;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Writes fields as a protobuf message. Names match in any letter case, and a NULL leaves its field unset. */
final class ProtobufValue {
    private interface Setter {
        void set(DynamicMessage.Builder message, Cell value);
    }

    private final Descriptor descriptor;
    private final Field[] fields;
    private final List<Setter> setters;

    ProtobufValue(Descriptor descriptor, Field[] fields) {
        this.descriptor = descriptor;
        this.fields = fields;
        setters = Arrays.stream(fields)
                .map(field -> setter(
                        fieldOf(descriptor, field.name())
                                .orElseThrow(() -> new RuleException(
                                        Spelling.unknown("field", field.name(), namesOf(descriptor)))),
                        field.type()))
                .toList();
    }

    static List<String> namesOf(Descriptor message) {
        return message.getFields().stream().map(FieldDescriptor::getName).toList();
    }

    void append(Row row, ByteBuilder out) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(descriptor);
        for (int i = 0; i < fields.length; i++) {
            Cell value = fields[i].evaluate(row);
            try {
                if (!value.isNull()) {
                    setters.get(i).set(message, value);
                }
            } catch (BadRowException e) {
                throw e.inColumn(fields[i].name());
            }
        }
        out.append(build(message).toByteArray());
    }

    private static Optional<FieldDescriptor> fieldOf(Descriptor message, String name) {
        return Optional.ofNullable(message.findFieldByName(name))
                .or(() -> message.getFields().stream()
                        .filter(field -> Column.fold(field.getName()).equals(Column.fold(name)))
                        .findFirst());
    }

    private static Setter setter(FieldDescriptor field, ColumnType type) {
        if (field.isMapField()) {
            return mapSetter(field, type);
        }
        if (field.isRepeated()) {
            require(type.kind() == Kind.ARRAY, field, type);
            Function<Cell, Object> element = converter(field, type.child(0));
            return (message, array) -> Parts.forEach(
                    type,
                    array,
                    (name, any, value) -> message.addRepeatedField(field, element.apply(notNull(value, field))));
        }
        Function<Cell, Object> converter = converter(field, type);
        Descriptors.OneofDescriptor oneof = field.getContainingOneof();
        return (message, value) -> {
            if (oneof != null && message.hasOneof(oneof)) {
                throw new BadRowException("the oneof " + oneof.getName() + " would have two of its fields");
            }
            message.setField(field, converter.apply(value));
        };
    }

    private static Setter mapSetter(FieldDescriptor field, ColumnType type) {
        require(type.kind() == Kind.MAP, field, type);
        Descriptor entry = field.getMessageType();
        Setter keys = setter(entry.findFieldByName("key"), type.child(0));
        Setter values = setter(entry.findFieldByName("value"), type.child(1));
        Cell key = new Cell();
        return (message, map) -> Parts.forEach(type, map, (name, any, value) -> {
            DynamicMessage.Builder pair = DynamicMessage.newBuilder(entry);
            key.set(requireNonNull(name));
            keys.set(pair, key);
            values.set(pair, notNull(value, field));
            message.addRepeatedField(field, build(pair));
        });
    }

    private static Function<Cell, Object> converter(FieldDescriptor field, ColumnType type) {
        return ProtobufScalars.converter(field, type).orElseGet(() -> {
            require(field.getJavaType() == FieldDescriptor.JavaType.MESSAGE && type.kind() == Kind.STRUCT, field, type);
            Descriptor inner = field.getMessageType();
            Map<String, Setter> byName = new HashMap<>();
            type.children()
                    .forEach(child -> fieldOf(inner, child.name())
                            .ifPresent(found -> byName.put(child.name(), setter(found, child.type()))));
            require(!byName.isEmpty(), field, type);
            return struct -> {
                DynamicMessage.Builder message = DynamicMessage.newBuilder(inner);
                Parts.forEach(
                        type,
                        struct,
                        (name, any, value) -> Optional.ofNullable(byName.get(name))
                                .filter(setter -> !value.isNull())
                                .ifPresent(setter -> setter.set(message, value)));
                return build(message);
            };
        });
    }

    private static DynamicMessage build(DynamicMessage.Builder message) {
        if (!message.isInitialized()) {
            throw new BadRowException(
                    "the message lacks the required " + String.join(", ", message.findInitializationErrors()));
        }
        return message.buildPartial();
    }

    private static Cell notNull(Cell value, FieldDescriptor field) {
        if (value.isNull()) {
            throw new BadRowException("it has a NULL in it, which the field " + field.getName() + " cannot hold");
        }
        return value;
    }

    private static void require(boolean fits, FieldDescriptor field, ColumnType type) {
        if (!fits) {
            throw new RuleException("the field " + field.getFullName() + " is "
                    + (field.isMapField()
                            ? "a map"
                            : (field.isRepeated() ? "repeated " : "") + ProtobufScalars.typeOf(field))
                    + ", which cannot hold " + type
                    + (type.kind().isString() ? ". A column of text gets its type in source.columns" : ""));
        }
    }
}
