package io.fastload.cli.command;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import io.fastload.cli.internal.operations.VersionNames;
import io.fastload.cli.internal.site.Stage;
import io.fastload.cli.internal.sites.RolloutRecords;
import io.fastload.cli.internal.sites.SiteRollout;
import io.fastload.cli.internal.sites.SiteRollouts;
import io.fastload.cli.process.Signals;
import io.fastload.cli.terminal.Units;
import io.fastload.sst.Actor;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.Repository;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class RolloutCommand implements Command {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

    @Override
    public Help help() {
        return new Help(
                "rollout",
                List.of("TABLE"),
                "Go on with the live version's rollout to other sites, after it was interrupted or stopped",
                "passenger",
                List.of(Command.flag("no-wait", "End at a stage that is not due yet")));
    }

    @Override
    public void run(Invocation call) {
        TableState table = call.site().table(call.argument(0));
        VersionId live = VersionNames.live(table);
        call.openLog();
        new RolloutRecords(call.site().repository()).reopen(table.name(), live);
        SiteRollout rollout = follow(call, table.name(), live, !call.has("no-wait"))
                .orElseThrow(() -> new FastLoadException(
                        Fault.OTHER,
                        "version " + live + " of " + table.name()
                                + " has no rollout. Its job names the sites under rollout"));
        call.report(json(rollout), lines(rollout));
        requireSound(call, rollout);
    }

    /** Takes a version's rollout as far as it will go. Empty if it has none. */
    static Optional<SiteRollout> follow(Invocation call, TableName table, VersionId version, boolean waits) {
        Repository repository = call.site().repository();
        SiteRollouts rollouts = SiteRollouts.of(call.site(), Actor.name(), call.terminal()::say, news -> {
            // The caller says how this version's ends.
            if (!news.version().equals(version) || (waits && news.state() == SiteRollout.State.WAITING)) {
                call.terminal().say(news.sentence());
            }
        });
        while (true) {
            rollouts.advance(table);
            Optional<SiteRollout> rollout = new RolloutRecords(repository).find(table, version);
            boolean goesOn = rollout.filter(each -> each.state() == SiteRollout.State.WAITING
                            || (each.state() == SiteRollout.State.PENDING
                                    && repository.log().read().require(table).isLive(version)))
                    .isPresent();
            if (!waits || !goesOn) {
                return rollout;
            }
            Duration left = rollout.filter(each -> each.since() != null)
                    .map(each -> Duration.between(repository.clock().instant(), each.due()))
                    .filter(time -> !time.isNegative())
                    .orElse(Duration.ofSeconds(1));
            Signals.sleep(Comparators.min(BETWEEN_LOOKS, left.plusMillis(1)));
        }
    }

    static Map<String, Object> json(SiteRollout rollout) {
        return ImmutableMap.of(
                "table",
                rollout.table(),
                "version",
                rollout.version(),
                "state",
                Units.word(rollout.state()),
                "reached",
                rollout.stages().stream().limit(rollout.done()).map(Stage::site).toList(),
                "message",
                rollout.sentence());
    }

    /** A problem is left to {@link #requireSound}. */
    static List<String> lines(SiteRollout rollout) {
        return rollout.problem() == null ? List.of(rollout.sentence()) : List.of();
    }

    static void requireSound(Invocation call, SiteRollout rollout) {
        if (rollout.state() == SiteRollout.State.STOPPED || rollout.state() == SiteRollout.State.FAILING) {
            throw new FastLoadException(
                    rollout.state() == SiteRollout.State.STOPPED ? Fault.DATA : Fault.UNAVAILABLE,
                    "the rollout did not reach "
                            + rollout.stages().get(rollout.done()).site() + ": " + rollout.problem()
                            + (rollout.state() == SiteRollout.State.STOPPED
                                    ? "\nAfter a rollback, submit mended data. After anything else, try again with: "
                                    : "\nTo try again: ")
                            + call.suggest("rollout", rollout.table().name()));
        }
    }
}
