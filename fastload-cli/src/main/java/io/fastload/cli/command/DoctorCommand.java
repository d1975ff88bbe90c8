package io.fastload.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.console.internal.SchedulerFiles;
import io.fastload.cli.pipeline.TrialLoad;
import io.fastload.cli.process.Signals;
import io.fastload.cli.site.Site;
import io.fastload.cli.site.internal.Records;
import io.fastload.cli.terminal.Grid;
import io.fastload.cli.terminal.Stages;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.mr.internal.engines.Engines;
import io.fastload.mr.source.hive.HiveSource;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Parallel;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.internal.sink.SinkType;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.SinkState;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.internal.LogRepair;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.storage.internal.DamagedFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

final class DoctorCommand implements Command {
    /** So that a check takes no longer as the history grows. A repair looks at all. */
    private static final int LATEST_ENTRIES = 10_000;

    private static final int LATEST_RECORDS = 100;
    private static final int PROBLEMS_SHOWN = 5;
    private static final int THREADS = 8;

    private record Finding(String check, boolean ok, String detail) {}

    private final List<Finding> findings = new ArrayList<>();
    private @Nullable FastLoadException firstFailure;

    @Override
    public Help help() {
        return new Help(
                "doctor",
                List.of(),
                "Check Hive, Hadoop, the repository and the nodes",
                "--conf site.yaml --job",
                List.of(Command.flag("job", "Also build a tiny version as a submit would, and remove it unserved")));
    }

    @Override
    public void run(Invocation call) {
        Site site = call.site();
        check("repository", () -> {
            site.requireRepository();
            site.repository().probe();
            return site.settings().repository() + " takes commits, and has "
                    + Units.count(site.state().tables().size(), "table");
        });
        check("log", () -> describeLog(site.repository()));
        check("records", () -> describeRecords(site.repository()));
        check("versions", () -> describeVersions(site.repository()));
        check(
                "hadoop",
                () -> Engines.of(site.hadoop()).describe(site.repository().location()));
        check("hive", () -> {
            if (site.settings().hive() == null) {
                return "not in the site file, so no table of Hive can be loaded";
            }
            return HiveSource.check(site.hive(), site.hadoop());
        });
        if (call.has("job")) {
            call.openLog();
            check("job", () -> tryJob(call));
        }
        site.settings().sinks().forEach((name, sink) -> check("sink " + name, () -> describe(sink)));

        check("routing", () -> {
            requireNoneUnknown(site);
            if (site.nodes().areNone()) {
                return "the site has no nodes";
            }
            List<TableState> tables = site.state().tables();
            (call.has("job") ? TrialLoad.askNodes(site) : site.nodes().ask(NodeApi::status))
                    .forEach(answer -> check("node " + answer.node().id(), () -> describe(answer, tables)));
            Store store = site.settings().store();
            if (!Stores.of(store).can(Capability.SERVED_BY_AGENT)) {
                site.nodes()
                        .ask(node -> Nodes.serverOf(node, store))
                        .forEach(answer -> check(
                                Units.word(store) + " " + answer.node().id(),
                                () -> valueOf(answer) + " can take loads"));
            }
            return site.unappliedRouting(site.state()).orElse("every slot has a node");
        });
        Grid grid = new Grid();
        findings.forEach(finding -> grid.row(
                finding.ok() ? "ok" : "FAILED",
                finding.check(),
                finding.detail().replaceAll("\\s*\n\\s*", " ")));
        call.report(ImmutableMap.of("ok", firstFailure == null, "checks", findings), grid.lines());
        if (firstFailure != null) {
            throw new FastLoadException(
                    firstFailure.fault() == Fault.USAGE ? Fault.USAGE : Fault.UNAVAILABLE,
                    "failed: "
                            + findings.stream()
                                    .filter(finding -> !finding.ok())
                                    .map(Finding::check)
                                    .collect(joining(", ")),
                    firstFailure);
        }
    }

