package io.fastload.cli.site;

import io.fastload.ingest.NodeApi;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.read.KeyRange;
import io.fastload.sst.read.MergedCursor;
import io.fastload.sst.read.MergedLookup;
import io.fastload.sst.read.TableFiles;
import io.fastload.sst.read.VersionReader;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.SlotSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stands in for the nodes of a site that has none. It has every version that the repository has, and keeps nothing. */
record RepositoryNode(Repository repository, Path home) implements NodeApi {
    /** It counts the keys, as a node does. Only those of merges' layers have to be looked up. */
    @Override
    public long prepare(TableName table, VersionId version, SlotSet slots) {
        Manifest manifest = repository.manifest(table, version);
        long keys = manifest.slotKeys().stream().mapToLong(Long::longValue).sum();
        try (Scratch scratch = new Scratch(home)) {
            TableFiles files = new TableFiles(repository, table, scratch.folder());
            try (MergedCursor merged = new MergedCursor(
                            manifest.runs()
                                    .subList(
                                            manifest.baseRuns().size(),
                                            manifest.runs().size()),
                            files,
                            KeyRange.ALL);
                    MergedLookup base = new MergedLookup(manifest.baseRuns(), files)) {
                while (merged.next()) {
                    keys += merged.value().isPage() ? 0 : count(merged.value()) - count(base.get(merged.key()));
                }
            }
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot count the keys of " + table, e);
        }
        return keys;
    }

    @Override
    public void follow(List<TableName> tables) {}

    @Override
    public Status status() {
        return new Status(repository.log().read().tables().stream()
                .map(table -> new TableStatus(table.name(), table.live().orElse(null), true, List.of()))
                .toList());
    }

    @Override
    public List<String> verify(TableName table, VersionId version) {
        return List.of();
    }

    @Override
    public void read(TableName table, VersionId version, byte[] key, int members, Consumer<StoredValue> value) {
        reader(table, version).get(key, members).ifPresent(value);
    }

    @Override
    public void dump(TableName table, VersionId version, SlotSet slots, Consumer<Entry> entries) {
        reader(table, version).forEach(entries);
    }

    private VersionReader reader(TableName table, VersionId version) {
        return new VersionReader(repository, repository.manifest(table, version));
    }

    private static int count(@Nullable StoredValue value) {
        return value == null || value.isDeleted() ? 0 : 1;
    }
}
