package io.fastload.cli.pipeline;

import io.fastload.cli.config.ColumnLimits;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.Spelling;
import io.fastload.sst.manifest.ColumnProfile;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of {@code checks.columns}, against a load's profile of it.
 *
 * @param meanBefore of the live full load; null for a merge, and where that is not known
 */
record ColumnCheck(
        ColumnLimits limits, ColumnProfile found, @Nullable Double meanBefore) {
    /** The reasons to refuse the version. */
    List<String> reasons() {
        List<String> reasons = new ArrayList<>();
        BigDecimal min = limits.min();
        BigDecimal max = limits.max();
        if (min != null && found.least() != null && new BigDecimal(found.least()).compareTo(min) < 0) {
            reasons.add(reason("goes down to " + found.least(), "min", min.toPlainString()));
        }
        if (max != null && found.greatest() != null && new BigDecimal(found.greatest()).compareTo(max) > 0) {
            reasons.add(reason("goes up to " + found.greatest(), "max", max.toPlainString()));
        }
        if (found.notFinite() > 0) {
            reasons.add("column " + Spelling.printable(found.name()) + " is NaN or infinite in "
                    + Units.count(found.notFinite(), "row") + ", which checks.columns does not allow");
        }
        BigDecimal drift = limits.maxDrift();
        Double mean = found.mean();
        if (drift != null
                && meanBefore != null
                && (mean == null || hasDrifted(BigDecimal.valueOf(meanBefore), BigDecimal.valueOf(mean), drift))) {
            reasons.add(reason(
                    "had a mean of " + Units.mean(meanBefore) + ", and would have "
                            + (mean == null ? "no values" : Units.mean(mean)),
                    "max_drift",
                    drift.toPlainString() + "%"));
        }
        return reasons;
    }

    private static boolean hasDrifted(BigDecimal before, BigDecimal after, BigDecimal percent) {
        return after.subtract(before)
                        .abs()
                        .movePointRight(2)
                        .compareTo(before.abs().multiply(percent))
                > 0;
    }

    private String reason(String fact, String limit, String value) {
        return "column " + Spelling.printable(found.name()) + " " + fact + ", and checks.columns."
                + Spelling.printable(limits.column()) + "." + limit + " is " + value;
    }
}
