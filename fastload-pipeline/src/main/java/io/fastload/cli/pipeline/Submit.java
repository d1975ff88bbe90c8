package io.fastload.cli.pipeline;

import com.google.common.base.Stopwatch;
import io.fastload.cli.notify.Alerts;
import io.fastload.cli.process.Signals;
import io.fastload.cli.site.Site;
import io.fastload.mr.hadoop.Progress;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.repository.Run;
import io.fastload.sst.repository.Ticket;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What surrounds a load: the table's lock, the wait for the source, the record of the run, and the clean-up. */
public final class Submit {
    private static final Logger LOG = LoggerFactory.getLogger(Submit.class);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Site site;
    private final Order order;
    private final Run run;
    private final RunRecorder progress;
    private final Alerts alerts;
    private VersionBuilder.@Nullable Made made;

    public Submit(Site site, Order order, Progress progress) {
        this(site, order, null, new Watch(progress, Map::of, () -> ""));
    }

    /** @param ticket null unless a console started this process */
    public Submit(Site site, Order order, @Nullable Ticket ticket, Watch watch) {
        this.site = site;
        this.order = order;
        run = Run.start(order.job().table(), ticket);
        alerts = new Alerts(site, order.job(), watch.progress()::note);
        progress = new RunRecorder(site::repository, run, order, watch);
    }

    public Outcome run() {
        boolean reached = false;
        try {
            site.requireRepository();
            // Before this run adds a record, which would hide those that are ahead of the log.
            site.repository().log().prove(Set.of(run.table()));
            reached = true;
            Outcome outcome = runWhenSourceIsReady();
            announce(progress.succeed(outcome, made));
            return outcome;
        } catch (RuntimeException | Error e) {
            FastLoadException failure = Signals.explain(e);
            LOG.error("The load failed", failure);

            announce(reached ? progress.fail(failure, made) : run.fail(failure, null));
            throw failure;
        }
    }

    /** A console announces its own runs, once it has stopped retrying. */
    private void announce(Run ended) {
        if (run.ticket() == null) {
            alerts.ended(ended);
        }
    }

    /** The lock is let go between tries, so that a run that waits holds up no other. */
    private Outcome runWhenSourceIsReady() {
        Stopwatch waited = Stopwatch.createStarted();
        boolean waiting = false;
        while (true) {
            boolean locked = false;
            progress.at(RunStage.PLAN, 0);
            try (Closeable lock = site.repository().lock(run.table())) {
                locked = true;
                return runUnderLock();
            } catch (IOException e) {
                throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot load " + run.table(), e);
            } catch (FastLoadException e) {
                Duration left = order.patience().minus(waited.elapsed());
                if (left.isNegative() || !(e.fault() == Fault.NOT_READY || (waiting && !locked))) {
                    throw e;
                }
                if (!waiting) {
                    progress.note("Waiting: " + e.problem());
                }
                waiting = true;
                progress.at(RunStage.WAIT, 0);
                Signals.sleep(Collections.min(List.of(
                        left, LONGEST_PAUSE, waited.elapsed().dividedBy(4).plusSeconds(1))));
            }
        }
    }

    private Outcome runUnderLock() throws IOException {
        progress.begin();
        SiteState state = site.state();
        site.unappliedRouting(state).ifPresent(progress::note);
        state.table(run.table()).ifPresent(known -> site.staleVersions(known).forEach(progress::note));
        Load load = new Load(
                site.repository(),
                () -> site.rollout(progress::note),
                new JobBuildSteps(site, order, run.version(), progress),
                order,
                run.version(),
                progress);
        try {
            return load.run();
        } finally {
            made = load.made();
        }
    }
}
