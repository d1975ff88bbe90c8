package io.fastload.sst.log;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.fastload.rules.Spelling;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.NewestFormat;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The site after some number of log entries.
 *
 * @param site a random name that the first entry gave the site, so that nodes can tell one repository from another
 * @param routing null until the first entry
 * @param proposal the routing table that nodes are fetching files for, if any
 */
@NewestFormat(Change.NEWEST_FORMAT)
public record SiteState(
        String site,
        long entries,
        @Nullable RoutingTable routing,
        @Nullable RoutingTable proposal,
        List<TableState> tables) {
    private static final int FIELDS_SHOWN = 5;

    static final SiteState EMPTY = new SiteState("", 0, null, null, List.of());

    public SiteState {
        tables = ImmutableList.sortedCopyOf(comparing(TableState::name), tables);
    }

    public Optional<TableState> table(TableName name) {
        return tables.stream().filter(table -> table.name().equals(name)).findFirst();
    }

    /** A table that the caller has seen in the log. */
    public TableState require(TableName name) {
        return table(name)
                .orElseThrow(() ->
                        new FastLoadException(ErrorCode.TABLE_BUSY, "another command dropped " + name + " meanwhile"));
    }

    /** The live version of each table that has one. */
    public Map<TableName, VersionId> live() {
        Map<TableName, VersionId> live = new TreeMap<>();
        tables.forEach(table -> table.live().ifPresent(version -> live.put(table.name(), version)));
        return live;
    }

    /** A routing table of these nodes, with a number that none has had. */
    public RoutingTable nextRouting(List<Route> nodes) {
        RoutingTable latest = proposal != null ? proposal : routing;
        return new RoutingTable(latest == null ? 1 : latest.number() + 1, nodes);
    }

    /** Refuses keys that another table has, or would have after a switch or a rollback. */
    public void checkClaim(TableName name, KeyPattern keys) {
        checkClaim(name, keys, null);
    }

    /**
     * As {@link #checkClaim(TableName, KeyPattern)}, but tables that share their keys may have the same ones, with other fields.
     *
     * @param sharedFields null for keys that are not shared
     */
    public void checkClaim(TableName name, KeyPattern keys, @Nullable List<String> sharedFields) {
        for (TableState table : tables) {
            for (Version version : table.name().equals(name) ? List.<Version>of() : table.newestFirst()) {
                List<String> theirs = version.traits().sharedFields();
                if (sharedFields != null && theirs != null && keys.equals(version.keyPattern())) {
                    requireOtherFields(name, sharedFields, table, version);
                } else {
                    version.claims().stream().filter(keys::overlaps).findFirst().ifPresent(taken -> {
                        throw new FastLoadException(
                                Fault.USAGE,
                                name + " cannot have the keys " + keys + ", because table " + table.name() + " has "
                                        + taken
                                        + (table.keyPattern().equals(taken)
                                                        && table.sharesKeys() == version.sharesKeys()
                                                ? ""
                                                : " in version " + version.id())
                                        + (sharedFields == null && theirs == null
                                                ? ""
                                                : ". Tables share keys only if every kept version of each has share_keys, and the same prefix and suffix"));
                    });
                }
            }
        }
    }

    private static void requireOtherFields(TableName name, List<String> fields, TableState other, Version version) {
        Set<String> both = Sets.intersection(
                ImmutableSet.copyOf(fields),
                ImmutableSet.copyOf(requireNonNull(version.traits().sharedFields())));
        if (!both.isEmpty()) {
            throw new FastLoadException(
                    Fault.USAGE,
                    name + " cannot have the " + (both.size() == 1 ? "field " : "fields ")
                            + both.stream()
                                    .limit(FIELDS_SHOWN)
                                    .map(Spelling::quote)
                                    .collect(Collectors.joining(", ")) + (both.size() > FIELDS_SHOWN ? " and more" : "")
                            + " of the hashes " + version.keyPattern() + ", because table " + other.name() + " has "
                            + (both.size() == 1 ? "it" : "them")
                            + (other.isLive(version.id())
                                    ? ". Rename one, as in {new_name: \"${column}\"}"
                                    : " in version " + version.id()
                                            + ", which could be served again. Rename one, or discard that version"));
        }
    }

    /** The lowest that a reader must know: release 0.1 would drop sinks, shared fields and the origin of copies unnoticed. */
    public int format() {
        return tables.stream()
                        .anyMatch(table -> !table.sinks().list().isEmpty()
                                || table.hasCopies()
                                || table.versions().stream().anyMatch(Version::sharesKeys))
                ? Change.NEWEST_FORMAT
                : Json.FORMAT;
    }

    /** A repository's versions are all for one store, since neither can read the other's files. */
    public void requireStore(Store store) {
        for (TableState table : tables) {
            if (table.store() != store) {
                throw new FastLoadException(
                        ErrorCode.WRONG_SITE,
                        "table " + table.name() + " was loaded "
                                + (table.store() == Store.BUILTIN
                                        ? "without store: " + wordOf(store)
                                        : "with store: " + wordOf(table.store()))
                                + " in the site file. Each store needs a repository of its own");
            }
        }
    }

    /** The state that these changes would lead to. */
    public SiteState with(List<Change> changes) {
        SiteState state = this;
        for (Change change : changes) {
            state = change.applyTo(state);
        }
        return state;
    }

    /** Refuses changes that would move a version to a stage that it may not take. Returns the tables that they touch. */
    Set<TableName> requireLegal(List<Change> changes) {
        Set<TableName> touched = new TreeSet<>();
        SiteState state = this;
        for (Change change : changes) {
            SiteState next = change.applyTo(state);
            for (TableState table : Sets.symmetricDifference(identities(state), identities(next))) {
                touched.add(table.name());
                state.table(table.name())
                        .ifPresent(before -> next.table(table.name()).ifPresent(before::requireLegal));
            }
            state = next;
        }
        return touched;
    }

    private static Set<TableState> identities(SiteState state) {
        Set<TableState> tables = Sets.newIdentityHashSet();
        tables.addAll(state.tables);
        return tables;
    }

    SiteState after(LogEntry entry) {
        SiteState changed = with(entry.changes());
        return new SiteState(
                entry.site(),
                entries + 1,
                changed.routing,
                changed.proposal,
                changed.tables.stream().map(table -> table.stamped(entry.at())).toList());
    }

    SiteState routed(@Nullable RoutingTable current, @Nullable RoutingTable proposed) {
        return new SiteState(site, entries, current, proposed, tables);
    }

    /** @param number of the routing table that nodes prepared a version for */
    SiteState requireRouting(int number, TableName table) {
        if (routing == null || routing.number() != number) {
            throw new FastLoadException(
                    ErrorCode.TABLE_BUSY, "the routing table changed while " + table + " was being prepared");
        }
        return this;
    }

    SiteState update(TableName name, UnaryOperator<TableState> change) {
        return put(change.apply(require(name)));
    }

    /** A table lasts as long as it has a version. */
    SiteState put(TableState table) {
        List<TableState> others = new ArrayList<>(without(table.name()).tables);
        if (!table.versions().isEmpty()) {
            others.add(table);
        }
        return new SiteState(site, entries, routing, proposal, others);
    }

    SiteState without(TableName name) {
        return new SiteState(
                site,
                entries,
                routing,
                proposal,
                tables.stream().filter(table -> !table.name().equals(name)).toList());
    }

    private static String wordOf(Store store) {
        return Ascii.toLowerCase(store.name());
    }
}
