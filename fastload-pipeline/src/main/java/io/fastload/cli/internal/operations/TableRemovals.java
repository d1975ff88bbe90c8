package io.fastload.cli.internal.operations;

import io.fastload.cli.internal.sinks.SinkLag;
import io.fastload.cli.site.Site;
import io.fastload.ingest.rollout.Upkeep;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.internal.LoadHistory;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Removes versions or a whole table, as an operator asks.
 *
 * @param warnings is told of nodes that have yet to follow
 */
public record TableRemovals(Site site, Consumer<String> warnings) {
    /** Those that wait for a switch, or were refused. */
    public static List<Version> unserved(TableState table) {
        return table.versions().stream()
                .filter(version -> version.stage().isWaiting() || version.stage() == Version.Stage.REFUSED)
                .toList();
    }

    /** @param chosen as the operator saw them */
    public List<VersionId> discard(TableState table, List<Version> chosen) {
        for (Version version : chosen) {
            if (table.isLive(version.id())) {
                throw new FastLoadException(
                        Fault.USAGE, "version " + version.id() + " is live. Roll back or switch first");
            }
        }
        new Upkeep(site.rollout(warnings)).discard(table.name(), chosen);
        table.sinks().list().stream()
                .filter(sink ->
                        chosen.stream().anyMatch(version -> sink.versions().contains(version.id())))
                .forEach(sink -> warnings.accept("The sink " + sink.name()
                        + " needed a discarded version to tell what it lacks, so it will be resynced in full."));
        return chosen.stream().map(Version::id).toList();
    }

    public void drop(TableName table) throws IOException {
        Repository repository = site.repository();
        List<SinkLag> sinks = site.state()
                .table(table)
                .map(known -> SinkLag.of(repository, known))
                .orElse(List.of());
        try (Closeable lock = repository.lock(table)) {
            try {
                new Upkeep(site.rollout(warnings)).drop(table);
            } finally {
                // The drop stands even if a node has yet to follow it.
                if (site.state().table(table).isEmpty()) {
                    new LoadHistory(repository).forget(table);
                    repository.storage().delete("sinks/" + table);
                    sinks.forEach(sink -> warnings.accept("The sink " + sink.label() + " keeps what it has of " + table
                            + ". Remove that there, if it is no longer wanted."));
                }
            }
            repository.sweep(table);
        }
    }
}
