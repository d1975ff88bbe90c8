package io.fastload.collect.warehouse;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.collect.registry.Env;
import io.fastload.collect.registry.Hour;
import io.fastload.collect.registry.Roster;
import io.fastload.collect.registry.Topics;
import io.fastload.collect.watch.Troubles;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Marks the hours that every collector of a group is done with, and only then gives them to Hive. So no job can find half of one. */
public final class HourFinisher {
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);

    private final Scope scope;
    private final Warehouse warehouse;
    private final @Nullable HiveTables hive;
    private final Troubles troubles;
    /** So that a table in trouble holds up no other. */
    private final Map<String, Long> finishedBefore = new HashMap<>();

    private final Map<String, Stopwatch> failed = new HashMap<>();

    /** @param takes whether the group takes the topic of a name */
    public record Scope(Env env, String group, Predicate<String> takes) {}

    /** @param hive null if the site has none */
    public HourFinisher(Scope scope, Warehouse warehouse, @Nullable HiveTables hive, Troubles troubles) {
        this.scope = scope;
        this.warehouse = warehouse;
        this.hive = hive;
        this.troubles = troubles;
    }

    /** Says whether there is nothing left to do for now. */
    @CanIgnoreReturnValue
    public synchronized boolean catchUp(Topics topics, Roster roster) {
        long open = roster.openFrom(scope.env(), scope.group());
        long from = roster.finishedBefore(scope.env(), scope.group()).orElse(open);
        boolean all = true;
        for (Topics.Fed table : topics.tables(scope.env())) {
            Stopwatch since = failed.get(table.table());
            if (since != null && since.elapsed().compareTo(PAUSE_AFTER_FAILURE) < 0) {
                all = false;
            } else if (scope.takes().test(table.topic())
                    && !troubles.attempt(
                            "register table " + table.table(),
                            () -> finish(
                                    table,
                                    topics.feederOf(scope.env(), table.table()).isPresent(),
                                    from,
                                    open))) {
                failed.put(table.table(), Stopwatch.createStarted());
                all = false;
            }
        }
        if (all && open > from) {
            roster.finish(scope.env(), scope.group(), open);
        }
        return all;
    }

    /** An hour in which a table that is fed got no rows is an empty partition, so that no job waits for it in vain. */
    private void finish(Topics.Fed fed, boolean stillFed, long from, long open) throws IOException {
        String table = fed.table();
        List<Long> hours = new ArrayList<>();
        for (long hour = Math.max(from, finishedBefore.getOrDefault(table, from)); hour < open; hour++) {
            if ((stillFed && hour >= Hour.of(fed.since())) || warehouse.has(table, hour)) {
                warehouse.finish(table, hour);
                hours.add(hour);
            }
        }
        if (hive != null && (stillFed || !hours.isEmpty())) {
            String location = warehouse.locate(table);
            String clash = hive.describe(table, fed.schema(), fed.retypedAt(), location)
                    .orElse(null);
            if (clash == null) {
                hive.addPartitions(table, hours, location);
            } else if (stillFed) {
                throw new FastLoadException(Fault.USAGE, clash);
            } else {
                // The way out of a clash is another name, so the old one must hold nothing up.
                troubles.warn("the files in " + location + " are not registered: " + clash);
            }
        }
        finishedBefore.put(table, open);
    }
}
