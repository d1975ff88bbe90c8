package io.fastload.cli.pipeline;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fastload.cli.process.Signals;
import io.fastload.cli.terminal.Units;
import io.fastload.mr.hadoop.Progress;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.manifest.Accounting;
import io.fastload.sst.repository.Course;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Run;
import io.fastload.sst.repository.RunHistory;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a run's record up to date while it runs, so that any console can watch it, and stops the run if one asks. */
final class RunRecorder implements Progress {
    private static final Logger LOG = LoggerFactory.getLogger(RunRecorder.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(15);
    private static final int MOST_NOTES = 50;

    private final Supplier<Repository> repository;
    private final Supplier<RunHistory> history;
    private final Run run;
    private final Order order;
    private final Watch watch;
    private final Thread runner = Thread.currentThread();
    private final Queue<String> notes = new ConcurrentLinkedQueue<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("run-recorder")
            .build());
    private volatile String stage = RunStage.PLAN.word();
    private volatile double done;
    private @Nullable Course saved;
    private Instant logSaved = SystemClock.now();
    private @Nullable String cancelledBy;

    @SuppressWarnings("FutureReturnValueIgnored") // A beat handles its own failures.
    RunRecorder(Supplier<Repository> repository, Run run, Order order, Watch watch) {
        this.repository = repository;
        history = () -> repository.get().runs();
        this.run = run;
        this.order = order;
        this.watch = watch;
        timer.scheduleWithFixedDelay(this::beat, 1, 1, TimeUnit.SECONDS);
    }

    @Override
    public void at(String next, double share) {
        if (next.equals(RunStage.SWITCH.word())) {
            requireNotCancelled();
        }
        watch.progress().at(next, share);
        stage = next;
        done = share;
    }

    @Override
    public void note(String message) {
        watch.progress().note(message);
        LOG.info("{}", message);
        if (notes.size() < MOST_NOTES) {
            notes.add(message);
        }
    }

    /** The caller holds the table's lock. A load goes on without its record. */
    synchronized void begin() {
        saved = course(null);
        try {
            history.get().begin(run.along(saved));
        } catch (IOException | FastLoadException e) {
            LOG.warn("Cannot record the run", e);
            note("This run is not being recorded: " + FastLoadException.describe(e));
        }
    }

    /** Returns the run as it ended, even if that cannot be recorded. */
    synchronized Run succeed(Outcome outcome, VersionBuilder.@Nullable Made made) {
        cancelledBy = null;
        return record(run.along(course(new Course.Result(
                        outcome.manifest().version(),
                        Units.word(outcome.state()),
                        outcome.reused(),
                        outcome.manifest().origin().source(),
                        outcome.tableKeys(),
                        outcome.manifest().bytes())))
                .end(0, outcome.sentence(), accountingOf(made)));
    }

    /** As {@link #succeed}. The interrupt that a cancellation caused is recorded as that. */
    synchronized Run fail(FastLoadException failure, VersionBuilder.@Nullable Made made) {
        Course.Result left = made == null
                ? null
                : new Course.Result(
                        made.manifest().version(),
                        "failed",
                        made.reused(),
                        made.manifest().origin().source(),
                        null,
                        made.manifest().bytes());
        return record(run.along(course(left))
                .fail(
                        cancelledBy != null && failure.code() == ErrorCode.INTERRUPTED
                                ? new FastLoadException(
                                        ErrorCode.CANCELLED,
                                        failure.problem()
                                                .replace(
                                                        FastLoadException.interrupted()
                                                                .problem(),
                                                        "cancelled by " + cancelledBy))
                                : failure,
                        accountingOf(made)));
    }

    private static @Nullable Accounting accountingOf(VersionBuilder.@Nullable Made made) {
        return made == null ? null : made.manifest().accounting();
    }

    private Run record(Run ended) {
        timer.shutdown();
        Signals.allowCleanUp();
        try {
            history.get().saveLog(ended, watch.log().get());
            history.get().save(ended);
        } catch (IOException | FastLoadException e) {
            LOG.warn("Cannot record the run", e);
        }
        return ended;
    }

    /** The last look before the commit, which the next beat would come too late for. */
    private synchronized void requireNotCancelled() {
        cancelledBy = cancelledBy != null
                ? cancelledBy
                : history.get().cancelledBy(run.id()).orElse(null);
        if (cancelledBy != null) {
            throw FastLoadException.interrupted();
        }
    }

    private synchronized void beat() {
        try {
            // It never writes to a repository that has gone.
            if (timer.isShutdown()
                    || saved == null
                    || history.get().find(run.table(), run.id()).isEmpty()) {
                return;
            }
            if (cancelledBy == null) {
                cancelledBy = history.get().cancelledBy(run.id()).orElse(null);
                if (cancelledBy != null) {
                    Signals.stop(runner);
                }
            }
            Course now = course(null);
            boolean due = logSaved.plus(HEARTBEAT).isBefore(now.seen());
            if (due) {
                logSaved = now.seen();
                history.get().saveLog(run, watch.log().get());
            }
            if (due
                    || !now.stage().equals(saved.stage())
                    || now.done() != saved.done()
                    || !now.notes().equals(saved.notes())) {
                saved = now;
                history.get().save(run.along(now));
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot record the run's progress", e);
        }
    }

    private Course course(Course.@Nullable Result result) {
        return new Course(
                stage,
                Math.floor(Doubles.constrainToRange(done, 0, 1) * 100) / 100,
                Maps.filterKeys(watch.seconds().get(), name -> !name.equals("total")),
                List.copyOf(notes),
                SystemClock.now(),
                order.job().merges(),
                order.dataTime(),
                result,
                cancelledBy,
                repository.get().log().position());
    }
}
