package io.fastload.sst.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import io.fastload.rules.internal.print.Digits;
import io.fastload.rules.internal.print.FloatText;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.internal.print.TimeText;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.text.JsonText;
import io.fastload.rules.type.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prints the typed rows of one schema, as a string's bytes or as a hash's names and values. A row is given as an array and the
 * place of its schema's id. Threads may share a printer.
 */
public final class RowPrinter {
    /** The most bytes that JSON makes of one. */
    private static final int ESCAPED = 6;

    private static final int LONGEST_LENGTH = 5;
    private static final int LABEL_WORDS = 3;
    private static final long ONES = 0x0101_0101_0101_0101L;

    private final RowSchema schema;
    private final boolean json;
    private final int[] forms;
    private final FieldType[] types;
    /** 1 for a number that JSON always quotes, and otherwise 0. */
    private final int[] quotes;
    /** What goes before each value. A number's has its opening quote, or in a hash a byte for its length. */
    private final byte[][] labels;
    /** Each short label, with its length in the last byte, so that it is copied without a loop. A long one has zeros. */
    private final long[] labelWords;

    private final int fixedRoom;
    private final Map<ByteBuffer, Integer> byName = new HashMap<>();

    public RowPrinter(RowSchema schema) {
        this.schema = schema;
        json = schema.shape() == RowSchema.Shape.JSON;
        forms = schema.forms();
        types = schema.fields().stream().map(RowSchema.TypedField::type).toArray(FieldType[]::new);
        quotes = new int[forms.length];
        labels = new byte[forms.length][];
        labelWords = new long[forms.length * LABEL_WORDS];
        for (int i = 0; i < forms.length; i++) {
            String name = schema.fields().get(i).name();
            byte[] bytes = name.getBytes(UTF_8);
            byName.put(ByteBuffer.wrap(bytes), i);
            byte[] length = new byte[LONGEST_LENGTH];
            quotes[i] = forms[i] == Form.DATE || forms[i] == Form.TIMESTAMP ? 1 : 0;
            labels[i] = json
                    ? Bytes.concat(
                            new byte[] {(byte) (i == 0 ? '{' : ',')},
                            JsonText.label(name),
                            "\"".repeat(quotes[i]).getBytes(UTF_8))
                    : Bytes.concat(
                            Arrays.copyOf(length, putLength(bytes.length, length, 0)),
                            bytes,
                            new byte[forms[i] == Form.TEXT ? 0 : 1]);
            if (labels[i].length < LABEL_WORDS * Long.BYTES) {
                byte[] padded = Arrays.copyOf(labels[i], LABEL_WORDS * Long.BYTES);
                padded[padded.length - 1] = (byte) labels[i].length;
                ByteBuffer.wrap(padded)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asLongBuffer()
                        .get(labelWords, i * LABEL_WORDS, LABEL_WORDS);
            }
        }
        fixedRoom = Arrays.stream(labels)
                .mapToInt(label -> label.length + Form.ROOM + LONGEST_LENGTH)
                .sum();
    }

    /** The id of a row's schema. */
    public static int idAt(byte[] row, int start) {
        return (int) PackedNumbers.word(row, start);
    }

    public RowSchema schema() {
        return schema;
    }

    /** The room that printing a row of so many stored bytes needs. */
    public long mostBytes(int rowBytes) {
        return fixedRoom + (long) rowBytes * (json ? ESCAPED : 1);
    }

    /** Returns where the text ends. */
    public int print(byte[] row, int start, byte[] out, int outStart) {
        int at = start + schema.headerBytes();
        int end = outStart;
        long nulls = 0;
        for (int i = 0; i < forms.length; i++) {
            nulls = (i & 63) == 0 ? PackedNumbers.word(row, start + Integer.BYTES + (i >>> 3)) : nulls >>> 1;
            if ((nulls & 1) != 0) {
                end = json ? putNull(out, putLabel(i, out, end) - quotes[i]) : end;
                continue;
            }
            int text = putLabel(i, out, end);
            int form = forms[i];
            if (form == Form.INTEGER) {
                int size = PackedNumbers.lengthAt(row, at);
                long value = PackedNumbers.signed(row, at, size);
                end = Digits.isShort(value) ? Digits.ofShort((int) value, out, text) : Digits.integer(value, out, text);
                at += size;
            } else if (form == Form.DOUBLE) {
                end = quotedUnlessFinite(out, text, FloatText.ofDouble(PackedNumbers.word(row, at), out, text));
                at += Double.BYTES;
            } else if (form == Form.FLOAT) {
                end = quotedUnlessFinite(out, text, FloatText.ofFloat((int) PackedNumbers.word(row, at), out, text));
                at += Float.BYTES;
            } else if (form == Form.TEXT) {
                end = putText(types[i], row, at, out, text);
                at += textBytes(row, at);
                continue;
            } else {
                int size = numberBytes(form, row, at);
                end = putNumber(form, row, at, size, out, text);
                out[end] = '"';
                end += json ? quotes[i] : 0;
                at += size;
            }
            if (!json) {
                out[text - 1] = (byte) (end - text);
            }
        }
        out[end] = '}';
        return json ? end + 1 : end;
    }

