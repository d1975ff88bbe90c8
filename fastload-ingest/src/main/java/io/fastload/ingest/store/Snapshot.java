package io.fastload.ingest.store;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.fastload.ingest.access.internal.Team;
import io.fastload.ingest.cluster.Peers;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.layout.StoredValue;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.routing.Slots;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a node serves at one moment. Its versions stay open until the last reader closes its snapshot. */
public final class Snapshot extends Counted {
    /**
     * @param since how much of the log the node had seen when it learned of the live version
     * @param shard null while nothing is loaded. It may be of an earlier version
     */
    public record Table(
            View.Live live, long since, @Nullable Shard shard, ReadMeter meter) {
        /** Whether it has a sound copy of the live version for these slots. */
        public boolean covers(SlotSet slots) {
            return slots.isEmpty()
                    || (shard != null
                            && shard.version().equals(live.version())
                            && !shard.isDamaged()
                            && shard.slots().containsAll(slots));
        }
    }

    /** @param sharers empty unless its keys are shared. Then it has the claims of all who share them, this one too, by name */
    private record Claim(
            KeyLayout layout, Table table, boolean complete, Set<ByteBuffer> fields, List<Claim> sharers) {}

    private final View view;
    private final Route self;
    private final Peers peers;
    private final SlotSet owned;
    private final SlotSet wanted;
    private final boolean oneShard;
    private final SortedMap<TableName, Table> tables;
    private final Map<ByteBuffer, List<Claim>> byPrefix = new HashMap<>();
    private final int[] prefixLengths;

    /** The snapshot of which this is one team's part, or else itself. */
    private final Snapshot whole;

    private final @Nullable Team team;
    private final Map<String, Snapshot> ofTeams = new ConcurrentHashMap<>();

    Snapshot(View view, Route agent, Peers peers, SortedMap<TableName, Table> tables) {
        this(view, agent, peers, tables, null, null);
        shards().forEach(shard -> checkState(shard.retain()));
    }

    private Snapshot(
            View view,
            Route agent,
            Peers peers,
            SortedMap<TableName, Table> tables,
            @Nullable Snapshot whole,
            @Nullable Team team) {
        this.whole = requireNonNullElse(whole, this);
        this.team = team;
        this.view = view;
        this.peers = peers;
        this.tables = tables;
        self = view.routing().lineOf(agent).orElse(agent);
        owned = view.owned(agent);
        wanted = view.wanted(agent);
        oneShard = view.routing().primaries().size() == 1;
        Map<KeyPattern, List<Claim>> shared = new HashMap<>();
        for (Table table : tables.values()) {
            for (KeyPattern keys : table.live().claims()) {
                List<String> fields =
                        keys.equals(table.live().keyPattern()) ? table.live().sharedFields() : null;
                Claim claim = new Claim(
                        new KeyLayout(keys),
                        table,
                        table.covers(wanted),
                        Stream.ofNullable(fields)
                                .flatMap(List::stream)
                                .map(name -> ByteBuffer.wrap(name.getBytes(UTF_8)))
                                .collect(Collectors.toSet()),
                        fields == null ? List.of() : shared.computeIfAbsent(keys, first -> new ArrayList<>()));
                if (fields != null) {
                    claim.sharers().add(claim);
                }
                byPrefix.computeIfAbsent(ByteBuffer.wrap(keys.prefix().getBytes(UTF_8)), prefix -> new ArrayList<>())
                        .add(claim);
            }
        }
        prefixLengths = byPrefix.keySet().stream()
                .mapToInt(ByteBuffer::remaining)
                .distinct()
                .sorted()
                .toArray();
    }

    /**
     * Only a team's tables. It lasts as long as the whole, and is not closed.
     *
     * @param reader null for the whole
     */
    @SuppressWarnings("ReferenceEquality") // A changed site file gives new teams.
    public Snapshot seenBy(@Nullable Team reader) {
        Snapshot part = reader == null ? whole : whole.ofTeams.get(reader.name());
        if (reader != null && (part == null || part.team != reader)) {
            part = new Snapshot(
                    view, self, peers, new TreeMap<>(Maps.filterKeys(whole.tables, reader::owns)), whole, reader);
            whole.ofTeams.put(reader.name(), part);
        }
        return requireNonNull(part);
    }

    /** Whether its reader may ask for a key: one of its tables', or one under its prefixes that no other table has. */
    public boolean permits(byte[] key) {
        return team == null
                || claimOn(key) != null
                || (team.hasKey(new String(key, UTF_8)) && whole.claimOn(key) == null);
    }

    public RoutingTable routing() {
        return view.routing();
    }

    public Route self() {
        return self;
    }

    public Peers peers() {
        return peers;
    }

    /** The slots that the routing table gives this node. They are all that it counts and scans. */
    public SlotSet owned() {
        return owned;
    }

    /** Whether the node looks like a plain Redis. */
    public boolean isStandalone() {
        return oneShard && owned.isAll();
    }

    /** The live ones, in the order of their names. */
    public Collection<Table> tables() {
        return tables.values();
    }

    /** The tables whose live version it cannot serve for all its slots. */
    public List<TableName> behind() {
        return tables.values().stream()
                .filter(table -> !table.covers(owned))
                .map(table -> table.live().name())
                .toList();
    }

    public List<Shard> shards() {
        return tables.values().stream()
                .map(Table::shard)
                .filter(Objects::nonNull)
                .toList();
    }

    /** With those of its indexes. */
    public long keysOf(Shard shard) {
        return shard.isExpired() ? 0 : shard.keysWithIndexesIn(owned);
    }

