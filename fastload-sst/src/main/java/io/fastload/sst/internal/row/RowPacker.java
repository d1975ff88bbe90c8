package io.fastload.sst.internal.row;

import com.google.common.base.Utf8;
import io.fastload.rules.Limits;
import io.fastload.rules.internal.print.Form;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.text.ValueText;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes typed rows of what a job's fields give. It serves one thread. */
public final class RowPacker {
    private static final int MOST_BYTES_OF_A_FIELD = 2 * PackedNumbers.ROOM;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private final RowSchema schema;
    private final RowPrinter printer;
    private final Field[] fields;
    private final int[] forms;
    /** The row's own cell for each field that is just a column. */
    private final @Nullable Cell[] cells;

    private final boolean[] mustBeUtf8;
    private final Row row;
    private final Cell parsed = new Cell();

    /** @param row the one that is filled anew before each call of {@link #pack} */
    public RowPacker(RowSchema schema, List<Field> fields, Row row) {
        this.schema = schema;
        this.row = row;
        this.fields = fields.toArray(Field[]::new);
        printer = new RowPrinter(schema);
        forms = schema.forms();
        cells = new Cell[forms.length];
        mustBeUtf8 = new boolean[forms.length];
        for (int i = 0; i < forms.length; i++) {
            cells[i] = this.fields[i].column() < 0 ? null : row.cell(this.fields[i].column());
            mustBeUtf8[i] = schema.shape() == RowSchema.Shape.JSON
                    && schema.fields().get(i).type() == FieldType.STRING;
        }
    }

    /**
     * Appends the row's stored value. It appends nothing, and returns false, if only printing the row can tell what it is: it may be
     * over the limit, JSON cannot hold its text, or a value is not spelled as its type prints it.
     */
    public boolean pack(ByteBuilder out) {
        int start = out.length();
        int room = 1 + schema.headerBytes() + forms.length * MOST_BYTES_OF_A_FIELD;
        out.reserve(room);
        byte[] bytes = out.array();
        bytes[start] = schema.shape().type();
        int nulls = start + 1 + Integer.BYTES;
        int at = start + 1 + schema.headerBytes();
        PackedNumbers.putWord(schema.id(), bytes, start + 1);
        Arrays.fill(bytes, nulls, at, (byte) 0);
        for (int i = 0; i < forms.length && at > 0; i++) {
            Cell cell = cells[i];
            cell = cell != null ? cell : fields[i].evaluate(row);
            int form = forms[i];
            if (cell.isNull()) {
                bytes[nulls + (i >>> 3)] |= (byte) (1 << (i & 7));
            } else if (form == Form.TEXT) {
                at = putText(cell, mustBeUtf8[i], out, start, at, room);
                bytes = out.array();
            } else if (cell.form() == form) {
                at = putNumber(cell, bytes, at);
            } else if (parse(cell, form)) {
                // Whatever reads the cell next need not parse it again.
                cell.set(parsed);
                at = putNumber(cell, bytes, at);
            } else {
                at = -1;
            }
        }
        boolean packed = at > 0 && printer.mostBytes(at - start) <= Limits.VALUE_BYTES;
        out.setLength(packed ? at : start);
        return packed;
    }

    private static int putNumber(Cell cell, byte[] out, int at) {
        int form = cell.form();
        long number = cell.number();
        if (form >= Form.INTEGER || form == Form.DATE) {
            return PackedNumbers.putSigned(number, out, at);
        }
        if (form == Form.TIMESTAMP) {
            return PackedNumbers.putUnsigned(cell.nanos(), out, PackedNumbers.putSigned(number, out, at));
        }
        PackedNumbers.putWord(number, out, at);
        return at + RowPrinter.fixedBytes(form);
    }

    /** Returns where it ends, with {@code room} after that, or -1. */
    private static int putText(Cell cell, boolean utf8, ByteBuilder out, int rowStart, int at, int room) {
        int length = cell.length();
        if (at - rowStart + length > Limits.VALUE_BYTES) {
            return -1;
        }
        out.setLength(at);
        out.reserve(length + room);
        byte[] from = cell.array();
        byte[] to = out.array();
        int start = cell.start();
        int text = PackedNumbers.putUnsigned(length, to, at);
        long bits = 0;
        for (int i = 0; i < length; i += Long.BYTES) {
            long word = PackedNumbers.word(from, start + i);
            PackedNumbers.putWord(word, to, text + i);
            bits |= word << (Byte.SIZE * Math.max(0, i + Long.BYTES - length));
        }
        return !utf8 || (bits & HIGH_BITS) == 0 || Utf8.isWellFormed(from, start, length) ? text + length : -1;
    }

    /** For a value that came as text, as those of text files and of partitions do. Returns whether it would print as it came. */
    private boolean parse(Cell text, int form) {
        if (form == Form.INTEGER && text.form() == Form.TEXT && ValueText.isShortInteger(text)) {
            parsed.set(ValueText.readInteger(text));
            return true;
        }
        try {
            switch (form) {
                case Form.BOOLEAN -> ValueText.printBoolean(text.text().equals("true"), parsed);
                case Form.FLOAT -> ValueText.printFloat(ValueText.readFloat(text), parsed);
                case Form.DOUBLE -> ValueText.printDouble(ValueText.readDouble(text), parsed);
                case Form.DATE ->
                    ValueText.printDate(ValueText.readTime(text).toLocalDate().toEpochDay(), parsed);
                case Form.TIMESTAMP -> ValueText.printTimestamp(ValueText.readTime(text), parsed);
                default ->
                    parsed.setNumber(
                            form, ValueText.readDecimal(text).unscaledValue().longValue());
            }
        } catch (NumberFormatException | DateTimeException | IndexOutOfBoundsException e) {
            return false;
        }
        return Arrays.equals(parsed.array(), parsed.start(), parsed.end(), text.array(), text.start(), text.end());
    }
}
