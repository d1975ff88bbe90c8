package io.fastload.sst.read;

import com.google.common.base.Suppliers;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.internal.row.RowPrinter;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * The schemas for a file that is read by itself. They are in its folder's shard.json or manifest.json, or in the manifest of
 * another version of its table, which shares the file.
 */
final class SchemasNearby implements RowSchemas {
    private final Supplier<RowSchemas> found;

    SchemasNearby(Path file) {
        found = Suppliers.memoize(() -> around(file.toAbsolutePath()));
    }

    @Override
    public RowPrinter printerOf(int id) {
        return found.get().printerOf(id);
    }

    private record OnNode(Manifest manifest) {}

    private static RowSchemas around(Path file) {
        List<SortedRun> runs = new ArrayList<>();
        try {
            Path shard = file.resolveSibling("shard.json");
            if (Files.exists(shard)) {
                return read(shard, OnNode.class).manifest().schemas();
            }
            for (Path version : DurableFiles.children(file.resolveSibling(".."))) {
                Path manifest = version.resolve("manifest.json");
                try {
                    runs.addAll(read(manifest, Manifest.class).runs());
                } catch (IOException | FastLoadException e) {
                    LoggerFactory.getLogger(SchemasNearby.class).debug("Passing over {}", manifest, e);
                }
            }
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot read the manifest of " + file, e);
        }
        return SortedRun.schemasOf(runs);
    }

    private static <T> T read(Path file, Class<T> type) throws IOException {
        return Json.readStored(Files.readAllBytes(file), type, file.toString(), Manifest.NEWEST_FORMAT);
    }
}
