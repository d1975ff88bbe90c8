package io.fastload.cli.console.views.internal;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import io.fastload.sst.VersionId;
import io.fastload.sst.manifest.ColumnProfile;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.repository.internal.LoadHistory;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A table's past loads, and what moved in each against the last before it that went live.
 *
 * @param column the one whose profile each load has; null if no load has any
 * @param columns those of the latest load
 * @param loads oldest first
 */
public record LoadTrend(@Nullable String column, List<Profiled> columns, List<Load> loads) {
    /** Of a mean or a count of distinct values, and of the range for the least and the greatest. */
    private static final double SHIFT = 0.2;
    /** Of all rows. */
    private static final double NULLS_SHIFT = 0.05;
    /** A count of changed keys moves when it doubles or halves, by more than this share of the rows. */
    private static final double KEYS_SHIFT = 0.01;

    /** @param moved the names of its figures that did */
    record Profiled(@JsonUnwrapped ColumnProfile profile, List<String> moved) {}

    /** @param moved of added, changed and removed */
    record Load(
            VersionId version,
            Instant builtAt,
            @Nullable LocalDateTime dataTime,
            boolean wentLive,
            long rows,
            @Nullable KeyChanges changes,
            List<String> moved,
            @Nullable Profiled profile) {}

    /** @param wanted null for the first column that moved, or else the first with a mean */
    public static LoadTrend of(List<LoadHistory.Figures> past, @Nullable String wanted, Predicate<VersionId> wentLive) {
        List<LoadHistory.Figures> bases = new ArrayList<>();
        LoadHistory.Figures base = null;
        for (LoadHistory.Figures load : past) {
            bases.add(base == null ? load : base);
            base = wentLive.test(load.version()) ? load : base;
        }
        List<Profiled> columns = past.isEmpty()
                ? List.of()
                : past.get(past.size() - 1).profile().stream()
                        .map(column -> compared(column, bases.get(past.size() - 1)))
                        .toList();
        String column = wanted != null
                ? wanted
                : columns.stream()
                        .min(comparing(each ->
                                !each.moved().isEmpty() ? 0 : each.profile().mean() != null ? 1 : 2))
                        .map(each -> each.profile().name())
                        .orElse(null);
        return new LoadTrend(
                column,
                columns,
                Streams.zip(
                                past.stream(),
                                bases.stream(),
                                (load, before) -> new Load(
                                        load.version(),
                                        load.builtAt(),
                                        load.dataTime(),
                                        wentLive.test(load.version()),
                                        load.rows(),
                                        load.changes(),
                                        movedKeys(load, before, past.get(0)),
                                        Optional.ofNullable(column)
                                                .flatMap(name -> ColumnProfile.find(load.profile(), name))
                                                .map(profile -> compared(profile, before))
                                                .orElse(null)))
                        .toList());
    }

    private static Profiled compared(ColumnProfile now, LoadHistory.Figures base) {
        List<String> moved = new ArrayList<>();
        ColumnProfile.find(base.profile(), now.name()).ifPresent(before -> {
            double range = numberOf(before, before.greatest()) - numberOf(before, before.least());
            double mean = requireNonNullElse(before.mean(), Double.NaN);
            ImmutableMap.of(
                            "nulls", Math.abs(now.nullShare() - before.nullShare()) > NULLS_SHIFT,
                            "least",
                                    Math.abs(numberOf(now, now.least()) - numberOf(before, before.least()))
                                            > SHIFT * range,
                            "greatest",
                                    Math.abs(numberOf(now, now.greatest()) - numberOf(before, before.greatest()))
                                            > SHIFT * range,
                            "mean",
                                    Math.abs(requireNonNullElse(now.mean(), Double.NaN) - mean)
                                            > SHIFT * Math.abs(mean),
                            "distinct", Math.abs(now.distinct() - before.distinct()) > SHIFT * before.distinct())
                    .forEach((figure, did) -> moved.addAll(did ? List.of(figure) : List.of()));
        });
        return new Profiled(now, moved);
    }

    /** NaN, which is never far from anything, unless the column has numbers. */
    private static double numberOf(ColumnProfile column, @Nullable String printed) {
        return column.mean() == null || printed == null
                ? Double.NaN
                : requireNonNullElse(Doubles.tryParse(printed), Double.NaN);
    }

    private static List<String> movedKeys(
            LoadHistory.Figures load, LoadHistory.Figures base, LoadHistory.Figures first) {
        KeyChanges now = load.changes();
        KeyChanges before = base.changes();
        // A table's first load adds every key, so the second is bound to differ.
        if (now == null || before == null || (before.changed() + before.removed() == 0 && base.equals(first))) {
            return List.of();
        }
        Map<String, ToLongFunction<KeyChanges>> counts = ImmutableMap.of(
                "added", KeyChanges::added, "changed", KeyChanges::changed, "removed", KeyChanges::removed);
        return List.copyOf(Maps.filterValues(counts, count -> {
                    long more = Math.max(count.applyAsLong(now), count.applyAsLong(before));
                    long less = Math.min(count.applyAsLong(now), count.applyAsLong(before));
                    return more > 2 * less && more - less > KEYS_SHIFT * load.rows();
                })
                .keySet());
    }
}
