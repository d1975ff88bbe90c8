package io.fastload.cli.console.schedule;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.Job;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.notify.Alerts;
import io.fastload.cli.site.Site;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.StandingProblems;
import io.fastload.sst.internal.Timeouts;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Of the consoles on a repository, the one that is elected schedules and starts runs. The others stand by. */
public final class Leadership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
    private static final Duration TICK = Duration.ofMillis(500);

    private static final int MOST_NEWS = 10;
    private static final Duration BETWEEN_SWEEPS = Duration.ofHours(6);

    private final Site site;
    private final RunQueue queue;
    private final Jobs jobs;
    private final JobChanges changes;
    private final Scheduler scheduler;
    private final Dispatcher dispatcher;
    private final SinkKeeper sinks;
    private final RolloutKeeper rollouts;
    private final Consumer<String> warnings;
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(daemon("scheduler"));

    /** One thread, so that a recovery never overtakes its failure. */
    private final ExecutorService posting = Executors.newSingleThreadExecutor(daemon("webhooks"));

    private final Election election;
    /** What has happened to the scheduling in the last hour. */
    private final Cache<String, Boolean> news = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofHours(1))
            .maximumSize(MOST_NEWS)
            .build();

    private final Stopwatch sinceSweep = Stopwatch.createUnstarted();
    private boolean leading;
    private final StandingProblems problems = new StandingProblems();

    /** @param succeeded whether a job has loaded what was due at a time */
    public Leadership(
            Site site,
            Jobs jobs,
            RunQueue queue,
            Processes processes,
            BiPredicate<Jobs.Current, Instant> succeeded,
            Consumer<String> warnings) {
        this.site = site;
        this.queue = queue;
        this.warnings = warnings;
        this.jobs = jobs;
        sinks = new SinkKeeper(site, warnings);
        rollouts = new RolloutKeeper(site, warnings);
        changes = new JobChanges(site.repository(), jobs, queue);
        election = new Election(site.repository(), Timeouts.step(), Ticker.systemTicker(), this::announce);
        scheduler = new Scheduler(
                site.repository(),
                queue,
                succeeded,
                (job, due, deadline) -> alert(job.job(), alerts -> alerts.missedDeadline(job.name(), due, deadline)),
                this::announce);
        dispatcher =
                new Dispatcher(site, jobs, queue, processes, (job, run) -> alert(job, alerts -> alerts.ended(run)));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A tick handles its own failures.
    public void start() {
        clock.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** What an operator should know of the scheduling. */
    public List<String> warnings() {
        return Stream.concat(
                        problems.all().stream().map(problem -> "The scheduler will keep trying: " + problem),
                        news.asMap().keySet().stream())
                .toList();
    }

    @Override
    public void close() {
        sinks.close();
        rollouts.close();
        if (!clock.isShutdown()) {
            clock.execute(() -> attempt(election::resign, new HashSet<>()));
        }
        for (ExecutorService threads : List.of(clock, posting)) {
            threads.shutdown();
            if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(10))) {
                LOG.warn("Stopping in the middle of a step");
            }
        }
    }

    private void tick() {
        Set<String> found = new HashSet<>();
        if (attempt(this::lead, found) && leading) {
            attempt(changes::tick, found);
            attempt(
                    () -> scheduler.tick(
                            jobs.recent(), site.repository().clock().instant()),
                    found);
            attempt(() -> dispatcher.tick(site.repository().clock().instant()), found);
            attempt(sinks::tick, found);
            attempt(rollouts::tick, found);
            attempt(this::sweep, found);
        }
        problems.retain(found);
    }

    private void lead() throws IOException {
        // Or it would start a new repository where one has vanished.
        site.repository().log().read();
        boolean led = leading;
        leading = election.isLeader();
        if (led && !leading) {
            scheduler.forget();
            dispatcher.forget();
        }
    }

    private void announce(String event) {
        news.put(event, true);
        warnings.accept(event);
    }

    private void sweep() {
        if (!sinceSweep.isRunning() || sinceSweep.elapsed().compareTo(BETWEEN_SWEEPS) > 0) {
            sinceSweep.reset().start();
            queue.forgetOldKeys();
        }
    }

    private interface Step {
        void run() throws IOException;
    }

    /** A trouble that lasts is told once. */
    @CanIgnoreReturnValue
    private boolean attempt(Step step, Set<String> found) {
        try {
            step.run();
            return true;
        } catch (IOException | RuntimeException | Error e) {
            String problem =
                    FastLoadException.wrap(Fault.OTHER, "unexpected failure", e).problem();
            found.add(problem);
            if (problems.raise(problem, problem)) {
                LOG.error("The scheduler failed", e);
                warnings.accept("The scheduler will keep trying: " + problem);
            }
            return false;
        }
    }

    private void alert(Job job, Consumer<Alerts> use) {
        posting.execute(() -> {
            try {
                use.accept(new Alerts(site, job, warnings));
            } catch (FastLoadException e) {
                warnings.accept(e.problem());
            }
        });
    }

    private static ThreadFactory daemon(String name) {
        return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name).build();
    }
}
