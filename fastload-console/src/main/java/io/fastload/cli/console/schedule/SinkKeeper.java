package io.fastload.cli.console.schedule;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fastload.cli.internal.sinks.TableSinks;
import io.fastload.cli.site.Site;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Resumes the sinks that are behind, with longer pauses while one keeps failing. */
final class SinkKeeper implements AutoCloseable {
    /** The command that switched has this long to start sending by itself. */
    private static final Duration HEAD_START = Duration.ofSeconds(2);

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(3);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final int THREADS = 4;

    private record Goal(TableName table, String sink, Optional<VersionId> version) {}

    private record Try(CompletableFuture<Stopwatch> sinceEnd, Duration pause) {
        boolean isDue() {
            return sinceEnd.isDone()
                    && (sinceEnd.isCompletedExceptionally()
                            || sinceEnd.join().elapsed().compareTo(pause) > 0);
        }
    }

    private final Site site;
    private final Consumer<String> warnings;
    private final ExecutorService threads = Executors.newFixedThreadPool(
            THREADS,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sink-%d").build());
    private final Map<Goal, Try> tries = new HashMap<>();

    SinkKeeper(Site site, Consumer<String> warnings) {
        this.site = site;
        this.warnings = warnings;
    }

    void tick() {
        Instant due = site.repository().clock().instant().minus(HEAD_START);
        Set<Goal> goals = site.state().tables().stream()
                .flatMap(table -> table.sinks().list().stream()
                        .filter(sink ->
                                sink.behindSince() != null && sink.behindSince().isBefore(due))
                        .map(sink -> new Goal(table.name(), sink.name(), table.live())))
                .collect(Collectors.toSet());
        tries.keySet().retainAll(goals);
        goals.forEach(goal -> tries.compute(
                goal,
                (same, last) -> last == null
                        ? start(goal, FIRST_PAUSE)
                        : last.isDue()
                                ? start(goal, Comparators.min(last.pause().multipliedBy(2), LONGEST_PAUSE))
                                : last));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private Try start(Goal goal, Duration pause) {
        return new Try(
                CompletableFuture.supplyAsync(
                        () -> {
                            TableSinks.Result result = site.as(
                                    "the console",
                                    own -> new TableSinks(own, warnings)
                                            .sync(goal.table(), goal.sink(), TableSinks.Scope.BEHIND));
                            if (result.state() == TableSinks.State.CURRENT
                                    || (result.state() == TableSinks.State.FAILED && pause.equals(FIRST_PAUSE))) {
                                warnings.accept(result.sentence());
                            }
                            return Stopwatch.createStarted();
                        },
                        threads),
                pause);
    }
}
