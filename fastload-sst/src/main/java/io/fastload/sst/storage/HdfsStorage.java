package io.fastload.sst.storage;

import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.storage.internal.FolderFullException;
import io.fastload.sst.storage.internal.Lease;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.ipc.RemoteException;

/** A repository on HDFS, whose rename is atomic and does not overwrite. */
public final class HdfsStorage implements Storage {

    private final DistributedFileSystem fileSystem;
    private final Path root;
    private final Duration lease;

    HdfsStorage(DistributedFileSystem fileSystem, Path root, Duration lease) {
        this.fileSystem = fileSystem;
        this.root = fileSystem.makeQualified(root);
        this.lease = lease;
    }

    public static Storage connect(String location, Configuration configuration) {
        Path root = new Path(location);
        try {
            return new HdfsStorage(
                    (DistributedFileSystem) FileSystem.get(root.toUri(), configuration), root, Lease.TERM);
        } catch (IOException | IllegalArgumentException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot reach the repository " + location, e);
        }
    }

    @Override
    public String locate(String name) {
        return path(name).toString();
    }

    @Override
    public Optional<byte[]> read(String name) throws IOException {
        // The name node logs an exception for each open of a missing file, and none for this.
        if (!fileSystem.exists(path(name))) {
            return Optional.empty();
        }
        try (InputStream in = fileSystem.open(path(name))) {
            return Optional.of(in.readAllBytes());
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> stamp(String folder) throws IOException {
        return Optional.of(written(folder).map(Instant::toString).orElse("missing"));
    }

    @Override
    public Optional<Instant> modified(String folder) throws IOException {
        return written(folder);
    }

    @Override
    public ReadableByteChannel open(String name, long offset) throws IOException {
        try {
            FSDataInputStream in = fileSystem.open(path(name));
            try {
                in.seek(offset);
            } catch (IOException e) {
                in.close();
                throw e;
            }
            return Channels.newChannel(in);
        } catch (FileNotFoundException e) {
            throw new NoSuchFileException(locate(name));
        }
    }

    @Override
    public List<String> list(String folder) throws IOException {
        try {
            return Arrays.stream(fileSystem.listStatus(path(folder)))
                    .map(status -> status.getPath().getName())
                    .filter(name -> !name.startsWith("."))
                    .sorted()
                    .toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    @Override
    public void deleteLeftovers(String folder, Instant before) throws IOException {
        if (fileSystem.exists(path(folder))) {
            for (FileStatus file :
                    fileSystem.listStatus(path(folder), path -> DurableFiles.isTemporary(path.getName()))) {
                if (file.getModificationTime() < before.toEpochMilli()) {
                    fileSystem.delete(file.getPath(), false);
                }
            }
        }
    }

    @Override
    public boolean publish(String name, byte[] content) throws IOException {
        return publish(name, content, () -> true);
    }

    @Override
    public boolean publish(String name, byte[] content, Guard guard) throws IOException {
        Path temporary = null;
        try {
            temporary = writeBeside(path(name), content);
            if (!guard.allows()) {
                return false;
            }
            fileSystem.rename(temporary, path(name), Options.Rename.NONE);
            temporary = null;
            return true;
        } catch (org.apache.hadoop.fs.FileAlreadyExistsException | FileNotFoundException e) {
            return false;
        } finally {
            if (temporary != null) {
                fileSystem.delete(temporary, false);
            }
        }
    }

    @Override
    public void replace(String name, byte[] content) throws IOException {
        fileSystem.rename(writeBeside(path(name), content), path(name), Options.Rename.OVERWRITE);
    }

    @Override
    public OutputStream create(String name) throws IOException {
        return fileSystem
                .createFile(path(name))
                .recursive()
                .overwrite(true)
                .syncBlock()
                .build();
    }

    @Override
    public void delete(String name) throws IOException {
        fileSystem.delete(path(name), true);
    }

    @Override
    public Optional<Closeable> tryLock(String name) throws IOException {
        return Lease.tryAcquire(this, this::written, name, lease);
    }

    /** When a file was written, by the name node's clock. */
    private Optional<Instant> written(String name) throws IOException {
        try {
            return Optional.of(
                    Instant.ofEpochMilli(fileSystem.getFileStatus(path(name)).getModificationTime()));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    private Path writeBeside(Path file, byte[] content) throws IOException {
        Path temporary = new Path(file.getParent(), "." + file.getName() + "." + UUID.randomUUID());
        try (FSDataOutputStream out = fileSystem.create(temporary, false)) {
            out.write(content);
            out.hsync();
        } catch (RemoteException e) {
            throw e.getClassName().endsWith("$MaxDirectoryItemsExceededException")
                    ? new FolderFullException(file.getParent().toString())
                    : e.unwrapRemoteException(FileNotFoundException.class);
        }
        return temporary;
    }

    private Path path(String name) {
        return name.isEmpty() ? root : new Path(root, name);
    }
}
