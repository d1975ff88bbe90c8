package io.fastload.cli.console.views;

import io.fastload.cli.site.VersionRow;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.plan.internal.SwitchPlan;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an operator should know before a switch to a version. */
final class Cautions {
    /** @param force whether the switch must be forced */
    record Caution(String text, boolean force) {}

    private Cautions() {}

    /** By the version's name. */
    static Map<String, Caution> of(TableState table, List<VersionRow> rows) {
        Optional<LocalDateTime> liveTime =
                rows.stream().filter(VersionRow::live).findFirst().map(VersionRow::dataTime);
        Map<String, Caution> cautions = new LinkedHashMap<>();
        for (VersionRow row : rows) {
            Version version = table.require(row.version());
            Optional<String> objection = row.live() ? Optional.empty() : SwitchPlan.objectionTo(table, version);
            List<String> lines = new ArrayList<>();
            objection
                    .map(any -> switch (version.stage()) {
                        case REFUSED -> "A check refused this version: " + version.reason();
                        case BUILT ->
                            "Its run ended before every node had this version. A retry of the run finishes it, and so does a switch once the nodes are up.";
                        default ->
                            "This version lacks the merges since it was built. Running its job again keeps them.";
                    })
                    .ifPresent(lines::add);
            if (table.isBad(version)) {
                lines.add("This version's data was rolled back as bad.");
            } else if (!row.live()
                    && table.bad().contains(table.descentOf(version.id()).content())) {
                lines.add("The full load under this merge was rolled back as bad.");
            }
            if (row.dataTime() != null
                    && liveTime.filter(row.dataTime()::isBefore).isPresent()) {
                lines.add("Its data is older than the live version's.");
            }
            if (!lines.isEmpty()) {
                cautions.put(row.version().name(), new Caution(String.join("\n", lines), objection.isPresent()));
            }
        }
        return cautions;
    }
}
