package io.fastload.sst.storage;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The few file operations that a repository needs. Names are relative to its root, with slashes. */
public interface Storage {
    /** The last word on whether a file may be published. */
    interface Guard {
        boolean allows() throws IOException;
    }

    /** What {@link #tryLock} gives where a lock can be lost. */
    interface Lock extends Closeable {
        /** False once another run may have taken it. */
        boolean isHeld() throws IOException;
    }

    /** The full name of a file or folder, for messages and for Hadoop. */
    String locate(String name);

    /** The whole file, or nothing if there is none. */
    Optional<byte[]> read(String name) throws IOException;

    /** @throws NoSuchFileException if there is no such file */
    ReadableByteChannel open(String name, long offset) throws IOException;

    /** Empty unless the repository is a local folder. */
    default Optional<Path> localPath(String name) {
        return Optional.empty();
    }

    /** The sorted names in a folder, but for hidden ones. A missing folder has none. */
    List<String> list(String folder) throws IOException;

    /** Removes the hidden files that killed writers left in a folder before some time. */
    void deleteLeftovers(String folder, Instant before) throws IOException;

    /**
     * Creates a file, whole and durable, unless it exists. Of any number of racing writers exactly one succeeds.
     *
     * @return whether this call created it
     */
    boolean publish(String name, byte[] content) throws IOException;

    /**
     * Writes the content under a hidden name, asks the guard, and only then gives the file its name. So whoever first makes the
     * guard refuse, and then calls {@link #deleteLeftovers}, knows that no such file will appear, however long its writer was paused.
     *
     * @return whether this call created it
     */
    default boolean publish(String name, byte[] content, Guard guard) throws IOException {
        return guard.allows() && publish(name, content);
    }

    /** A token, got in one call, that changes when a folder gains or loses a file. Empty where calls are too cheap to need one. */
    default Optional<String> stamp(String folder) throws IOException {
        return Optional.empty();
    }

    /** When a folder last gained, lost or replaced a file, by the storage's clock. Empty if it is missing, or the storage cannot tell. */
    default Optional<Instant> modified(String folder) throws IOException {
        return Optional.empty();
    }

    /** Creates or replaces a file in one step. */
    void replace(String name, byte[] content) throws IOException;

    /** Creates or replaces a large file. It is durable once it is closed, and until then readers may see a part of it. */
    default OutputStream create(String name) throws IOException {
        return new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
                replace(name, toByteArray());
            }
        };
    }

    /** Removes a file or a whole folder, if it is there. */
    void delete(String name) throws IOException;

    /** Takes a lock that ends when it is closed or its process dies, unless another run holds it. */
    Optional<Closeable> tryLock(String name) throws IOException;
}
