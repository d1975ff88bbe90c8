package io.fastload.ingest.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Sets;
import io.fastload.ingest.store.Shard;
import io.fastload.ingest.store.Snapshot;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Index;
import io.fastload.sst.routing.Slots;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SCAN walks by slot, then table, then key. A cursor must be a number, so it is the slot plus a ticket for the exact place.
 * If the ticket has been forgotten the slot starts again: SCAN may repeat a key, and must never miss one.
 */
final class Scans {

    private static final long REMEMBERED_BYTES = 16 << 20;

    /** @param unchanged the versions that the scan of this slot has had from its start. A shared key that one of them has is not given again */
    @SuppressWarnings("ArrayRecordComponent") // Places are never compared.
    private record Place(int slot, TableName table, byte[] key, Set<VersionId> unchanged) {}

    private final Cache<Long, Place> places = CacheBuilder.newBuilder()
            .maximumWeight(REMEMBERED_BYTES)
            .<Long, Place>weigher((cursor, place) ->
                    128 + place.key().length + 16 * place.unchanged().size())
            .build();
    /** From a random start, so that a cursor from before a restart finds no place. Cursors stay exact as doubles. */
    private final AtomicLong tickets = new AtomicLong(new SecureRandom().nextLong(1, 1L << 38));

    List<Command> all() {
        return List.of(Command.keyless(
                "scan", -2, (request, data, client) -> client.turn().aside(() -> scan(request, data, client))));
    }

    private void scan(Request request, Snapshot data, Client client) {
        long cursor = ScanOptions.cursor(request.text(1));
        ScanOptions options = ScanOptions.of(request, 2);
        List<Shard> shards = data.everyShard().stream()
                .filter(shard -> !shard.isExpired()
                        && Stream.concat(
                                        Stream.of(shard.manifest().keyPattern().prefix()),
                                        shard.manifest().indexList().stream().map(Index::prefix))
                                .anyMatch(prefix -> options.match().admits(prefix.getBytes(UTF_8))))
                .toList();
        List<byte[]> found = new ArrayList<>();
        Place next =
                walk((int) (cursor & (Slots.COUNT - 1)), places.getIfPresent(cursor), data, shards, options, found);
        long nextCursor = 0;
        if (next != null) {
            nextCursor = tickets.incrementAndGet() * Slots.COUNT + next.slot();
            places.put(nextCursor, next);
        }
        client.reply().array(2);
        client.reply().text(Long.toString(nextCursor));
        client.reply().array(found);
    }

    /** Looks at up to a count of keys, and returns the place of the next one. */
    private static @Nullable Place walk(
            int firstSlot,
            @Nullable Place from,
            Snapshot data,
            List<Shard> shards,
            ScanOptions options,
            List<byte[]> found) {
        Map<Shard, Shard.Cursor> cursors = new HashMap<>();
        try {
            int left = options.count();
            Set<VersionId> sharing = data.tables().stream()
                    .filter(table -> table.live().sharedFields() != null)
                    .flatMap(table -> Stream.ofNullable(table.shard()))
                    .map(Shard::version)
                    .collect(Collectors.toSet());
            for (int slot = firstSlot; slot < Slots.COUNT; slot++) {
                Set<VersionId> unchanged = from == null || slot > firstSlot
                        ? sharing
                        : Set.copyOf(Sets.intersection(sharing, from.unchanged()));
                for (Shard shard : shards) {
                    int order =
                            from == null || slot > firstSlot ? 1 : shard.table().compareTo(from.table());
                    if (order < 0 || !data.owned().contains(slot) || !shard.hasKeysIn(slot)) {
                        continue;
                    }
                    Shard.Cursor cursor = cursors.computeIfAbsent(shard, Shard::cursor);
                    for (boolean more = order == 0
                                    ? cursor.resume(requireNonNull(from).key())
                                    : cursor.start(slot);
                            more;
                            more = cursor.next()) {
                        byte[] key = cursor.key();
                        if (left-- == 0) {
                            return new Place(slot, shard.table(), key, unchanged);
                        }
                        if (options.match().matches(key)
                                && options.takes(cursor.value())
                                && (unchanged.isEmpty()
                                        || !data.hasEarlierPart(
                                                key, shard.table(), other -> unchanged.contains(other.version())))) {
                            found.add(key);
                        }
                    }
                }
            }
            return null;
        } finally {
            cursors.values().forEach(Shard.Cursor::close);
        }
    }
}
