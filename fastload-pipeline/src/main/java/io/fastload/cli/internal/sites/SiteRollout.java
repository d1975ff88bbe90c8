package io.fastload.cli.internal.sites;

import static java.util.Objects.requireNonNull;

import io.fastload.cli.internal.site.Stage;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One version's way through a job's sites.
 *
 * @param mark by which a site remembers that it rolled the version back
 * @param fullLoad the one that it stands on, if that is known
 * @param done how many of the stages serve it
 * @param since when the last of those switched, or when it was first seen live at home; null before that
 * @param problem why it has stopped, or what its last try ran into
 */
public record SiteRollout(
        TableName table,
        VersionId version,
        String mark,
        @Nullable VersionId fullLoad,
        List<Stage> stages,
        List<String> webhooks,
        int done,
        @Nullable Instant since,
        State state,
        @Nullable String problem) {
    public enum State {
        /** The version is not live at home yet. */
        PENDING,
        WAITING,
        /** A site could not be reached, or could not take the version. It is tried again. */
        FAILING,
        STOPPED,
        /** Home no longer keeps the version. */
        OVERTAKEN,
        DONE;

        public boolean isOpen() {
            return compareTo(STOPPED) < 0;
        }
    }

    public SiteRollout {
        requireNonNull(table);
        requireNonNull(version);
        requireNonNull(state);
        stages = List.copyOf(stages);
        webhooks = List.copyOf(webhooks);
    }

    boolean isMerge() {
        return !version.equals(fullLoad);
    }

    SiteRollout in(State next, @Nullable String why) {
        return new SiteRollout(table, version, mark, fullLoad, stages, webhooks, done, since, next, why);
    }

    SiteRollout after(int stagesDone, Instant now) {
        return new SiteRollout(
                table,
                version,
                mark,
                fullLoad,
                stages,
                webhooks,
                stagesDone,
                now,
                stagesDone == stages.size() ? State.DONE : State.WAITING,
                null);
    }

    /** When the next stage may begin. */
    public Instant due() {
        return requireNonNull(since).plus(stages.get(done).after());
    }

    public String sentence() {
        String start = "The rollout of version " + version + " of " + table;
        String next = done < stages.size() ? stages.get(done).site() : "";
        return start
                + switch (state) {
                    case PENDING -> " waits for it to be live at home.";
                    case WAITING -> " goes on to " + next + " at " + Units.time(due()) + ".";
                    case FAILING -> " cannot go on to " + next + ": " + problem;
                    case STOPPED -> " has stopped before " + next + ": " + problem;
                    case OVERTAKEN -> " has ended before " + next + ", since the version is no longer kept.";
                    case DONE ->
                        " has reached " + stages.stream().map(Stage::site).collect(Collectors.joining(", ")) + ".";
                };
    }
}
