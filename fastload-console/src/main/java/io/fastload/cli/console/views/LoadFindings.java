package io.fastload.cli.console.views;

import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.site.VersionRow;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the state of a table's loads means for its readers, and what to do. */
final class LoadFindings {
    private LoadFindings() {}

    static Finding failed(Recorded run, @Nullable TableState state, @Nullable VersionRow live) {
        ErrorCode code = run.code();
        boolean refused = state != null
                && run.version() != null
                && state.version(run.version())
                        .filter(version -> version.stage() == Version.Stage.REFUSED)
                        .isPresent();
        String advice = refused
                ? "If the data is right, switch to the refused version. If it is wrong, discard that, and correct the source."
                : code == ErrorCode.BAD_ROWS || code == ErrorCode.OTHER
                        ? "Open the run for the details, and retry it once their cause is dealt with."
                        : code.advice();
        return new Finding(
                Health.FAILED,
                "failed",
                (run.row().merge() ? "A merge" : "A load") + " failed: "
                        + run.row().message(),
                reading(live),
                advice);
    }

    static Finding late(Jobs.Current job, boolean underWay, @Nullable VersionRow live) {
        return new Finding(
                Health.LATE,
                "late",
                "The job " + job.name() + " has missed its deadline.",
                reading(live),
                underWay
                        ? "Open its run to see what it waits for."
                        : "Run the job, or switch to a version that waits.");
    }

    static List<Finding> ofState(TableState table, @Nullable VersionRow live) {
        List<Finding> findings = new ArrayList<>();
        if (table.live().map(table::require).filter(Version::isExpired).isPresent()) {
            findings.add(new Finding(
                    Health.UNREADABLE,
                    "expired",
                    "The live version has expired.",
                    "Clients find none of its keys.",
                    "Load the table again."));
        }
        TableState.Hold hold = table.hold();
        if (hold != null) {
            findings.add(new Finding(
                    Health.HELD,
                    "held",
                    hold.by() + " has held the table, so loads do not switch"
                            + (hold.reason().isEmpty() ? "." : ": " + hold.reason()),
                    reading(live),
                    "Release it when loads may go live again."));
        } else if (!table.ready().isEmpty()) {
            findings.add(new Finding(
                    live == null ? Health.EMPTY : Health.OK,
                    "prepared",
                    "Version " + table.ready().get(0).id() + " waits for a switch.",
                    reading(live),
                    "Switch to it, or discard it."));
        }
        return findings;
    }

    private static String reading(@Nullable VersionRow live) {
        return live == null
                ? "Clients find none of the table's keys, since no version is live."
                : "Clients go on reading "
                        + (live.dataTime() == null
                                ? "version " + live.version()
                                : "the data for " + Units.dataTime(live.dataTime()))
                        + ".";
    }
}
