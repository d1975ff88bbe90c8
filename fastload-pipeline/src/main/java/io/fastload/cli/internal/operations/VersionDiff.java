package io.fastload.cli.internal.operations;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.read.VersionReader;
import io.fastload.sst.repository.Repository;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What differs between two versions of a table.
 *
 * @param own the changes to the table's own keys
 * @param indexes those of each index, by its name
 */
public record VersionDiff(
        TableName table,
        VersionId from,
        VersionId to,
        long unchanged,
        Changes own,
        SortedMap<String, Changes> indexes) {
    public static final int USUAL_EXAMPLES = 5;

    /**
     * @param versions the names of none, one or two
     * @param examples how many to keep of each kind of change
     */
    public static VersionDiff of(Repository repository, TableState table, List<String> versions, int examples) {
        List<Manifest> pair = pair(repository, table, versions);
        Manifest from = pair.get(0);
        Manifest to = pair.get(1);
        Changes own = new Changes(examples);
        SortedMap<String, Changes> indexes = new TreeMap<>();
        Stream.of(from, to)
                .flatMap(manifest -> manifest.indexList().stream())
                .forEach(index -> indexes.put(index.name(), new Changes(examples)));
        long same = new VersionReader(repository, from)
                .diff(
                        new VersionReader(repository, to),
                        table.require(from.version()).keyCount(from),
                        difference ->
                                indexes.getOrDefault(difference.index(), own).add(difference));
        return new VersionDiff(table.name(), from.version(), to.version(), same, own, indexes);
    }

    /** Passes on every change as JSON: its kind, its key, any index that it is in, and the whole values that it has. */
    public static void forEach(
            Repository repository, TableState table, List<String> versions, Consumer<Map<String, Object>> changes) {
        List<Manifest> pair = pair(repository, table, versions);
        new VersionReader(repository, pair.get(0))
                .forEachDifference(
                        new VersionReader(repository, pair.get(1)),
                        difference -> changes.accept(Changes.whole(difference)));
    }

    public Map<String, Object> json() {
        Map<String, Object> json =
                new LinkedHashMap<>(ImmutableMap.of("table", table, "from", from, "to", to, "unchanged", unchanged));
        json.putAll(own.json());
        if (!indexes.isEmpty()) {
            json.put("indexes", Maps.transformValues(indexes, Changes::json));
        }
        return json;
    }

    private static List<Manifest> pair(Repository repository, TableState table, List<String> versions) {
        Stores.of(table.store()).require(Capability.DIFF, table.name());
        List<Manifest> pair = choose(table, versions).stream()
                .map(id -> repository.manifest(table.name(), id))
                .toList();
        KeyPattern from = pair.get(0).keyPattern();
        KeyPattern to = pair.get(1).keyPattern();
        if (!from.equals(to)) {
            throw new FastLoadException(
                    Fault.USAGE, "the versions cannot be compared: one has the keys " + from + ", and the other " + to);
        }
        return pair;
    }

    /** Unless both are named, one is the live version and the older comes first. */
    private static List<VersionId> choose(TableState table, List<String> versions) {
        List<VersionId> named = versions.stream()
                .map(name -> VersionNames.named(table, name).id())
                .toList();
        if (named.size() == 2) {
            return named;
        }
        VersionId live = VersionNames.live(table);
        List<VersionId> newer = table.newerThanLive().stream().map(Version::id).toList();
        VersionId other = (named.isEmpty() ? newer : named)
                .stream()
                        .filter(id -> !id.equals(live))
                        .findFirst()
                        .or(table::previous)
                        .orElseThrow(() -> new FastLoadException(
                                Fault.OTHER,
                                table.name() + " has no version to compare the live one with. See: fastload versions "
                                        + table.name()));
        return newer.contains(other) ? List.of(live, other) : List.of(other, live);
    }
}
