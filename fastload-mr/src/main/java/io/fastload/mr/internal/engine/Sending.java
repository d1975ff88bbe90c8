package io.fastload.mr.internal.engine;

import io.fastload.mr.internal.compare.KeySpan;
import io.fastload.sst.internal.sink.Delivery;
import io.fastload.sst.internal.sink.Shipment;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.read.TableFiles;
import io.fastload.sst.routing.Slots;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A shipment that tasks share out.
 *
 * @param repository its location
 * @param folder one there that the tasks may use, and that goes afterwards
 * @param spans the keys of each task
 */
public record Sending(String repository, String folder, Shipment shipment, List<KeySpan> spans) {
    /** About equal shares, since keys spread evenly over the slots. */
    public static List<KeySpan> spans(int tasks) {
        return KeySpan.between(IntStream.range(1, tasks)
                .mapToObj(task -> HexFormat.of().formatHex(KeyLayout.startOfSlot(task * Slots.COUNT / tasks)))
                .toList());
    }

    public Delivery run(int task, SinkAccess access, TableFiles files, Runnable heartbeat) throws IOException {
        return shipment.send(spans.get(task).range(), new Shipment.Share(access, files, spans.size(), heartbeat));
    }
}
