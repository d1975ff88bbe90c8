package io.fastload.ingest.disk;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.fastload.sst.Json;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.NewestFormat;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a version's folder on a node holds. With it the node can serve while the repository is away.
 *
 * @param names what RocksDB calls each file, by its {@link #id}. Format 1 has none
 * @param slotKeys as counted here; null if they are the manifest's
 */
@NewestFormat(Manifest.NEWEST_FORMAT)
record ShardMetadata(
        Manifest manifest,
        SlotSet slots,
        Map<String, String> names,
        @Nullable List<Long> slotKeys) {
    private static final String FILE = "shard.json";

    ShardMetadata {
        names = requireNonNullElse(names, Map.of());
        checkArgument(
                names.values().stream().allMatch(name -> name.matches("\\d+\\.sst")), "a file's name is not RocksDB's");
    }

    /** Unique among a table's files. */
    static String id(SstFile file) {
        return file.version() + "-" + file.name();
    }

    static ShardMetadata in(Path folder) throws IOException {
        return Json.readStored(
                Files.readAllBytes(folder.resolve(FILE)),
                ShardMetadata.class,
                folder.resolve(FILE).toString());
    }

    void saveIn(Path folder) throws IOException {
        DurableFiles.replace(folder.resolve(FILE), Json.writeStored(this, manifest.format()));
    }

    List<SstFile> files() {
        return manifest.filesFor(slots);
    }

    List<Long> keysBySlot() {
        return requireNonNullElse(slotKeys, manifest.slotKeys());
    }
}
