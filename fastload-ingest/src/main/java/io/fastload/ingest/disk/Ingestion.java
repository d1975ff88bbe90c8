package io.fastload.ingest.disk;

import static java.util.Comparator.comparingInt;

import com.google.common.primitives.Longs;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.file.SstOptions;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.read.FileCursor;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Builds a fresh DB from verified files, one sorted run after another, and counts the keys that each layer adds and removes. */
final class Ingestion {
    private final Manifest manifest;
    private final SlotSet slots;
    private final Path downloads;
    private final Runnable progress;

    Ingestion(Manifest manifest, SlotSet slots, Path downloads, Runnable progress) {
        this.progress = progress;
        this.manifest = manifest;
        this.slots = slots;
        this.downloads = downloads;
    }

    /** @param others copies of other versions. The count starts from one whose runs are the first of this version's */
    ShardMetadata into(Path folder, Collection<ShardMetadata> others, org.rocksdb.Cache blockCache) throws IOException {
        List<SortedRun> runs = manifest.runs();
        Optional<ShardMetadata> counted = others.stream()
                .filter(other -> other.slots().containsAll(slots)
                        && other.manifest().runs().size() >= manifest.baseRuns().size()
                        && Collections.indexOfSubList(runs, other.manifest().runs()) == 0)
                .max(comparingInt(other -> other.manifest().runs().size()));
        long[] slotKeys = Longs.toArray(counted.map(ShardMetadata::keysBySlot).orElse(manifest.slotKeys()));
        int firstUncounted = counted.map(other -> other.manifest().runs().size())
                .orElse(manifest.baseRuns().size());
        Map<Object, String> ids = new HashMap<>();
        for (SstFile file : manifest.filesFor(slots)) {
            ids.put(inodeOf(pathOf(file)), ShardMetadata.id(file));
        }
        try (SstOptions options = new SstOptions(blockCache);
                RocksDB db = RocksDB.open(
                        options.options()
                                .setCreateIfMissing(true)
                                .setErrorIfExists(true)
                                .setDisableAutoCompactions(true)
                                .setAllowFAllocate(false),
                        folder.toString())) {
            for (int run = 0; run < runs.size(); run++) {
                List<SstFile> files = runs.get(run).filesFor(slots);
                for (SstFile file : run < firstUncounted ? List.<SstFile>of() : files) {
                    count(file, db, slotKeys);
                }
                ingest(files, run > 0, db);
            }
            for (SortedRun run : manifest.indexes() == null
                    ? List.<SortedRun>of()
                    : manifest.indexes().runs()) {
                ingest(run.filesFor(slots), true, db);
            }
        } catch (RocksDBException e) {
            throw new IOException(e);
        }
        // RocksDB gives each file a name of its own, by a hard link.
        Map<String, String> names = new TreeMap<>();
        for (Path file : DurableFiles.children(folder)) {
            Optional.ofNullable(ids.get(inodeOf(file)))
                    .ifPresent(id -> names.put(id, file.getFileName().toString()));
        }
        return new ShardMetadata(manifest, slots, names, runs.size() == 1 ? null : Longs.asList(slotKeys));
    }

    private void count(SstFile file, RocksDB db, long[] slotKeys) throws RocksDBException {
        byte[] type = new byte[1];
        try (FileCursor entries = new FileCursor(pathOf(file), new byte[0])) {
            while (entries.next()) {
                progress.run();
                byte[] key = entries.key();
                int slot = KeyLayout.slot(key, 0);
                if (slots.contains(slot) && !entries.value().isPage()) {
                    boolean had = db.get(key, type) != RocksDB.NOT_FOUND && !StoredValue.isDeleted(type[0]);
                    slotKeys[slot] += (entries.value().isDeleted() ? 0 : 1) - (had ? 1 : 0);
                }
            }
        }
    }

    /** A layer gets a sequence number, which RocksDB keeps outside its files, so no file is changed. A base that overlaps itself is refused. */
    private void ingest(List<SstFile> files, boolean layer, RocksDB db) throws RocksDBException {
        try (IngestExternalFileOptions ingestion = new IngestExternalFileOptions()
                .setMoveFiles(true)
                .setAllowGlobalSeqNo(layer)
                .setWriteGlobalSeqno(false)) {
            if (!files.isEmpty()) {
                db.ingestExternalFile(
                        files.stream().map(file -> pathOf(file).toString()).toList(), ingestion);
            }
        }
    }

    private Path pathOf(SstFile file) {
        return downloads.resolve(ShardMetadata.id(file));
    }

    private static Object inodeOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }
}
