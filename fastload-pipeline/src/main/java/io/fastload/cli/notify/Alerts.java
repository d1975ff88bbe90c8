package io.fastload.cli.notify;

import io.fastload.cli.config.Job;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.RuleException;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.Run;
import io.fastload.sst.repository.Shelf;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts to a job's webhooks when it fails, misses its deadline, or succeeds after either. No failure to post fails a run. */
public final class Alerts {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);

    /** That a job's last word was bad news. */
    record Trouble(Instant since) {}

    record Post(
            String event,
            TableName table,
            @Nullable String job,
            @Nullable String run,
            @Nullable Integer exitCode,
            @Nullable String kind,
            @Nullable ErrorCode code,
            String message,
            Instant at,
            @Nullable String link,
            String text) {}

    private final Site site;
    private final Job job;
    private final Webhooks webhooks;

    /** @throws FastLoadException if the job names a webhook that the site does not have */
    public Alerts(Site site, Job job, Consumer<String> warnings) {
        this.site = site;
        this.job = job;
        webhooks = new Webhooks(site, warnings);
        requireKnown(site, job);
    }

    public static void requireKnown(Site site, Job job) {
        try {
            site.settings().console().requireWebhooks(job.webhooks());
        } catch (RuleException e) {
            throw job.file().blame(e);
        }
    }

    /** A run that somebody stopped is no news to them. */
    public void ended(Run run) {
        if (job.webhooks().isEmpty() || (run.course() != null && run.course().cancelledBy() != null)) {
            return;
        }
        String name = run.ticket() == null ? null : run.ticket().job();
        if (run.outcome() != Run.Outcome.SUCCEEDED) {
            post("failure", name, run, run.message(), "failed");
            onShelf(shelf ->
                    shelf.create(mark(), new Trouble(site.repository().clock().instant())));
        } else if (run.hasDelivered()) {
            onShelf(shelf -> shelf.read(mark()).ifPresent(trouble -> {
                post("recovery", name, run, run.message(), "has recovered");
                shelf.delete(mark());
            }));
        }
    }

    public void missedDeadline(String name, Instant due, Instant deadline) {
        if (!job.webhooks().isEmpty()) {
            post("missed_deadline", name, null, "the run for " + due + " had not succeeded by " + deadline, "is late");
            onShelf(shelf ->
                    shelf.create(mark(), new Trouble(site.repository().clock().instant())));
        }
    }

    /** @param problem null if the sink has caught up after one */
    public static void ofSink(
            Site site, TableState table, String sink, @Nullable String problem, Consumer<String> warnings) {
        String message = "The sink " + sink + " of " + table.name()
                + (problem == null ? " has caught up." : " is behind: " + problem);
        ofTable(
                site,
                table.name(),
                table.sinks().webhooks(),
                problem == null ? "sink_recovery" : "sink_failure",
                message,
                warnings);
    }
    /** Posts news that belongs to no run. */
    public static void ofTable(
            Site site, TableName table, List<String> hooks, String event, String message, Consumer<String> warnings) {
        Webhooks webhooks = new Webhooks(site, warnings);
        String link = webhooks.link("tables/" + table);
        webhooks.post(
                hooks,
                new Post(
                        event,
                        table,
                        null,
                        null,
                        null,
                        null,
                        null,
                        message,
                        SystemClock.now(),
                        link,
                        Webhooks.CHAT.escape(message.lines().findFirst().orElseThrow())
                                + (link == null ? "" : " " + link)));
    }

    /** A merge that succeeds does not make up for its table's full load. */
    private String mark() {
        return job.table() + "." + Units.word(job.mode());
    }

    private void onShelf(Consumer<Shelf<Trouble>> use) {
        try {
            use.accept(site.repository().shelf("alerts", Trouble.class));
        } catch (FastLoadException e) {
            LOG.warn("Cannot keep track of alerts", e);
        }
    }

    private void post(String event, @Nullable String name, @Nullable Run run, String message, String verb) {
        String link = webhooks.link(run == null ? "tables/" + job.table() : "runs/" + run.id());
        Integer exitCode = run == null ? null : run.exitCode();
        webhooks.post(
                job.webhooks(),
                new Post(
                        event,
                        job.table(),
                        name,
                        run == null ? null : run.id(),
                        exitCode,
                        exitCode == null || exitCode == 0 ? null : Units.word(Fault.of(exitCode)),
                        run == null ? null : run.failure().orElse(null),
                        message,
                        SystemClock.now(),
                        link,
                        Webhooks.CHAT.escape("The load of " + job.table() + " " + verb + ": "
                                        + message.lines().findFirst().orElse(""))
                                + (link == null ? "" : " " + link)));
    }
}
