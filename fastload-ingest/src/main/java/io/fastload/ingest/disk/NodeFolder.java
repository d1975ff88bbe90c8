package io.fastload.ingest.disk;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.store.Disk;
import io.fastload.ingest.store.Shard;
import io.fastload.ingest.store.View;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.RocksLibrary;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.log.LogPosition;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.storage.DurableFiles;
import io.fastload.sst.storage.LocalStorage;
import io.fastload.sst.storage.ProcessLock;
import io.fastload.sst.storage.internal.SoundFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's folder on a local disk, with a RocksDB for each version of each table. */
public final class NodeFolder implements Disk {
    private static final Logger LOG = LoggerFactory.getLogger(NodeFolder.class);
    private static final String VIEW = "view.json";
    private static final String SEEN = "seen.json";

    private final Path root;
    private final String id;
    private final Downloader downloader;
    private final Installer installer;
    private final BlockCache cache;
    private final long scrubRate;
    private final LongAdder steps = new LongAdder();

    private @Nullable View remembered;

    public NodeFolder(Path root, Route node, Repository repository, DiskLimits limits) {
        this.root = root;
        id = node.id();
        downloader = new Downloader(repository, limits, steps::increment);
        installer = new Installer(repository, downloader, node.isEmbedded(), steps::increment);
        cache = new BlockCache(limits.cacheBytes());
        scrubRate = limits.scrubRate();
    }

    public BlockCache cache() {
        return cache;
    }

    /** @param damaged is told of each table that it finds a damaged copy of, and of what is wrong */
    public Scrubber scrubber(BiConsumer<TableName, String> damaged) {
        return new Scrubber(root, scrubRate, damaged);
    }

    @Override
    public long progress() {
        return steps.sum();
    }

    @Override
    public Optional<LogPosition> seen() throws IOException {
        return SoundFiles.read(new LocalStorage(root), SEEN, LogPosition.class);
    }

    @Override
    public synchronized void noteSeen(LogPosition position) throws IOException {
        if (!seen().equals(Optional.of(position))) {
            DurableFiles.replace(root.resolve(SEEN), Json.writeStored(position));
        }
    }

    @Override
    public boolean isDamaged(TableName table, VersionId version) {
        return folder(table).isDamaged(version);
    }

    @Override
    public boolean isIntact(Shard shard) throws IOException {
        TableFolder folder = folder(shard.table());
        Multiset<Long> sizes = HashMultiset.create();
        folder.filesOf(shard.version()).forEach(file -> sizes.add(file.toFile().length()));
        return Files.exists(folder.of(shard.version()))
                && !folder.isDamaged(shard.version())
                && Multisets.containsOccurrences(
                        sizes,
                        HashMultiset.create(Lists.transform(shard.manifest().filesFor(shard.slots()), SstFile::bytes)));
    }

    /** The downloads that are running. */
    public List<Transfer> transfers() {
        return List.copyOf(downloader.transfers());
    }

    @Override
    public Optional<NodeApi.Usage> usage() {
        return Optional.of(downloader.usageOf(root));
    }

    @Override
    public void checkIntake() throws IOException {
        RocksLibrary.require();
        installer.checkIntake(root);
    }

    public long freeBytes() {
        return root.toFile().getUsableSpace();
    }

    @Override
    public void claim(String site) throws IOException {
        new FolderOwner(site, id).claim(root);
    }

    @Override
    public synchronized void remember(View view) throws IOException {
        if (!view.equals(remembered)) {
            byte[] json = Json.writeStored(view, view.format());
            if (!Files.exists(root.resolve(VIEW)) || !Arrays.equals(Files.readAllBytes(root.resolve(VIEW)), json)) {
                new LocalStorage(root).deleteLeftovers("", SystemClock.now().minusSeconds(60));
                DurableFiles.replace(root.resolve(VIEW), json);
            }
            remembered = view;
        }
    }

    @Override
    public Optional<View> recall() throws IOException {
        return SoundFiles.read(new LocalStorage(root), VIEW, View.class);
    }

    @Override
    public List<TableName> tables() throws IOException {
        return TableFolder.tablesIn(root);
    }

    @Override
    public List<VersionId> versions(TableName table) throws IOException {
        return folder(table).versions();
    }

    @Override
    public Optional<Shard> open(TableName table, VersionId version) {
        Path folder = folder(table).of(version);
        try {
            if (Files.exists(folder)) {
                ShardMetadata metadata = ShardMetadata.in(folder);
                if (!metadata.manifest().table().equals(table)
                        || !metadata.manifest().version().equals(version)) {
                    throw new IOException("it holds another version");
                }
                return Optional.of(new RocksShard(folder(table), metadata, cache));
            }
        } catch (IOException | FastLoadException e) {
            LOG.warn("Cannot open {}", folder, e);
        }
        return Optional.empty();
    }

    @Override
    public Closeable lockVersion(TableName table, VersionId version) throws IOException {
        return ProcessLock.acquire(folder(table).versionLock(version), Timeouts.work());
    }

    @Override
    public Shard install(Manifest manifest, SlotSet slots, boolean suspect) throws IOException {
        TableFolder folder = folder(manifest.table());
        try {
            return new RocksShard(folder, installer.install(manifest, slots, suspect, folder, cache.blocks()), cache);
        } catch (IOException | FastLoadException e) {
            if (suspect
                    || manifest.files().stream().allMatch(file -> file.version().equals(manifest.version()))) {
                throw e;
            }
            LOG.warn(
                    "Cannot install {}. A file that it shares with another copy may have gone bad",
                    manifest.version(),
                    e);
            return install(manifest, slots, true);
        }
    }

    @Override
    public List<String> check(Manifest manifest) throws IOException {
        TableFolder folder = folder(manifest.table());
        VersionId version = manifest.version();
        List<String> problems;
        try {
            Inspection found = Inspection.of(
                    manifest.filesFor(ShardMetadata.in(folder.of(version)).slots()),
                    folder.of(version),
                    steps::increment);
            for (Path bad : found.strangers()) {
                folder.markCopiesWith(bad);
            }
            problems = found.problems();
        } catch (NoSuchFileException | FastLoadException e) {
            problems = List.of("its description of " + folder.of(version) + ", shard.json, is corrupt or missing");
        }
        if (problems.isEmpty()) {
            folder.markSound(version);
        } else {
            folder.markDamaged(version);
        }
        return problems;
    }

    @Override
    public Closeable lockLink(TableName table) throws IOException {
        return ProcessLock.acquire(folder(table).linkLock(), Timeouts.step());
    }

    @Override
    public Optional<VersionId> linked(TableName table) throws IOException {
        return folder(table).linked();
    }

    @Override
    public void link(TableName table, @Nullable VersionId version) throws IOException {
        if (version == null) {
            folder(table).unlink();
        } else {
            folder(table).link(version);
        }
    }

    @Override
    public Set<VersionId> traces(TableName table) throws IOException {
        return folder(table).traces();
    }

    @Override
    public void remove(TableName table, Collection<VersionId> versions) throws IOException {
        for (VersionId version : versions) {
            folder(table).remove(version);
        }
        folder(table).removeIfEmpty();
    }

    private TableFolder folder(TableName table) {
        return new TableFolder(root, table);
    }
}
