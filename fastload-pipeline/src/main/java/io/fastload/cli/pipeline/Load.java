package io.fastload.cli.pipeline;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.Job;
import io.fastload.cli.process.Signals;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.ingest.rollout.Switches;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.record.Recipe;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.plan.internal.LoadPlan;
import io.fastload.sst.read.VersionReader;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One load, under its table's lock: make a version, check it, prepare it, switch. */
final class Load {
    private static final Logger LOG = LoggerFactory.getLogger(Load.class);

    private final Repository repository;
    private final Supplier<Rollout> rollout;
    private final BuildSteps steps;
    private final Order order;
    private final Job job;
    private final TableName table;
    private final VersionId version;
    private final Progress progress;
    private VersionBuilder.@Nullable Made made;

    Load(
            Repository repository,
            Supplier<Rollout> rollout,
            BuildSteps steps,
            Order order,
            VersionId version,
            Progress progress) {
        this.repository = repository;
        this.rollout = rollout;
        this.steps = steps;
        this.order = order;
        this.version = version;
        this.progress = progress;
        job = order.job();
        table = job.table();
    }

    /** The version that it made or reused, if it got that far. */
    VersionBuilder.@Nullable Made made() {
        return made;
    }

    /** It removes what earlier loads left, and what it leaves itself. */
    Outcome run() throws IOException {
        repository.sweep(table);
        try {
            return load();
        } finally {
            Signals.allowCleanUp();
            try {
                // It goes by the log, so a commit whose outcome is unknown loses no files.
                repository.sweep(table);
            } catch (IOException | FastLoadException e) {
                LOG.warn("Cannot clean up. The next run will", e);
            }
        }
    }

    private Outcome load() throws IOException {
        SiteState state = repository.log().read();
        job.requireKeysIn(state);
        Recipe.indexesOf(job.rules()).forEach(index -> state.checkClaim(table, index.keyPattern()));
        LoadPlan plan = new LoadPlan(
                order.request(),
                state,
                repository::readableManifest,
                repository.clock().instant());
        steps.requireFit(plan, state);
        plan.requireFit();
        Optional<Manifest> newer = plan.stoppedBy();
        if (newer.isPresent()) {
            return new Outcome(Outcome.State.SUPERSEDED, newer.get(), false, null, null);
        }
        plan.held()
                .ifPresent(held ->
                        progress.note("This merge builds on the held version " + held + ", and has its data too."));
        made = new VersionBuilder(repository, steps, order, version, plan, progress).run();

        Optional<VersionChecks.Baseline> baseline = plan.baseline()
                .map(before -> new VersionChecks.Baseline(
                        before, plan.baselineManifest().orElse(null)));
        VersionChecks checks = new VersionChecks(job.checks(), made.manifest(), baseline);
        TableState after = release(made.manifest(), checks);

        Version kept = after.require(made.manifest().version());
        return new Outcome(
                Outcome.State.of(after, kept),
                made.manifest(),
                made.reused(),
                made.input(),
                kept.keyCount(made.manifest())
                        .filter(keys -> Stores.of(after.store()).can(Capability.WHOLE_TABLE))
                        .orElse(null),
                checks.changes(),
                kept.id().equals(version) ? made.manifest().bytesWritten() : 0);
    }

    /** Returns the table as it is then. */
    private TableState release(Manifest manifest, VersionChecks checks) {
        VersionId id = manifest.version();
        TableState before = repository.log().read().require(table);
        Version.Stage stage = before.require(id).stage();
        if (before.isBad(before.require(id))) {
            return stage == Version.Stage.ROLLED_BACK ? before : commit(new Change.Shun(table, id));
        }
        if (stage.isNew()) {
            refuseFor(
                    checks.beforeNodes(key ->
                            new VersionReader(repository, manifest).get(key).isPresent()),
                    manifest);
        }
        steps.willRelease(before.require(id));
        progress.at(RunStage.INGEST, 0);
        try {
            return new Switches(rollout.get())
                    .landWith(
                            order.request().options(),
                            table,
                            id,
                            job.retention(),
                            keys -> {
                                refuseFor(stage.isNew() ? checks.ofSize(keys) : List.of(), manifest);
                                progress.at(RunStage.SWITCH, 0);
                            },
                            steps::besides);
        } catch (FastLoadException e) {
            throw e.fault() == Fault.DATA ? afterBadCopy(e, id) : e;
        }
    }

    /** A version whose files are bad must be built again, and not resumed. */
    private FastLoadException afterBadCopy(FastLoadException failure, VersionId id) {
        SiteState after = repository
                .log()
                .commit(state -> state.table(table)
                                .flatMap(known -> known.version(id))
                                .filter(kept -> kept.stage() == Version.Stage.BUILT)
                                .isPresent()
                        ? List.of(new Change.Remove(table, id))
                        : List.of());
        return after.table(table)
                        .flatMap(known -> known.version(id))
                        .filter(kept -> kept.stage().isOnNodes())
                        .isPresent()
                ? new FastLoadException(
                        failure.code(), failure.problem() + "\nTo replace this version, add --rebuild", failure)
                : failure;
    }

    private void refuseFor(List<VersionChecks.Objection> objections, Manifest manifest) {
        if (objections.isEmpty()) {
            return;
        }
        commit(new Change.Refuse(
                table,
                manifest.version(),
                objections.stream()
                        .map(objection -> objection.reason().lines().findFirst().orElseThrow())
                        .collect(joining("; "))));
        throw new FastLoadException(
                objections.get(0).code(),
                objections.stream().map(VersionChecks.Objection::reason).collect(joining("\n")) + "\nThe source was "
                        + manifest.origin().source() + ", with "
                        + Units.count(manifest.origin().inputs().size(), "data file") + ". Nothing was switched."
                        + (manifest.version().equals(version)
                                ? ""
                                : " The input is unchanged, so the earlier build was reused.")
                        + " To serve this version as it is: fastload switch " + table + " " + manifest.version()
                        + " --force");
    }

    @CanIgnoreReturnValue
    private TableState commit(Change change) {
        return repository.log().commit(state -> List.of(change)).require(table);
    }
}
