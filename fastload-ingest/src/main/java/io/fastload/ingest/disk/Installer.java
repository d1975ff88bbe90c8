package io.fastload.ingest.disk;

import com.google.common.collect.Lists;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.Fingerprint;
import io.fastload.sst.file.SstCheck;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.VerifiedFiles;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a version on this node's disk: gather its files, verify them, ingest them into a fresh DB, and only then give the folder its name. */
final class Installer {
    private static final Logger LOG = LoggerFactory.getLogger(Installer.class);
    private static final int NEWEST_SEARCHED = 4;

    private final Repository repository;
    private final Downloader downloader;
    private final boolean shares;
    private final Runnable progress;

    /** @param shares whether files may be hard links into the repository, as the embedded node's are. Any other has copies of its own */
    Installer(Repository repository, Downloader downloader, boolean shares, Runnable progress) {
        this.progress = progress;
        this.repository = repository;
        this.downloader = downloader;
        this.shares = shares;
    }

    /** Replaces any copy that is there. The caller holds the version's lock. */
    ShardMetadata install(
            Manifest manifest, SlotSet slots, boolean suspect, TableFolder folder, org.rocksdb.Cache blockCache)
            throws IOException {
        VersionId version = manifest.version();
        Path downloads = folder.downloads(version);
        Path partial = folder.partial(version);
        boolean resumable = false;
        try {
            DurableFiles.deleteTree(partial);
            Map<Path, ShardMetadata> others = copies(folder, version);
            // A file that is taken over from a damaged copy is read first.
            gather(
                    manifest,
                    slots,
                    downloads,
                    others,
                    suspect
                            || others.values().stream()
                                    .anyMatch(other ->
                                            folder.isDamaged(other.manifest().version())));
            ShardMetadata metadata =
                    new Ingestion(manifest, slots, downloads, progress).into(partial, others.values(), blockCache);
            metadata.saveIn(partial);
            folder.complete(version);
            return metadata;
        } catch (FastLoadException e) {
            resumable = e.fault() == Fault.UNAVAILABLE;
            throw e;
        } finally {
            DurableFiles.deleteTree(partial);
            if (!resumable) {
                DurableFiles.deleteTree(downloads);
            }
        }
    }

    /** Throws if a node's folder cannot be written, or has no room for a download. */
    void checkIntake(Path root) throws IOException {
        DurableFiles.createFolders(root);
        Files.delete(Files.createTempFile(root, ".probe-", ""));
        // A link to a local repository's file takes no room.
        if (!shares || !repository.location().startsWith("file:")) {
            downloader.requireRoom(root);
        }
    }

    /** Leaves the files for some slots in a folder, verified, each under its {@link ShardMetadata#id}. */
    void gather(Manifest manifest, SlotSet slots, Path folder, Map<Path, ShardMetadata> others, boolean suspect)
            throws IOException {
        DurableFiles.createFolders(folder);
        List<SstFile> files = manifest.filesFor(slots);
        List<Boolean> found = Parallel.map(
                files,
                shares ? Runtime.getRuntime().availableProcessors() : Downloader.THREADS,
                file -> findHere(manifest.table(), file, folder.resolve(ShardMetadata.id(file)), others, suspect));
        downloader.fetch(
                manifest,
                IntStream.range(0, files.size())
                        .filter(i -> !found.get(i))
                        .mapToObj(files::get)
                        .toList(),
                folder);
    }

    /** Gets a file with no download, if it can: from an earlier try, from another copy, or from the repository beside the node. */
    private boolean findHere(
            TableName table, SstFile file, Path target, Map<Path, ShardMetadata> others, boolean suspect)
            throws IOException {
        progress.run();
        if (Files.exists(target) && Fingerprint.of(target).equals(Fingerprint.of(file))) {
            return true;
        }
        for (Map.Entry<Path, ShardMetadata> other : others.entrySet()) {
            String name = other.getValue().names().get(ShardMetadata.id(file));
            if (name != null
                    && link(other.getKey().resolve(name), target)
                    && Files.size(target) == file.bytes()
                    && (!suspect || Fingerprint.of(target).equals(Fingerprint.of(file)))) {
                return true;
            }
        }
        Optional<Path> original = shares ? repository.localPath(table, file) : Optional.empty();
        if (original.isPresent() && link(original.get(), target)) {
            if (!VerifiedFiles.take(target, file.crc32c())) {
                Fingerprint.of(target).require(file, repository.locate(table, file));
                SstCheck.verify(target, file);
            }
            return true;
        }
        Files.deleteIfExists(target);
        return false;
    }

    /** The copies that are likely to share files with a version: its own, the live one and the newest few. */
    private static Map<Path, ShardMetadata> copies(TableFolder folder, VersionId version) throws IOException {
        Set<VersionId> likely = new LinkedHashSet<>(List.of(version));
        folder.linked().ifPresent(likely::add);
        Lists.reverse(folder.versions()).stream().limit(NEWEST_SEARCHED).forEach(likely::add);
        Map<Path, ShardMetadata> copies = new LinkedHashMap<>();
        for (VersionId other : likely) {
            try {
                if (Files.exists(folder.of(other))) {
                    copies.put(folder.of(other), ShardMetadata.in(folder.of(other)));
                }
            } catch (IOException | FastLoadException e) {
                LOG.warn("Cannot take files from {}", folder.of(other), e);
            }
        }
        return copies;
    }

    /** Returns false if the file has gone, or is on another file system. */
    private static boolean link(Path file, Path link) throws IOException {
        Files.deleteIfExists(link);
        try {
            Files.createLink(link, file);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
