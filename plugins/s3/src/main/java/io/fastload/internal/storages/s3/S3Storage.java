package io.fastload.internal.storages.s3;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Suppliers;
import io.fastload.sst.Json;
import io.fastload.sst.Parallel;
import io.fastload.sst.storage.DurableFiles;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.Lease;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.NoSuchFileException;
import java.security.Guard;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * A repository on S3. Nothing is renamed: a file is created by a write that fails if its name is taken.
 *
 * <p>Large files are read through Hadoop's connector, which is all that a cluster's tasks need. The rest goes to the
 * {@link Bucket}, since the connector would make several requests for each.
 */
final class S3Storage implements Storage {
    private static final int DELETING_THREADS = 8;

    private final FileSystem fileSystem;
    private final Path root;
    private final Duration lease;
    private final Supplier<Bucket> bucket;

    S3Storage(FileSystem fileSystem, Path root, Duration lease) {
        this.fileSystem = fileSystem;
        this.root = fileSystem.makeQualified(root);
        this.lease = lease;
        bucket = Suppliers.memoize(() -> new Bucket(fileSystem));
    }

    @Override
    public String locate(String name) {
        return path(name).toString();
    }

    @Override
    public Optional<byte[]> read(String name) throws IOException {
        return bucket.get().get(key(name));
    }

    @Override
    public ReadableByteChannel open(String name, long offset) throws IOException {
        try {
            return new RangedDownload(fileSystem, fileSystem.getFileStatus(path(name)), offset);
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(locate(name));
        }
    }

    @Override
    public List<String> list(String folder) throws IOException {
        return bucket.get().children(prefix(folder)).stream()
                .filter(name -> !name.startsWith("."))
                .toList();
    }

    /** No request says that a folder is unchanged for less than it costs to look for the log's next entry, so it always differs. */
    @Override
    public Optional<String> stamp(String folder) {
        return Optional.of(UUID.randomUUID().toString());
    }

    @Override
    public boolean publish(String name, byte[] content) throws IOException {
        return bucket.get().create(key(name), content);
    }

    /**
     * An upload that is not yet complete stands in for the file with a hidden name. A hidden note names the upload,
     * since some servers cannot list the uploads in a folder.
     */
    @Override
    public boolean publish(String name, byte[] content, Guard guard) throws IOException {
        Path file = path(name);
        String note = keyOf(new Path(file.getParent(), "." + file.getName() + "." + UUID.randomUUID()));
        Bucket.Upload upload = bucket.get().begin(key(name), content);
        boolean created = false;
        try {
            bucket.get().put(note, Json.write(upload));
            created = guard.allows() && bucket.get().complete(upload);
            return created;
        } finally {
            tidy(upload, created, note);
        }
    }

    @Override
    public void deleteLeftovers(String folder, Instant before) throws IOException {
        for (Bucket.Listed note : bucket.get().in(prefix(folder))) {
            if (DurableFiles.isTemporary(note.key().substring(prefix(folder).length()))
                    && note.written().isBefore(before)) {
                Optional<byte[]> upload = bucket.get().get(note.key());
                if (upload.isPresent()) {
                    abortNoted(upload.get());
                }
                bucket.get().delete(note.key());
            }
        }
    }

    @Override
    public void replace(String name, byte[] content) throws IOException {
        bucket.get().put(key(name), content);
    }

    @Override
    public OutputStream create(String name) throws IOException {
        return fileSystem.create(path(name), true);
    }

    @Override
    public void delete(String name) throws IOException {
        try {
            Parallel.map(bucket.get().under(prefix(name)), DELETING_THREADS, file -> {
                bucket.get().delete(file.key());
                return true;
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        bucket.get().delete(key(name));
    }

    @Override
    public Optional<Closeable> tryLock(String name) throws IOException {
        return Lease.tryAcquire(this, file -> bucket.get().written(key(file)), name, lease);
    }

    /** A damaged note must not stop every later commit. */
    private void abortNoted(byte[] note) throws IOException {
        try {
            bucket.get().abort(Json.read(note, Bucket.Upload.class));
        } catch (JsonProcessingException e) {
            LoggerFactory.getLogger(S3Storage.class).warn("Cannot read the note of an upload", e);
        }
    }

    /** What this fails to remove is a leftover, and no reason to doubt the commit. */
    private void tidy(Bucket.Upload upload, boolean created, String note) {
        try {
            if (!created) {
                bucket.get().abort(upload);
            }
            bucket.get().delete(note);
        } catch (IOException e) {
            LoggerFactory.getLogger(S3Storage.class).warn("Cannot remove {}", note, e);
        }
    }

    private Path path(String name) {
        return name.isEmpty() ? root : new Path(root, name);
    }

    private String key(String name) {
        return keyOf(path(name));
    }

    private String prefix(String folder) {
        return key(folder).isEmpty() ? "" : key(folder) + "/";
    }

    private static String keyOf(Path path) {
        return path.toUri().getPath().replaceFirst("^/", "");
    }
}
