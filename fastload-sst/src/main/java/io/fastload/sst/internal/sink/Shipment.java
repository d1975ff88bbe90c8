package io.fastload.sst.internal.sink;

import io.fastload.sst.VersionId;
import io.fastload.sst.read.KeyRange;
import io.fastload.sst.read.TableFiles;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.util.List;

/**
 * One sending of a version, as its sender and any tasks know it. It has no secret.
 *
 * @param earlier the versions of which the sink may hold values
 * @param whole whether every key is sent
 * @param target what the sink's writers write to
 */
public record Shipment(
        SinkSettings settings, SinkTable table, Fence fence, List<VersionId> earlier, boolean whole, String target) {
    /** One writer's part of the work. */
    public record Share(SinkAccess access, TableFiles files, int writers, Runnable heartbeat) {}

    /** Sends the outstanding keys of a range. */
    public Delivery send(KeyRange range, Share share) throws IOException {
        try (Sink sink = settings.type().open(settings, share.access(), table);
                PacedWriter writer = new PacedWriter(sink, this, share)) {
            outstanding(share.files()).forEach(range, writer);
            return writer.finish();
        }
    }

    /** Removes what the sink has and the version lacks. The sink's keys are first sorted on the local disk, so that each file is read once. */
    public Delivery sweep(Share share) throws IOException {
        try (Sink sink = settings.type().open(settings, share.access(), table);
                SortedKeys found = new SortedKeys(share.files().scratch())) {
            sink.list(found);

            try (PacedWriter writer = new PacedWriter(sink, this, share);
                    Outstanding.Lookup live = outstanding(share.files()).lookup()) {
                found.forEach((key, present) -> {
                    if (live.has(key)) {
                        writer.agrees();
                    } else {
                        writer.differs(key, null);
                    }
                });
                return writer.finish();
            }
        }
    }

    private Outstanding outstanding(TableFiles files) {
        Repository repository = files.repository();
        return new Outstanding(
                repository.manifest(files.table(), table.version()),
                earlier.stream()
                        .map(version -> repository.manifest(files.table(), version))
                        .toList(),
                whole,
                settings.type().has(SinkType.Feature.INDEXES),
                files);
    }
}