    /** Looks a hash's fields up by name, and prints only those. It gives null for one that the row lacks. */
    public Function<byte[], byte @Nullable []> fields(byte[] row, int start) {
        int[] places = new int[forms.length + 1];
        places[0] = start + schema.headerBytes();
        for (int i = 0; i < forms.length; i++) {
            int at = places[i];
            places[i + 1] = isNull(row, start, i)
                    ? at
                    : at + (forms[i] == Form.TEXT ? textBytes(row, at) : numberBytes(forms[i], row, at));
        }
        return name -> {
            Integer field = byName.get(ByteBuffer.wrap(name));
            return field == null || isNull(row, start, field)
                    ? null
                    : textOf(forms[field], row, places[field], places[field + 1]);
        };
    }

    static int fixedBytes(int form) {
        return form == Form.DOUBLE ? Double.BYTES : form == Form.FLOAT ? Float.BYTES : 1;
    }

    private static byte[] textOf(int form, byte[] row, int at, int end) {
        if (form == Form.TEXT) {
            return Arrays.copyOfRange(row, at + PackedNumbers.lengthAt(row, at), end);
        }
        byte[] text = new byte[Form.ROOM];
        return Arrays.copyOf(text, putNumber(form, row, at, end - at, text, 0));
    }

    private static boolean isNull(byte[] row, int start, int field) {
        return (row[start + Integer.BYTES + (field >>> 3)] >> (field & 7) & 1) != 0;
    }

    private static int textBytes(byte[] row, int at) {
        int size = PackedNumbers.lengthAt(row, at);
        return size + (int) PackedNumbers.unsigned(row, at, size);
    }

    private static int numberBytes(int form, byte[] row, int at) {
        if (form < Form.DATE) {
            return fixedBytes(form);
        }
        int size = PackedNumbers.lengthAt(row, at);
        return form == Form.TIMESTAMP ? size + PackedNumbers.lengthAt(row, at + size) : size;
    }

    private static int putNumber(int form, byte[] row, int at, int size, byte[] out, int start) {

        if (form == Form.TIMESTAMP) {
            int first = PackedNumbers.lengthAt(row, at);
            return TimeText.timestamp(
                    PackedNumbers.signed(row, at, first),
                    (int) PackedNumbers.unsigned(row, at + first, size - first),
                    out,
                    start);
        }
        long number = form == Form.BOOLEAN
                ? row[at]
                : form < Form.DATE ? PackedNumbers.word(row, at) : PackedNumbers.signed(row, at, size);
        return Form.print(form, number, 0, out, start);
    }

    /** Every finite number ends in a digit. */
    private int quotedUnlessFinite(byte[] out, int start, int end) {
        if (!json || out[end - 1] <= '9') {
            return end;
        }
        System.arraycopy(out, start, out, start + 1, end - start);
        out[start] = '"';
        out[end + 1] = '"';
        return end + 2;
    }

    private int putText(FieldType type, byte[] row, int at, byte[] out, int start) {
        int size = PackedNumbers.lengthAt(row, at);
        int length = (int) PackedNumbers.unsigned(row, at, size);
        return json
                ? putJsonText(type, row, at + size, length, out, start)
                : copy(row, at + size, length, out, putLength(length, out, start));
    }

    private int putLabel(int field, byte[] out, int at) {
        int words = field * LABEL_WORDS;
        int length = (int) (labelWords[words + 2] >>> 56);
        if (length == 0) {
            return copy(labels[field], 0, labels[field].length, out, at);
        }
        PackedNumbers.putWord(labelWords[words + 2], out, at + 2 * Long.BYTES);
        PackedNumbers.putWord(labelWords[words + 1], out, at + Long.BYTES);
        PackedNumbers.putWord(labelWords[words], out, at);
        return at + length;
    }

    private static int putNull(byte[] out, int at) {
        PackedNumbers.putWord('n' | 'u' << 8 | 'l' << 16 | 'l' << 24, out, at);
        return at + "null".length();
    }

    private static int putJsonText(FieldType type, byte[] row, int start, int length, byte[] out, int at) {
        if (type == FieldType.JSON) {
            return copy(row, start, length, out, at);
        }
        if (type == FieldType.STRING && copyUnlessEscaped(row, start, length, out, at + 1)) {
            out[at] = '"';
            out[at + 1 + length] = '"';
            return at + length + 2;
        }
        Cell cell = new Cell();
        cell.set(row, start, length);
        ByteBuilder text = new ByteBuilder();
        JsonText.appendValue(
                type == FieldType.STRING ? Kind.STRING : type == FieldType.BINARY ? Kind.BINARY : Kind.DOUBLE,
                cell,
                text);
        return copy(text.array(), 0, text.length(), out, at);
    }

    /** Returns false if the text has a quote, a backslash or a control character. It looks at eight bytes at a time. */
    private static boolean copyUnlessEscaped(byte[] row, int start, int length, byte[] out, int at) {
        long found = 0;
        for (int i = 0; i < length; i += Long.BYTES) {
            long word = PackedNumbers.word(row, start + i);
            PackedNumbers.putWord(word, out, at + i);
            long below = (word - ONES * ' ') | ((word ^ ONES * '"') - ONES) | ((word ^ ONES * '\\') - ONES);
            found |= (below & ~word & ONES << 7) << (Byte.SIZE * Math.max(0, i + Long.BYTES - length));
        }
        return found == 0;
    }

    private static int copy(byte[] bytes, int start, int length, byte[] out, int at) {
        System.arraycopy(bytes, start, out, at, length);
        return at + length;
    }

    /** As a printed hash has it: seven bits a byte, the lowest first. Returns where it ends. */
    public static int putLength(int length, byte[] out, int start) {
        int at = start;
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            out[at++] = (byte) (rest | 0x80);
        }
        out[at] = (byte) rest;
        return at + 1;
    }
}
