package io.fastload.cli.config;

import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code checks} of a job file. A limit that is null is not checked.
 *
 * @param maxNull by column
 */
public record Checks(
        long minRows,
        Limit maxBadRows,
        Limit maxShrink,
        @Nullable Limit maxGrowth,
        @Nullable Long maxBytes,
        @Nullable Limit maxDeletes,
        Map<String, Limit> maxNull,
        List<String> mustHaveKeys,
        boolean allowFieldChanges,
        OfValues ofValues) {
    /** The checks of what the keys hold. */
    public record OfValues(@Nullable Limit maxChanged, List<ColumnLimits> columns) {}

    public Checks(
            long minRows,
            Limit maxBadRows,
            Limit maxShrink,
            @Nullable Limit maxGrowth,
            @Nullable Long maxBytes,
            @Nullable Limit maxDeletes,
            Map<String, Limit> maxNull,
            List<String> mustHaveKeys,
            boolean allowFieldChanges) {
        this(
                minRows,
                maxBadRows,
                maxShrink,
                maxGrowth,
                maxBytes,
                maxDeletes,
                maxNull,
                mustHaveKeys,
                allowFieldChanges,
                new OfValues(null, List.of()));
    }

    public @Nullable Limit maxChanged() {
        return ofValues.maxChanged;
    }

    private static final int MOST_KEYS = 100;

    public static Checks defaults(Job.Mode mode) {
        return new Checks(
                mode == Job.Mode.MERGE ? 0 : 1,
                Limit.of(0),
                Limit.percent(BigDecimal.valueOf(50)),
                null,
                null,
                null,
                Map.of(),
                List.of(),
                false);
    }

    static Checks read(Setting setting, Job.Mode mode) {
        Section checks = setting.section(
                "min_rows",
                "max_bad_rows",
                "max_shrink",
                "max_growth",
                "max_changed",
                "max_bytes",
                "max_deletes",
                "max_null",
                "columns",
                "must_have_keys",
                "allow_field_changes");
        if (mode != Job.Mode.MERGE) {
            checks.forbid("is for a job with mode: merge", "max_deletes");
        }
        Checks defaults = defaults(mode);
        return new Checks(
                checks.find("min_rows").map(Setting::count).orElse(defaults.minRows),
                checks.find("max_bad_rows").map(Checks::limit).orElse(defaults.maxBadRows),
                checks.find("max_shrink")
                        .map(Setting::percentage)
                        .map(Limit::percent)
                        .orElse(defaults.maxShrink),
                checks.find("max_growth")
                        .map(Setting::anyPercentage)
                        .map(Limit::percent)
                        .orElse(null),
                checks.find("max_bytes")
                        .map(bytes -> bytes.parsed(Quantities::bytes))
                        .orElse(null),
                checks.find("max_deletes").map(Checks::limit).orElse(null),
                checks.find("max_null").map(Checks::byColumn).orElse(Map.of()),
                checks.find("must_have_keys").map(Checks::keys).orElse(List.of()),
                checks.find("allow_field_changes").map(Setting::flag).orElse(false),
                new OfValues(
                        checks.find("max_changed").map(Checks::limit).orElse(null),
                        checks.find("columns").map(ColumnLimits::read).orElse(List.of())));
    }

    private static Limit limit(Setting setting) {
        return setting.text().endsWith("%") ? Limit.percent(setting.percentage()) : Limit.of(setting.count());
    }

    private static Map<String, Limit> byColumn(Setting setting) {
        if (setting.isEmpty() || !(setting.isMap() || setting.isList())) {
            throw setting.wrong("checks.max_null takes columns and their limits, such as {phone: 5%, name: 0}");
        }
        Map<String, Limit> limits = new LinkedHashMap<>();
        setting.items().stream()
                .flatMap(item -> item.entries().stream())
                .forEach(column -> limits.put(column.name(), limit(column)));
        return limits;
    }

    private static List<String> keys(Setting setting) {
        if (setting.items().size() > MOST_KEYS) {
            throw setting.wrong("checks.must_have_keys takes at most " + MOST_KEYS + " keys");
        }
        return setting.items().stream().map(Setting::text).toList();
    }
}
