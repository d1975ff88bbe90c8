package io.fastload.mr.source.parquet;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.io.ParquetDecodingException;

/** Part of a page, which is read from its start. Nothing past its end is ever taken for data. */
final class PageBytes {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] array;
    private final int end;
    private int at;

    private PageBytes(byte[] array, int at, int end) {
        this.array = array;
        this.at = at;
        this.end = end;
    }

    static PageBytes of(BytesInput page) throws IOException {
        ByteBuffer bytes = page.toInputStream().slice(Math.toIntExact(page.size()));
        if (!bytes.hasArray()) {
            bytes = ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
        }
        return new PageBytes(
                bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.arrayOffset() + bytes.limit());
    }

    byte[] array() {
        return array;
    }

    int remaining() {
        return end - at;
    }

    /** Moves past some bytes, and returns where they start. */
    @CanIgnoreReturnValue
    int take(long count) {
        if (count < 0 || count > end - at) {
            throw new ParquetDecodingException("a page is shorter than its values");
        }
        at += (int) count;
        return at - (int) count;
    }

    /** Takes a length of four bytes, and then as many bytes. */
    PageBytes takeSized() {
        int start = take(intAt(take(Integer.BYTES)));
        return new PageBytes(array, start, at);
    }

    int takeByte() {
        return array[take(1)] & 0xFF;
    }

    int intAt(int index) {
        return (int) INTS.get(array, index);
    }

    /** Eight bytes, with zeros for any past the array's end. */
    long wordAt(int index) {
        return index <= array.length - Long.BYTES
                ? (long) WORDS.get(array, index)
                : (long) WORDS.get(Arrays.copyOfRange(array, index, index + Long.BYTES), 0);
    }

    /** The rest, for one of the library's decoders. */
    ByteBufferInputStream stream() {
        return ByteBufferInputStream.wrap(ByteBuffer.wrap(array, at, end - at).slice());
    }
}
