package io.fastload.ingest.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.NewestFormat;
import io.fastload.sst.layout.Index;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.SlotSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node needs of the log in order to answer clients.
 *
 * @param tables those that have a live version
 */
@NewestFormat(Change.NEWEST_FORMAT)
public record View(RoutingTable routing, @Nullable RoutingTable proposal, List<Live> tables) {
    /**
     * @param previous where a rollback leads
     * @param sharedFields those that it may have in hashes which it shares with other tables; null if its keys are its own
     */
    public record Live(
            TableName name,
            KeyPattern keyPattern,
            VersionId version,
            @Nullable VersionId previous,
            List<Index> indexes,
            @Nullable List<String> sharedFields) {
        public Live {
            indexes = requireNonNullElse(indexes, List.of());
        }

        public Live(
                TableName name,
                KeyPattern keyPattern,
                VersionId version,
                @Nullable VersionId previous,
                List<Index> indexes) {
            this(name, keyPattern, version, previous, indexes, null);
        }

        /** Its own keys, then those of each index. */
        List<KeyPattern> claims() {
            return Stream.concat(Stream.of(keyPattern), indexes.stream().map(Index::keyPattern))
                    .toList();
        }
    }

    /** @param seed the site file's routing table, which counts while the site has no table */
    static View of(SiteState state, RoutingTable seed) {
        return new View(
                state.tables().isEmpty() ? seed : requireNonNull(state.routing()),
                state.proposal(),
                state.tables().stream()
                        .flatMap(table -> table
                                .live()
                                .map(live -> new Live(
                                        table.name(),
                                        table.keyPattern(),
                                        live,
                                        table.previous().orElse(null),
                                        table.indexes(),
                                        table.sharesKeys() ? table.sharedFields() : null))
                                .stream())
                        .toList());
    }

    /** For a folder of format 1, which remembers no view. */
    static View ofLinks(Disk disk, RoutingTable seed) throws IOException {
        List<Live> tables = new ArrayList<>();
        for (TableName table : disk.tables()) {
            try (Shard shard = disk.linked(table)
                    .flatMap(version -> disk.open(table, version))
                    .orElse(null)) {
                if (shard != null) {
                    tables.add(new Live(
                            table,
                            shard.manifest().keyPattern(),
                            shard.version(),
                            null,
                            shard.manifest().indexList()));
                }
            }
        }
        return new View(seed, null, tables);
    }

    /** The lowest that a reader must know: release 0.1 would serve one table's part of a shared hash as all of it. */
    public int format() {
        return tables.stream().anyMatch(table -> table.sharedFields() != null) ? Change.NEWEST_FORMAT : Json.FORMAT;
    }

    /** The slots that clients are told a node has. */
    SlotSet owned(Route node) {
        return routing.lineOf(node).map(Route::slots).orElse(SlotSet.NONE);
    }

    /** Also those that a proposal gives it. It answers for them already, since other nodes may hear first that the proposal has passed. */
    SlotSet wanted(Route node) {
        return owned(node)
                .plus(Optional.ofNullable(proposal)
                        .flatMap(next -> next.lineOf(node))
                        .map(Route::slots)
                        .orElse(SlotSet.NONE));
    }
}
