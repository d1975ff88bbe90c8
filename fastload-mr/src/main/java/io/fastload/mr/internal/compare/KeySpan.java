package io.fastload.mr.internal.compare;

import io.fastload.sst.read.KeyRange;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Stored keys from one up to, and without, another. Both are in hex.
 *
 * @param to empty for no end
 */
public record KeySpan(String from, String to) {
    /** The spans that some cuts make of all keys. */
    public static List<KeySpan> between(List<String> cuts) {
        return IntStream.rangeClosed(0, cuts.size())
                .mapToObj(i -> new KeySpan(i == 0 ? "" : cuts.get(i - 1), i == cuts.size() ? "" : cuts.get(i)))
                .toList();
    }

    public KeyRange range() {
        return new KeyRange(from, to);
    }

    public boolean contains(String key) {
        return from.compareTo(key) <= 0 && (to.isEmpty() || key.compareTo(to) < 0);
    }
}
