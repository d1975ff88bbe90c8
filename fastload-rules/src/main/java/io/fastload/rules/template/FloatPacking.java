package io.fastload.rules.template;

import io.fastload.rules.BadRowException;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.text.internal.Parts;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Kind;
import java.util.function.DoubleToIntFunction;

/** The filters that pack an array of numbers as IEEE 754 floats, with the least significant byte first. Each rounds to the nearest, and to even at a tie. */
final class FloatPacking {
    private static final int HALF_INFINITY = 0x7C00;
    private static final int HALF_NAN = 0x7E00;
    private static final int HALF_SIGN = 0x8000;
    private static final int HALF_FRACTION_BITS = 10;
    private static final int HALF_LEAST_EXPONENT = -14;

    private FloatPacking() {}

    static Filter float32(ColumnType input) {
        return packing("float32le", input, Float.BYTES, FloatPacking::singleBits);
    }

    static Filter float16(ColumnType input) {
        return packing("float16le", input, Short.BYTES, FloatPacking::halfBits);
    }

    private static Filter packing(String name, ColumnType input, int width, DoubleToIntFunction bitsOf) {
        if (!Parts.isUntyped(input)
                && !(input.kind() == Kind.ARRAY && input.child(0).kind().isNumber())) {
            throw new RuleException(name + " needs an array of numbers, and here it gets " + input
                    + (input.kind().isString()
                            ? ". Declare the column in source.columns, as in \"embedding array<float>\""
                            : ""));
        }
        return new Filter(ColumnType.of(Kind.BINARY), (in, out) -> {
            ByteBuilder packed = out.edit();
            Parts.forEach(input, in, (key, type, element) -> {
                if (key != null || element.isNull() || !type.kind().isNumber()) {
                    throw new BadRowException(name + " needs an array of numbers, and this has "
                            + (key != null ? "names" : element.isNull() ? "a NULL" : Spelling.quote(element.text())));
                }
                int bits = bitsOf.applyAsInt(
                        type.kind() == Kind.FLOAT ? ValueText.readFloat(element) : ValueText.readDouble(element));
                for (int i = 0; i < width; i++) {
                    packed.append(bits >>> (Byte.SIZE * i));
                }
            });
            out.finishEdit();
        });
    }

    private static int singleBits(double number) {
        if (Float.isInfinite((float) number) && Double.isFinite(number)) {
            throw new BadRowException(number + " is too large for float32le");
        }
        return Float.floatToIntBits((float) number);
    }

    /** Java has this itself only from version 20 on. */
    private static int halfBits(double number) {
        int sign = Double.doubleToRawLongBits(number) < 0 ? HALF_SIGN : 0;
        if (!Double.isFinite(number)) {
            return Double.isNaN(number) ? HALF_NAN : sign | HALF_INFINITY;
        }
        int exponent = Math.max(Math.getExponent(number), HALF_LEAST_EXPONENT);
        // The leading one, and any carry from rounding, add to the exponent's field.
        int bits = ((exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS)
                + (int) Math.rint(Math.scalb(Math.abs(number), HALF_FRACTION_BITS - exponent));
        if (bits >= HALF_INFINITY) {
            throw new BadRowException(number + " is too large for float16le, which ends at 65504");
        }
        return sign | bits;
    }
}
