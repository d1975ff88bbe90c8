package io.fastload.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.manifest.DataHour;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What docs/merges.md says that a table holds, as one map. */
record TableModel(Map<String, Dated> keys, int floorHour, int newestHour) {
    static final TableModel EMPTY = new TableModel(Map.of(), DataHour.UNDATED, DataHour.UNDATED);

    /** @param value null for a delete */
    record Dated(int hour, @Nullable JsonNode value) {}

    /** Empty if the load comes too late. */
    Optional<TableModel> replaced(Map<String, JsonNode> rows, int hour) {
        if (hour != DataHour.UNDATED && hour < floorHour) {
            return Optional.empty();
        }
        int keptAfter = Math.max(
                floorHour,
                hour != DataHour.UNDATED
                        ? hour
                        : DataHour.of(LocalDate.ofInstant(SystemClock.now(), ZoneOffset.UTC)
                                .minusDays(1)
                                .atStartOfDay()));
        Map<String, Dated> next = new HashMap<>(Maps.transformValues(rows, value -> new Dated(hour, value)));
        next.putAll(Maps.filterValues(keys, entry -> entry.hour > keptAfter));
        return Optional.of(new TableModel(next, hour, newestHour > keptAfter ? newestHour : hour));
    }

    /** @param rows a null value deletes its key */
    Optional<TableModel> merged(Map<String, JsonNode> rows, int given) {
        int hour = given == DataHour.UNDATED ? newestHour : given;
        Map<String, Dated> next = new HashMap<>(keys);
        rows.forEach(
                (key, value) -> next.merge(key, new Dated(hour, value), (old, fresh) -> old.hour > hour ? old : fresh));
        return hour < floorHour
                ? Optional.empty()
                : Optional.of(new TableModel(next, floorHour, Math.max(newestHour, hour)));
    }

    Map<String, JsonNode> visible() {
        return new HashMap<>(Maps.transformValues(Maps.filterValues(keys, entry -> entry.value != null), Dated::value));
    }
}
