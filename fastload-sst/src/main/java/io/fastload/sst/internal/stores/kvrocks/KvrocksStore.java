package io.fastload.sst.internal.stores.kvrocks;

import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.store.StoreLayout;
import io.fastload.sst.internal.store.StoreType;
import io.fastload.sst.kvrocks.KvrocksLayout;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Kvrocks servers, which also take online writes. A load goes into their live DB, so most of what needs versions is refused. */
public final class KvrocksStore implements StoreType {
    private static final Pattern COLUMN_FAMILY =
            Pattern.compile("default|metadata|zset_score|pubsub|propagate|stream|search|index");

    @Override
    public String label() {
        return "Kvrocks";
    }

    @Override
    public Optional<String> refusal(Capability capability, Object subject) {
        return Optional.of(
                switch (capability) {
                    case SERVED_BY_AGENT ->
                        "store: kvrocks needs nodes, each with its Kvrocks's address and its agent's admin address";
                    case REPLACE ->
                        "Kvrocks cannot replace a table, since a load goes into its live DB and removes no other keys. Write mode: merge";
                    case INDEXES -> "Kvrocks takes no indexes, since online writes would leave them wrong";
                    case SHARED_KEYS ->
                        "share_keys cannot go with Kvrocks, where a load replaces each of its hashes whole";
                    case SINKS -> "sinks cannot go with Kvrocks, where FastLoad knows only the keys of its own load";
                    case SORTED_SETS ->
                        "FastLoad loads strings, hashes, lists and sets into Kvrocks, and no sorted sets";
                    case WHOLE_TABLE ->
                        subject + " cannot be checked in Kvrocks, where FastLoad knows only the keys of its own load";
                    case LAYERS ->
                        subject
                                + ", and Kvrocks cannot put a load under that. To load it over the newer keys, pass --allow-older";
                    case QUEUED_LOADS -> subject + ", and loads cannot queue for Kvrocks. Retry after its release";
                    case ROLLBACK ->
                        subject
                                + " is in Kvrocks, which cannot go back to an earlier version: a load overwrites its keys, and online writes since would be lost."
                                + " Load the right rows over the wrong ones";
                    case DIFF ->
                        subject
                                + " is in Kvrocks, where a version has only one load's changes, so there is no whole table to compare";
                    case READ_VERSIONS ->
                        subject
                                + " cannot be read by itself: it has only one load's changes to Kvrocks. get and dump read what the servers have now";
                    case MOVE_SLOTS ->
                        "slots cannot move between Kvrocks servers: FastLoad does not have their online writes. Only the nodes' addresses may change";
                    case REPLICAS ->
                        "cannot go with store: kvrocks. Kvrocks does not pass loaded files on to a replica";
                });
    }

    @Override
    public Optional<String> folderProblem(Path folder) {
        return COLUMN_FAMILY
                .matcher(folder.toAbsolutePath().toString())
                .results()
                .findFirst()
                .map(
                        family -> "the path " + folder + " has \"" + family.group()
                                + "\" in it, which Kvrocks would take for the column family of every file there. Choose another");
    }

    @Override
    public StoreLayout layout(RoutingTable routing) {
        return new KvrocksFiles(routing.primaries().stream().map(Route::slots).toList(), KvrocksLayout.newVersion());
    }
}
