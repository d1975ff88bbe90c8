package io.fastload.sst.internal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** The files that this process has written and then verified on their disk. A node in the same process links them, and need not read them again. */
public final class VerifiedFiles {
    private static final Cache<Stamp, Boolean> VERIFIED =
            CacheBuilder.newBuilder().maximumSize(100_000).build();

    /** A rename and a link keep it, and a write does not. */
    private record Stamp(@Nullable Object inode, long bytes, FileTime modified, String checksum) {}

    private VerifiedFiles() {}

    public static void add(Path file, String checksum) throws IOException {
        VERIFIED.put(stampOf(file, checksum), true);
    }

    /** Whether the file is one of them. It says so once, so that any later copy is made from a fresh look. */
    public static boolean take(Path file, String checksum) throws IOException {
        return VERIFIED.asMap().remove(stampOf(file, checksum)) != null;
    }

    private static Stamp stampOf(Path file, String checksum) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return new Stamp(attributes.fileKey(), attributes.size(), attributes.lastModifiedTime(), checksum);
    }
}
