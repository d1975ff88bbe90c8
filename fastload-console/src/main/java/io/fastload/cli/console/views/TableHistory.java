package io.fastload.cli.console.views;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Streams;
import io.fastload.cli.console.jobs.Revision;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who did what to a table: in the log, to its jobs, and to its runs. */
final class TableHistory {
    private static final int SHOWN = 200;
    private static final int RUNS_SEARCHED = 100;

    private TableHistory() {}

    /** Newest first. */
    static List<Events.Event> of(List<Events.Event> logged, List<Revision> revisions, Iterable<Recorded> runs) {
        Map<String, Revision> byKey = revisions.stream()
                .collect(toMap(revision -> revision.name() + " " + revision.revision(), revision -> revision));
        Stream<Events.Event> ofJobs = revisions.stream()
                .map(revision -> eventOf(revision, byKey.get(revision.name() + " " + (revision.revision() - 1))));
        Stream<Events.Event> cancels = Streams.stream(runs)
                .limit(RUNS_SEARCHED)
                .filter(run -> run.cancelledBy() != null)
                .map(run -> new Events.Event(
                        requireNonNullElse(run.row().ended(), run.row().started()),
                        requireNonNull(run.cancelledBy()),
                        "cancel",
                        null,
                        run.row().id(),
                        false));
        return Streams.concat(logged.stream(), ofJobs, cancels)
                .sorted(comparing(Events.Event::at).reversed())
                .limit(SHOWN)
                .toList();
    }

    private static Events.Event eventOf(Revision now, @Nullable Revision before) {
        boolean wasPaused = before != null && before.paused();
        boolean edited = before == null || before.deleted() || !before.yaml().equals(now.yaml());
        String action = now.deleted()
                ? "delete_job"
                : edited || wasPaused == now.paused() ? "save_job" : now.paused() ? "pause_job" : "resume_job";
        String also =
                action.equals("save_job") && wasPaused != now.paused() ? (now.paused() ? ", paused" : ", resumed") : "";
        return new Events.Event(
                now.at(), now.by(), action, null, now.name() + ", revision " + now.revision() + also, false);
    }
}
