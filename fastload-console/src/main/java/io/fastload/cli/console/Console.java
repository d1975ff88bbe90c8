package io.fastload.cli.console;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import io.fastload.cli.console.api.JobOperations;
import io.fastload.cli.console.api.RunOperations;
import io.fastload.cli.console.api.TableOperations;
import io.fastload.cli.console.api.TopicOperations;
import io.fastload.cli.console.api.internal.TeamGate;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.WebServer;
import io.fastload.cli.console.internal.SchedulerFiles;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.Leadership;
import io.fastload.cli.console.schedule.Processes;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.cli.console.schedule.internal.Heartbeat;
import io.fastload.cli.console.views.RunIndex;
import io.fastload.cli.console.views.Tables;
import io.fastload.cli.console.views.internal.CollectorWatch;
import io.fastload.cli.site.Site;
import io.fastload.cli.site.internal.Records;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The pages, the API and the scheduler. All that it knows is in the repository, so any number may serve one site. */
public final class Console implements AutoCloseable {
    private final WebServer server;
    private final Leadership leadership;

    /** @param siteOptions those that give a command the same site */
    public Console(Site site, List<String> siteOptions, InetSocketAddress address, Consumer<String> warnings) {
        site.requireRepository();
        Jobs jobs = new Jobs(site.repository());
        RunQueue queue = new RunQueue(site.repository());
        Processes processes = new Processes(siteOptions);
        RunIndex runs = new RunIndex(site.repository().runs(), queue);
        Tables tables = new Tables(site, jobs, runs);
        CollectorWatch collectors = new CollectorWatch(site);
        leadership = new Leadership(site, jobs, queue, processes, tables::hasLoaded, warnings);
        server = new WebServer(
                address,
                site.settings(),
                new TeamGate(jobs, runs)
                        .around(ImmutableMap.<String, Operation>builder()
                                .putAll(new JobOperations(site, jobs, queue).all())
                                .putAll(new RunOperations(site, jobs, queue, runs, tables).all())
                                .putAll(new TableOperations(site, tables, processes).all())
                                .putAll(new TopicOperations(site, collectors).all())
                                .put(
                                        "listWarnings",
                                        call -> call.team() != null
                                                ? Map.of("warnings", List.of(), "of_collectors", List.of())
                                                : Map.of(
                                                        "warnings",
                                                        warningsOf(site),
                                                        "of_collectors",
                                                        collectors.warnings()))
                                .buildOrThrow()));
        leadership.start();
        Thread warmUp = new Thread(tables::warmUp, "warm-up");
        warmUp.setDaemon(true);
        warmUp.start();
    }

    private List<String> warningsOf(Site site) throws IOException {
        List<String> all = new ArrayList<>(leadership.warnings());
        Heartbeat.silence(site.repository(), site.repository().clock().instant())
                .ifPresent(all::add);
        new Records(site.repository())
                .damagedOf(SchedulerFiles.KINDS, 1)
                .forEach(damage -> all.add(damage.problem() + ". Run: fastload repair"));
        return all;
    }

    public String url() {
        return server.url();
    }

    public HostAndPort address() {
        return server.address();
    }

    @Override
    public void close() {
        leadership.close();
        server.close();
    }
}
