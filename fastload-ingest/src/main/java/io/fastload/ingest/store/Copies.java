package io.fastload.ingest.store;

import com.google.common.base.Stopwatch;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.SlotSet;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Gives a node an open, sound copy of a version: the one that it has if it can, and a new one if it must. */
final class Copies {
    private final Disk disk;
    private final Repository repository;
    private final Catalog catalog;
    private final Consumer<String> events;
    private final AtomicLong damages = new AtomicLong();

    Copies(Disk disk, Repository repository, Catalog catalog, Consumer<String> events) {
        this.disk = disk;
        this.repository = repository;
        this.catalog = catalog;
        this.events = events;
    }

    /** A copy that is not known to be damaged. This reads none of its data and takes no lock. The caller closes it. */
    Optional<Shard> ready(TableName table, VersionId version, SlotSet slots) throws IOException {
        Optional<Shard> open = catalog.open(table, version);
        if (open.isEmpty()) {
            return ifSound(disk.open(table, version), slots);
        }
        boolean intact = false;
        try {
            intact = disk.isIntact(open.get());
            return intact ? ifSound(open, slots) : Optional.empty();
        } finally {
            if (!intact) {
                open.get().close();
            }
        }
    }

    /**
     * Opens the disk's copy, or installs one in its place. The caller closes it.
     *
     * @param reread whether to read even a copy that seems sound
     */
    Shard openOrInstall(TableName table, VersionId version, SlotSet slots, boolean reread) throws IOException {
        try (Closeable lock = disk.lockVersion(table, version)) {
            boolean damaged;
            try (Shard open = catalog.open(table, version).orElse(null)) {
                damaged = (open != null && open.isDamaged()) || disk.isDamaged(table, version);
            }
            boolean present = disk.versions(table).contains(version);
            boolean sound =
                    present && (!(reread || damaged) || check(table, version).isEmpty());
            Optional<Shard> copy = sound ? disk.open(table, version) : Optional.empty();
            boolean repair = present && copy.isEmpty();
            copy = ifSound(copy, slots);
            if (copy.isPresent()) {
                return copy.get();
            }
            Stopwatch time = Stopwatch.createStarted();
            Manifest manifest = repository.manifest(table, version);
            Shard fresh = disk.install(manifest, slots, present);
            events.accept(String.format(
                    Locale.ROOT,
                    "%s version %s of %s in %.1f s. It has %,d bytes, of which its load wrote %,d.",
                    repair ? "Repaired" : "Downloaded",
                    version,
                    table,
                    time.elapsed().toMillis() / 1000.0,
                    manifest.filesFor(slots).stream().mapToLong(SstFile::bytes).sum(),
                    manifest.filesFor(slots).stream()
                            .filter(file -> file.version().equals(version))
                            .mapToLong(SstFile::bytes)
                            .sum()));
            return fresh;
        }
    }

    /** Reads a copy, and returns what is wrong with it. */
    List<String> check(TableName table, VersionId version) throws IOException {
        List<String> problems = disk.check(repository.manifest(table, version));
        if (!problems.isEmpty()) {
            noticeDamage(table);
        }
        return problems;
    }

    /** Takes up what the disk now knows of a table's damaged copies. */
    void noticeDamage(TableName table) {
        catalog.markDamaged(table, version -> disk.isDamaged(table, version));
        damages.incrementAndGet();
    }

    /** How often damage has been found. */
    long damages() {
        return damages.get();
    }

    private static Optional<Shard> ifSound(Optional<Shard> shard, SlotSet slots) {
        if (shard.isPresent()
                && (shard.get().isDamaged() || !shard.get().slots().containsAll(slots))) {
            shard.get().close();
            return Optional.empty();
        }
        return shard;
    }
}
