package io.fastload.sst.repository.internal;

import com.google.common.util.concurrent.RateLimiter;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.Fingerprint;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Brings a version's files and manifest to another repository. Its caller holds the table's lock there. */
public final class FileCopy {
    private final Repository source;
    private final Repository target;
    private final Manifest manifest;
    private final RateLimiter rate;
    private final int threads;

    /** What was sent, and what the target turned out to have. */
    public record Sent(long files, long bytes, long filesThere) {}

    /** @param rate in bytes a second, for all that is read from or written to the target */
    public FileCopy(Repository source, Repository target, Manifest manifest, long rate, int threads) {
        this.source = source;
        this.target = target;
        this.manifest = manifest;
        this.rate = RateLimiter.create((double) rate);
        this.threads = threads;
    }

    /**
     * A file that is there already is read back, since an earlier copy may have stopped in it.
     *
     * @param trusted versions of the target whose files need not be
     */
    public Sent run(List<Version> trusted) throws IOException {
        TableName table = manifest.table();
        Set<SstFile> vouched = trusted.stream()
                .flatMap(version -> target.readableManifest(table, version.id()).stream())
                .flatMap(other -> other.files().stream())
                .collect(Collectors.toSet());
        Set<String> there = new HashSet<>();
        for (VersionId folder :
                manifest.files().stream().map(SstFile::version).distinct().toList()) {
            target.storage().list(folderOf(folder)).forEach(name -> there.add(folderOf(folder) + "/" + name));
        }
        Parallel.Step<SstFile, Long> bring =
                file -> there.contains(nameOf(file)) && (vouched.contains(file) || isSound(file)) ? -1L : send(file);
        List<Long> sent = new ArrayList<>();
        if (threads > 1) {
            sent.addAll(Parallel.map(manifest.files(), threads, bring));
        } else {
            for (SstFile file : manifest.files()) {
                sent.add(bring.apply(file));
            }
        }
        String name = folderOf(manifest.version()) + "/manifest.json";
        ShelfCopy.put(
                target.storage(),
                name,
                source.storage()
                        .read(name)
                        .orElseThrow(
                                () -> new NoSuchFileException(source.storage().locate(name))));
        sent.removeIf(bytes -> bytes < 0);
        return new Sent(
                sent.size(),
                sent.stream().mapToLong(Long::longValue).sum(),
                manifest.files().size() - sent.size());
    }

    private boolean isSound(SstFile file) throws IOException {
        try (ReadableByteChannel in = target.storage().open(nameOf(file), 0)) {
            return Fingerprint.read(in, paced(OutputStream.nullOutputStream())).equals(Fingerprint.of(file));
        }
    }

    /** The source's file is checked against the manifest on the way. */
    private long send(SstFile file) throws IOException {
        try (OutputStream out = target.storage().create(nameOf(file))) {
            source.read(manifest.table(), file, paced(out));
        }
        return file.bytes();
    }

    private WritableByteChannel paced(OutputStream out) {
        return new WritableByteChannel() {
            @Override
            public int write(ByteBuffer buffer) throws IOException {
                byte[] bytes = new byte[buffer.remaining()];
                buffer.get(bytes);
                rate.acquire(Math.max(1, bytes.length));
                out.write(bytes);
                return bytes.length;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
    }

    private String nameOf(SstFile file) {
        return folderOf(file.version()) + "/" + file.name();
    }

    private String folderOf(VersionId version) {
        return "tables/" + manifest.table() + "/" + version;
    }
}
