package io.fastload.mr.source.parquet;

import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/** Decodes Parquet's runs of repeated and of bit-packed numbers, in which it has levels and the ids of a dictionary. */
final class HybridRuns {
    private final PageBytes page;
    private final int width;
    private long left;
    private boolean repeats;
    private long repeated;
    private long bit;

    /** @param width the bits of each number */
    HybridRuns(PageBytes page, int width) {
        if (width > Integer.SIZE) {
            throw new ParquetDecodingException("a page has numbers of " + width + " bits");
        }
        this.page = page;
        this.width = width;
    }

    void read(long[] out, int count) {
        for (int done = 0; done < count; ) {
            while (left == 0) {
                startRun();
            }
            int end = done + (int) Math.min(left, count - done);
            if (repeats) {
                Arrays.fill(out, done, end, repeated);
            } else {
                unpack(out, done, end);
            }
            left -= end - done;
            done = end;
        }
    }

    /** Moves past the next numbers, and returns true, only if they are one run of ones. */
    boolean skipOnes(int count) {
        while (left == 0) {
            startRun();
        }
        boolean ones = repeats && repeated == 1 && left >= count;
        left -= ones ? count : 0;
        return ones;
    }

    private void unpack(long[] out, int from, int to) {
        long mask = (1L << width) - 1;
        long at = bit;
        for (int i = from; i < to; i++, at += width) {
            out[i] = page.wordAt((int) (at >>> 3)) >>> (at & 7) & mask;
        }
        bit = at;
    }

    private void startRun() {
        long header = 0;
        int next;
        int shift = 0;
        do {
            next = page.takeByte();
            header |= (long) (next & 0x7F) << shift;
            shift += 7;
        } while (next >= 0x80 && shift < Integer.SIZE);
        repeats = (header & 1) == 0;
        if (repeats) {
            left = header >>> 1;
            repeated = page.wordAt(page.take((width + 7) / Byte.SIZE)) & ((1L << width) - 1);
        } else {
            // Some writers leave out the padding of the last group of eight.
            long bytes = Math.min((header >>> 1) * width, page.remaining());
            left = width == 0 ? (header >>> 1) * Byte.SIZE : bytes * Byte.SIZE / width;
            bit = (long) page.take(bytes) * Byte.SIZE;
        }
    }
}
