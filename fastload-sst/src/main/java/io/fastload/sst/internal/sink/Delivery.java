package io.fastload.sst.internal.sink;

import java.util.List;
import java.util.stream.Stream;

/**
 * How many keys were sent.
 *
 * @param examples of the rejected ones, each with its reason
 */
public record Delivery(long written, long removed, long rejected, List<String> examples) {
    public static final Delivery NONE = new Delivery(0, 0, 0, List.of());

    public Delivery plus(Delivery other) {
        return new Delivery(
                written + other.written,
                removed + other.removed,
                rejected + other.rejected,
                Stream.concat(examples.stream(), other.examples.stream())
                        .limit(Rejections.SHOWN)
                        .toList());
    }
}
