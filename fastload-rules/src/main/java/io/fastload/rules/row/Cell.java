package io.fastload.rules.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.rules.internal.print.Form;
import java.util.Arrays;

/**
 * One value: NULL, text, or a number, time or truth that is printed only if its text is asked for. Text is not copied, so
 * a string goes from a file's buffer to a stored value with no object in between.
 */
public final class Cell {
    private static final int NO_TEXT = -1;

    private final ByteBuilder own = new ByteBuilder();
    private byte[] array = own.array();
    private int start;
    private int length = NO_TEXT;
    private int form = Form.NULL;
    private long number;
    private int nanos;

    public boolean isNull() {
        return form == Form.NULL;
    }

    /** Whether it is text of no bytes. */
    public boolean isEmpty() {
        return length == 0;
    }

    /** Whether it is text of more than so many bytes. */
    public boolean isTextOver(int bytes) {
        return form == Form.TEXT && length > bytes;
    }

    /** One of {@link Form}'s. */
    public int form() {
        return form;
    }

    /** What its {@link #form} says, unless that is NULL or text. */
    public long number() {
        return number;
    }

    /** Of a timestamp. */
    public int nanos() {
        return nanos;
    }

    public byte[] array() {
        print();
        return array;
    }

    public int start() {
        print();
        return start;
    }

    public int length() {
        print();
        return length;
    }

    public int end() {
        print();
        return start + length;
    }

    public String text() {
        print();
        return new String(array, start, length, UTF_8);
    }

    public byte[] toBytes() {
        print();
        return Arrays.copyOfRange(array, start, end());
    }

    public boolean isAscii() {
        int bits = 0;
        for (int at = start(), end = end(); at < end; at++) {
            bits |= array[at];
        }
        return bits >= 0;
    }

    public void setNull() {
        setNumber(Form.NULL, 0);
    }

    /** Refers to bytes without copying them. They must stay as they are until the row has been used. */
    public void set(byte[] array, int start, int length) {
        // It is mostly the same, and the garbage collector makes storing it dearer than this test.
        if (this.array != array) {
            this.array = array;
        }
        this.start = start;
        this.length = length;
        form = length < 0 ? Form.NULL : Form.TEXT;
    }

    public void set(byte[] bytes) {
        set(bytes, 0, bytes.length);
    }

    public void set(Cell other) {
        if (other.form == Form.TEXT) {
            set(other.array, other.start, other.length);
        } else {
            setNumber(other.form, other.number);
            nanos = other.nanos;
        }
    }

    public void set(String text) {
        set(text.getBytes(UTF_8));
    }

    public void set(long number) {
        setNumber(Form.INTEGER, number);
    }

    /** @param form one of {@link Form}'s, but not text or a timestamp */
    public void setNumber(int form, long number) {
        this.form = form;
        this.number = number;
        length = NO_TEXT;
    }

    /** The time must be within the calendar. */
    public void setTimestamp(long epochSecond, int nanos) {
        setNumber(Form.TIMESTAMP, epochSecond);
        this.nanos = nanos;
    }

    /** An empty buffer of the cell's own, which {@link #finishEdit} makes its value. */
    public ByteBuilder edit() {
        own.setLength(0);
        return own;
    }

    public void finishEdit() {
        set(own.array(), 0, own.length());
    }

    private void print() {
        if (length == NO_TEXT && form != Form.NULL) {
            edit().reserve(Form.ROOM);
            array = own.array();
            start = 0;
            length = Form.print(form, number, nanos, array, 0);
        }
    }
}
