package io.fastload.sst.storage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

/** A repository in a local folder. It loads no Hadoop class, so short commands start quickly. */
public final class LocalStorage implements Storage {
    private final Path root;

    public LocalStorage(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public String locate(String name) {
        return "file:" + root.resolve(name);
    }

    @Override
    public Optional<byte[]> read(String name) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(root.resolve(name)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public ReadableByteChannel open(String name, long offset) throws IOException {
        return FileChannel.open(root.resolve(name)).position(offset);
    }

    @Override
    public Optional<Path> localPath(String name) {
        return Optional.of(root.resolve(name));
    }

    @Override
    public void deleteLeftovers(String folder, Instant before) throws IOException {
        for (Path file : DurableFiles.children(root.resolve(folder))) {
            if (DurableFiles.isTemporary(file.getFileName().toString())
                    && file.toFile().lastModified() < before.toEpochMilli()) {
                Files.deleteIfExists(file);
            }
        }
    }

    @Override
    public List<String> list(String folder) throws IOException {
        // Names sort several times as fast as the whole paths do.
        try (Stream<Path> children = Files.list(root.resolve(folder))) {
            return children.map(path -> path.getFileName().toString())
                    .filter(name -> !name.startsWith("."))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    @Override
    public Optional<Instant> modified(String folder) throws IOException {
        try {
            return Optional.of(Files.getLastModifiedTime(root.resolve(folder)).toInstant());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean publish(String name, byte[] content) throws IOException {
        return publish(name, content, () -> true);
    }

    @Override
    public boolean publish(String name, byte[] content, Guard guard) throws IOException {
        return DurableFiles.create(root.resolve(name), content, guard);
    }

    @Override
    public void replace(String name, byte[] content) throws IOException {
        DurableFiles.replace(root.resolve(name), content);
    }

    @Override
    public OutputStream create(String name) throws IOException {
        Path file = root.resolve(name);
        Path folder = requireNonNull(file.getParent());
        DurableFiles.createFolders(folder);
        // A node may have a hard link to a file of this name.
        Files.deleteIfExists(file);
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        return new BufferedOutputStream(Channels.newOutputStream(channel)) {
            @Override
            public void close() throws IOException {
                try (channel) {
                    flush();
                    channel.force(true);
                }
                DurableFiles.syncFolder(folder);
            }
        };
    }

    @Override
    public void delete(String name) throws IOException {
        DurableFiles.deleteTree(root.resolve(name));
    }

    @Override
    public Optional<Closeable> tryLock(String name) throws IOException {
        Path file = root.resolve(name);
        Optional<ProcessLock> lock = ProcessLock.tryAcquire(file);
        return lock.isEmpty() ? Optional.empty() : Optional.of(new FileLock(lock.get(), file, inodeOf(file)));
    }

    private static Optional<Object> inodeOf(Path file) throws IOException {
        try {
            return Optional.of(requireNonNullElse(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** It is lost if somebody removes its file, since the next run then locks a new one. */
    private record FileLock(ProcessLock lock, Path file, Optional<Object> inode) implements Lock {
        @Override
        public boolean isHeld() throws IOException {
            return inode.isPresent() && inode.equals(inodeOf(file));
        }

        @Override
        public void close() throws IOException {
            lock.close();
        }
    }
}