    private static String describeLog(Repository repository) throws IOException {
        SiteState state = repository.log().prove(Set.copyOf(repository.runs().tables()));
        requireNone(new LogRepair(new DamagedFiles(
                        repository.storage(), repository.clock().instant()))
                .problems(state, LATEST_ENTRIES));
        return "is whole, up to entry " + Units.count(state.entries());
    }

    private static String describeRecords(Repository repository) throws IOException {
        requireNone(Lists.transform(
                new Records(repository).damaged(SchedulerFiles.KINDS, LATEST_RECORDS), Records.Damage::problem));
        return "none is damaged";
    }

    /** It opens each file, and reads no data. That is for verify. */
    private static String describeVersions(Repository repository) throws IOException {
        for (TableState table : repository.log().read().tables()) {
            for (VersionId version : Stream.of(table.live(), table.previous(), table.beforeFullLoad())
                    .flatMap(Optional::stream)
                    .distinct()
                    .toList()) {
                Parallel.map(repository.manifest(table.name(), version).files(), THREADS, file -> {
                    repository.open(table.name(), file, 0).close();
                    return true;
                });
            }
        }
        return "the live ones and their ways back have their manifests and files";
    }

    private static void requireNone(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new FastLoadException(
                    Fault.DATA,
                    String.join("; ", Iterables.limit(problems, PROBLEMS_SHOWN))
                            + (problems.size() > PROBLEMS_SHOWN
                                    ? "; and " + (problems.size() - PROBLEMS_SHOWN) + " more"
                                    : "")
                            + ". Run: fastload repair");
        }
    }

    private String tryJob(Invocation call) {
        if (firstFailure != null) {
            throw new FastLoadException(Fault.UNAVAILABLE, "not tried, since it needs what failed above");
        }
        return TrialLoad.run(call.site(), new Stages(call.terminal()));
    }

    private static void requireNoneUnknown(Site site) {
        for (TableState table : site.state().tables()) {
            for (SinkState sink : table.sinks().list()) {
                if (!site.settings().sinks().containsKey(sink.name())) {
                    throw new FastLoadException(
                            ErrorCode.WRONG_SITE,
                            table.name() + " is sent to the sink " + sink.name() + ", which the site file lacks");
                }
            }
        }
    }

    /** It signs in and asks for a place that no table has. */
    private static String describe(SiteSettings.SiteSink sink) throws IOException {
        SinkType type = sink.settings().type();
        SinkTable probe = new SinkTable(
                type.place(Optional.empty(), new TableName("fastload-doctor")),
                VersionId.startedAt(SystemClock.now()),
                "text",
                List.of(),
                false,
                new SinkTable.Territory(List.of(), List.of(), List.of(), List.of()));
        try (Sink server = type.open(sink.settings(), sink.access().get(), probe)) {
            server.holder();
        } catch (IOException e) {
            throw new FastLoadException(Fault.UNAVAILABLE, FastLoadException.describe(e), e);
        }
        return sink.settings().address() + " answers";
    }

    private static <T> T valueOf(Nodes.Answer<T> answer) {
        if (answer.failure() != null) {
            throw answer.failure();
        }
        return requireNonNull(answer.value());
    }

    private static String describe(Nodes.Answer<NodeApi.Status> answer, List<TableState> tables) {
        NodeApi.Status status = valueOf(answer);
        List<TableName> behind = tables.stream()
                .filter(table -> status.lags(table))
                .map(TableState::name)
                .toList();
        if (!behind.isEmpty()) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE,
                    "it does not serve the live version of " + Joiner.on(", ").join(behind));
        }
        return "has every live version";
    }

    private void check(String name, Callable<String> check) {
        try {
            String detail = check.call();
            findings.add(new Finding(name, true, detail));
        } catch (Exception | LinkageError e) {
            LoggerFactory.getLogger(DoctorCommand.class).warn("The check of {} failed", name, e);
            FastLoadException failure = Signals.explain(e);
            findings.add(new Finding(name, false, failure.problem()));
            firstFailure = requireNonNullElse(firstFailure, failure);
        }
    }
}
