package io.fastload.sst.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.fastload.rules.mapping.Rules;
import java.util.List;
import java.util.Optional;

/**
 * The names and types of a typed row's fields.
 *
 * @param id what each of its rows starts with. It is a hash of the rest, so loads agree on it without knowing of each other
 */
public record RowSchema(int id, Shape shape, List<TypedField> fields) {
    public enum Shape {
        JSON(7),
        HASH(8);

        private final byte type;

        Shape(int type) {
            this.type = (byte) type;
        }

        /** The type in a stored value's first byte. */
        public byte type() {
            return type;
        }
    }

    /** @param scale a decimal's digits after the point, and otherwise 0 */
    public record TypedField(String name, FieldType type, int scale) {
        int form() {
            return type.form(scale);
        }
    }

    public RowSchema {
        fields = List.copyOf(fields);
    }

    /** Empty for rules whose values are neither a hash nor JSON. */
    public static Optional<RowSchema> of(Rules rules) {
        if (rules.fields().isEmpty() || !(rules.makesHash() || rules.makesJson())) {
            return Optional.empty();
        }
        Shape shape = rules.makesHash() ? Shape.HASH : Shape.JSON;
        List<TypedField> fields = rules.fields().stream()
                .map(field -> new TypedField(
                        field.name(),
                        FieldType.of(field),
                        FieldType.of(field) == FieldType.DECIMAL ? field.type().scale() : 0))
                .toList();
        Hasher id = Hashing.sha256().newHasher().putByte(shape.type);
        fields.forEach(
                field -> id.putInt(field.name.length()).putString(field.name + field.type + field.scale + ";", UTF_8));
        return Optional.of(new RowSchema(id.hash().asInt(), shape, fields));
    }

    /** The bytes of a row's id and of its bitmap of NULLs. */
    int headerBytes() {
        return Integer.BYTES + (fields.size() + 7) / Byte.SIZE;
    }

    int[] forms() {
        return fields.stream().mapToInt(TypedField::form).toArray();
    }
}
