package io.fastload.sst.repository.internal;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.manifest.ColumnProfile;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Shelf;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The figures of each table's past loads, which outlast their files. They are for people: nothing that is served depends on them. */
public final class LoadHistory {
    /** Of full loads, and of merges, so that hourly merges do not push the nights out. */
    private static final int KEPT = 400;

    private static final String FOLDER = "loads";

    /** @param changes null if they were not counted */
    public record Figures(
            VersionId version,
            Instant builtAt,
            @Nullable LocalDateTime dataTime,
            boolean merge,
            long rows,
            @Nullable KeyChanges changes,
            List<ColumnProfile> profile) {
        public Figures {
            requireNonNull(version);
            profile = List.copyOf(profile);
        }

        public static Figures of(Manifest manifest) {
            return new Figures(
                    manifest.version(),
                    manifest.builtAt(),
                    manifest.origin().dataTime(),
                    manifest.merge(),
                    manifest.accounting().rowsRead(),
                    manifest.written().changes(),
                    manifest.written().profile());
        }
    }

    private final Repository repository;

    public LoadHistory(Repository repository) {
        this.repository = repository;
    }

    /** A load goes on without it. */
    public void add(Manifest manifest) {
        Shelf<Figures> shelf = shelfOf(manifest.table(), manifest.merge());
        try {
            shelf.replace(manifest.version().name(), Figures.of(manifest));
            Iterables.skip(Lists.reverse(shelf.names()), KEPT).forEach(shelf::delete);
        } catch (FastLoadException e) {
            LoggerFactory.getLogger(LoadHistory.class).warn("Cannot record the load's figures", e);
        }
    }

    /** The latest full loads or merges, oldest first. */
    public List<Figures> latest(TableName table, boolean merges, int count) {
        Shelf<Figures> shelf = shelfOf(table, merges);
        return Lists.reverse(shelf.names()).stream()
                .limit(count)
                .flatMap(name -> shelf.readIfSound(name).stream())
                .sorted(comparing(Figures::builtAt))
                .toList();
    }

    public Optional<Figures> find(TableName table, VersionId version) {
        return shelfOf(table, false)
                .readIfSound(version.name())
                .or(() -> shelfOf(table, true).readIfSound(version.name()));
    }

    /** So that a later table of the name starts anew. */
    public void forget(TableName table) throws IOException {
        repository.storage().delete(FOLDER + "/" + table);
    }

    private Shelf<Figures> shelfOf(TableName table, boolean merges) {
        return repository.shelf(FOLDER, Figures.class).under(table.name()).under(merges ? "merges" : "full");
    }
}