    /** @throws LoadingException if the answer would leave out keys of a live table */
    public List<Shard> everyShard() {
        for (Table table : tables.values()) {
            if (!owned.isEmpty()
                    && (table.shard() == null || !table.shard().slots().containsAll(owned))) {
                throw new LoadingException("table " + table.live().name());
            }
        }
        return shards();
    }

    /** @throws MovedException if the slot is another node's */
    public void requireSlot(int slot) {
        if (!wanted.contains(slot)) {
            Route owner = peers.ranked(routing(), routing().primaryOf(slot)).get(0);
            throw owner.isEmbedded() ? new LoadingException("its slots") : new MovedException(slot, owner);
        }
    }

    /**
     * @param key one in a slot that {@link #requireSlot} accepts
     * @throws MovedException if another node has the live version of the key's table, and this one does not
     * @throws LoadingException if the table is live, and neither this node nor another has anything of it
     */
    public @Nullable StoredValue get(byte[] key) {
        Claim claim = claimOn(key);
        return claim == null
                ? null
                : claim.sharers().isEmpty()
                        ? read(claim, key, Shard::get)
                        : StoredValue.joined(partsOf(claim, key, Shard::get));
    }

    /** Looks up the fields of a shared hash, and reads each table only once one of its fields is asked for. Empty if the key is not shared. */
    public Optional<Function<byte[], byte @Nullable []>> sharedFields(byte[] key) {
        Claim claim = claimOn(key);
        if (claim == null || claim.sharers().isEmpty()) {
            return Optional.empty();
        }
        Map<TableName, Function<byte[], byte @Nullable []>> parts = new HashMap<>();
        return Optional.of(name -> {
            for (Claim owner : claim.sharers()) {
                if (owner.fields().contains(ByteBuffer.wrap(name))) {
                    return parts.computeIfAbsent(owner.table().live().name(), table -> {
                                StoredValue part = read(owner, key, Shard::get);
                                return part == null || !part.isHash() ? any -> null : part.fields();
                            })
                            .apply(name);
                }
            }
            return null;
        });
    }

    /** Whether a table that shares a key, and comes before another by name, has a part of it. Only some shards count. */
    public boolean hasEarlierPart(byte[] key, TableName table, Predicate<Shard> counts) {
        Claim claim = claimOn(key);
        return claim != null
                && claim.sharers().stream()
                        .map(sharer -> sharer.table().shard())
                        .anyMatch(shard -> shard != null
                                && shard.table().compareTo(table) < 0
                                && counts.test(shard)
                                && shard.head(key) != null);
    }

    /** As {@link #get}, but only the value's type and expiry can be relied on. */
    public @Nullable StoredValue head(byte[] key) {
        Claim claim = claimOn(key);
        return claim == null
                ? null
                : claim.sharers().isEmpty()
                        ? read(claim, key, Shard::head)
                        : partsOf(claim, key, Shard::head).stream()
                                .max(Comparator.comparingLong(StoredValue::expiresAt))
                                .orElse(null);
    }

    private interface Reading {
        @Nullable
        StoredValue of(Shard shard, byte[] key);
    }

    /** A node that is behind may still have a version from before the table's values were hashes. */
    private List<StoredValue> partsOf(Claim claim, byte[] key, Reading reading) {
        return claim.sharers().stream()
                .flatMap(sharer -> Stream.ofNullable(read(sharer, key, reading)))
                .filter(StoredValue::isHash)
                .toList();
    }

    private @Nullable Claim claimOn(byte[] key) {
        for (int i = 0; i < prefixLengths.length && prefixLengths[i] <= key.length; i++) {
            for (Claim claim : byPrefix.getOrDefault(ByteBuffer.wrap(key, 0, prefixLengths[i]), List.of())) {
                if (claim.layout().owns(key)) {
                    return claim;
                }
            }
        }
        return null;
    }

    View view() {
        return view;
    }

    SlotSet wanted() {
        return wanted;
    }

    Optional<Table> table(TableName name) {
        return Optional.ofNullable(tables.get(name));
    }

    @Override
    protected void free() {
        shards().forEach(Shard::close);
    }

    private @Nullable StoredValue read(Claim claim, byte[] key, Reading reading) {
        Table table = claim.table();
        Shard shard = table.shard();
        if (shard == null || !claim.complete() || shard.isDamaged()) {
            shard = makeDo(table, Slots.of(key));
        }
        long start = System.nanoTime();
        try {
            StoredValue value = reading.of(shard, key);
            table.meter().read(value != null, System.nanoTime() - start);
            return value;
        } catch (FastLoadException e) {
            redirect(table, Slots.of(key), table.since());
            throw e;
        }
    }

    /** A current copy elsewhere comes before an earlier version here, and that before an error. */
    private Shard makeDo(Table table, int slot) {
        Shard shard = table.shard();
        if (shard == null || !shard.slots().contains(slot)) {
            redirect(table, slot, table.since());
            redirect(table, slot, -1);
            throw new LoadingException("table " + table.live().name());
        }
        boolean live = shard.version().equals(table.live().version());
        boolean goodEnough =
                isStandalone() ? live || shard.version().equals(table.live().previous()) : live && !shard.isDamaged();
        if (!goodEnough) {
            redirect(table, slot, table.since());
        }
        return shard;
    }

    private void redirect(Table table, int slot, long entries) {
        List<Route> others = routing().shardOf(routing().primaryOf(slot)).stream()
                .filter(node -> !node.isSameAgent(self) && !node.isEmbedded())
                .toList();
        Optional<Route> other = peers.withCopy(others, table.live().name(), entries);
        if (other.isPresent()) {
            // A client of a plain Redis cannot follow a redirect, and knows to try again after LOADING.
            throw isStandalone()
                    ? new LoadingException("table " + table.live().name())
                    : new MovedException(slot, other.get());
        }
    }
}
