package io.fastload.collect.land;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.fastload.collect.spool.Spool;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The finished {@link SegmentOutput}s, whose files have yet to go to the warehouse. Each is a folder that is named for its
 * segment, and one rename puts it here. After a crash, a segment that has its folder is removed, and one that has none is
 * landed again. So no packet is lost, and none lands twice.
 */
public final class Outbox {
    /** What an ORC file's name says. */
    public record Label(String table, long hour, String unique) {
        static Label of(Path file) {
            List<String> parts = Splitter.on('.').splitToList(file.getFileName().toString());
            return new Label(parts.get(0), Long.parseLong(parts.get(1)), parts.get(2));
        }

        @Override
        public String toString() {
            return table + "." + hour + "." + unique + ".orc";
        }
    }

    /** Puts a file in the warehouse, unless it is there already. */
    public interface Carrier {
        void carry(Path file, Label label) throws IOException;
    }

    private final Path folder;
    /** The size of each output that is here. */
    private final NavigableMap<Long, Long> sizes = new ConcurrentSkipListMap<>();
    /** Those whose segments are gone. */
    private final Set<Long> released = ConcurrentHashMap.newKeySet();

    public Outbox(Path folder) throws IOException {
        this.folder = folder;
        DurableFiles.createFolders(folder);
        for (Path output : DurableFiles.children(folder)) {
            Long segment = Longs.tryParse(output.getFileName().toString());
            if (segment != null) {
                sizes.put(segment, sizeOf(output));
            }
        }
        DurableFiles.deleteTree(draft());
    }

    public long lastSegment() {
        return sizes.isEmpty() ? 0 : sizes.lastKey();
    }

    public long bytes() {
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    public boolean isEmpty() {
        return sizes.isEmpty();
    }

    /** Those that it has files of. */
    public synchronized Set<String> tables() throws IOException {
        Set<String> tables = new TreeSet<>();
        for (long segment : sizes.keySet()) {
            DurableFiles.children(of(segment)).stream()
                    .filter(file -> file.toString().endsWith(".orc"))
                    .forEach(file -> tables.add(Label.of(file).table()));
        }
        return tables;
    }

    /** Empties it, as far as it can. */
    public synchronized void ship(Carrier carrier) throws IOException {
        for (long segment : new TreeSet<>(released)) {
            for (Path file : DurableFiles.children(of(segment))) {
                carrier.carry(file, Label.of(file));
                Files.delete(file);
            }
            DurableFiles.deleteTree(of(segment));
            released.remove(segment);
            sizes.remove(segment);
        }
    }

    /** Where the next output is made. */
    Path draft() {
        return folder.resolve("draft");
    }

    void commit(long segment) throws IOException {
        long size = sizeOf(draft());
        Files.move(draft(), of(segment), StandardCopyOption.ATOMIC_MOVE);
        sizes.put(segment, size);
    }

    /** Does what follows a commit, for each output that has not had it. */
    void release(Spool spool, Quarantine quarantine) throws IOException {
        for (long segment : sizes.keySet()) {
            if (!released.contains(segment) && Files.exists(of(segment))) {
                DurableFiles.syncFolder(folder);
                quarantine.admit(of(segment));
                spool.remove(segment);
                released.add(segment);
            }
        }
    }

    private Path of(long segment) {
        return folder.resolve(String.valueOf(segment));
    }

    private static long sizeOf(Path output) throws IOException {
        return DurableFiles.children(output).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }
}
