package io.fastload.sst.internal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.fastload.rules.Spelling;
import java.util.ArrayList;
import java.util.List;

/** The keys that a server would not take. A client's threads may add to it. */
public final class Rejections {
    public static final int SHOWN = 5;

    private static final int LONGEST_REASON = 300;

    private final List<String> first = new ArrayList<>();
    private long count;

    public synchronized void add(byte[] key, String reason) {
        if (count++ < SHOWN) {
            first.add(Spelling.quote(new String(key, UTF_8)) + ": "
                    + Spelling.printable(Ascii.truncate(reason, LONGEST_REASON, "...")));
        }
    }

    synchronized Delivery with(long written, long removed) {
        return new Delivery(written, removed, count, List.copyOf(first));
    }
}
