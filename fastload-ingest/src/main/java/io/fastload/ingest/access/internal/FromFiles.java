package io.fastload.ingest.access.internal;

import com.google.common.base.Stopwatch;
import io.fastload.sst.FastLoadException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What is made from some files, and made again when they change. While they cannot be used, the last that could be made stays. */
public final class FromFiles<T> implements Supplier<T> {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private final List<Path> files;
    private final Supplier<T> make;
    private final Stopwatch sinceLook = Stopwatch.createUnstarted();
    private List<ByteBuffer> contents = List.of();
    private @Nullable T made;

    public FromFiles(List<Path> files, Supplier<T> make) {
        this.files = files;
        this.make = make;
    }

    @Override
    public synchronized T get() {
        if (made == null) {
            contents = read();
            made = make.get();
            sinceLook.start();
        } else if (sinceLook.elapsed().compareTo(BETWEEN_LOOKS) > 0) {
            sinceLook.reset().start();
            List<ByteBuffer> now = read();
            if (!now.equals(contents)) {
                contents = now;
                try {
                    made = make.get();
                } catch (FastLoadException e) {
                    LoggerFactory.getLogger(FromFiles.class).warn("Keeping what {} had before", files, e);
                }
            }
        }
        return made;
    }

    /** A file that cannot be read counts as empty, and whoever uses it says why. */
    private List<ByteBuffer> read() {
        return files.stream()
                .map(file -> {
                    try {
                        return ByteBuffer.wrap(Files.readAllBytes(file));
                    } catch (IOException e) {
                        return ByteBuffer.allocate(0);
                    }
                })
                .toList();
    }
}
