package io.fastload.cli.pipeline;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.Job;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.source.Input;
import io.fastload.rules.mapping.Field;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.manifest.Written;
import io.fastload.sst.plan.internal.LoadPlan;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.internal.LoadHistory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first half of a load: it makes a version and adds it to the log, or finds one that was made from the same. */
final class VersionBuilder {
    /** @param reused whether an earlier run built its files */
    record Made(Manifest manifest, boolean reused, @Nullable Input input) {}

    private final Repository repository;
    private final BuildSteps steps;
    private final Order order;
    private final Job job;
    private final VersionId version;
    private final LoadPlan plan;
    private final Progress progress;

    VersionBuilder(
            Repository repository, BuildSteps steps, Order order, VersionId version, LoadPlan plan, Progress progress) {
        this.repository = repository;
        this.steps = steps;
        this.order = order;
        this.version = version;
        this.plan = plan;
        this.progress = progress;
        job = order.job();
    }

    @CanIgnoreReturnValue
    Made run() throws IOException {
        return steps.withSource(this::obtain);
    }

    private Made obtain(BuildSteps.Planned source) {
        List<String> shared = plan.sharedFields(
                job.rules().options().sharesKeys()
                        ? requireNonNull(source.input()).compile(job.rules()).fields().stream()
                                .map(Field::name)
                                .toList()
                        : null);
        if (shared != null) {
            repository.log().read().checkClaim(job.table(), job.keyPattern(), shared);
        }
        Optional<LoadPlan.Reuse> reuse = plan.reuse(source.digest())
                .filter(found -> found instanceof LoadPlan.Reuse.Whole
                        || job.checks().maxChanged() == null
                        || changesOfRedating(found.manifest()) != null);
        Optional<Manifest> earlier = reuse.map(LoadPlan.Reuse::manifest);
        if (reuse.filter(LoadPlan.Reuse.Whole.class::isInstance).isPresent()) {
            return new Made(earlier.orElseThrow(), true, source.input());
        }
        BuildSteps.Product product = earlier.map(this::redated).orElseGet(() -> source.build(plan));
        Layers layers = layers(product, source);
        progress.at(RunStage.PUBLISH, 0);
        Manifest manifest = new Manifest(
                job.table(),
                version,
                repository.clock().instant(),
                job.keyPattern(),
                product.origin(),
                product.accounting(),
                layers.runs(),
                layers.slotKeys(),
                job.merges(),
                layers.floorHour(),
                layers.newestHour(),
                product.parts(),
                written(product));
        repository.publish(manifest);
        Version.Traits traits = plan.traitsOf(
                        manifest,
                        Origins.content(order, requireNonNull(product.origin().rowSum())),
                        earlier.map(Manifest::version).orElse(null))
                .sharing(shared);
        repository.log().commit(state -> {
            List<Change> adding = addition(state, traits);
            steps.requireRoom(state, adding, manifest);
            return adding;
        });
        new LoadHistory(repository).add(manifest);
        return new Made(manifest, earlier.isPresent(), source.input());
    }

    private BuildSteps.Product redated(Manifest earlier) {
        Written before = earlier.written();
        return new BuildSteps.Product(
                earlier.origin().at(order.dataTime()),
                earlier.accounting(),
                earlier.baseRuns(),
                earlier.slotKeys(),
                earlier.parts(),
                Written.of(
                        before.baseCompression(),
                        changesOfRedating(earlier),
                        null,
                        before.firstKey(),
                        before.profile()));
    }

    /** Null unless they are those of the earlier build, which had no merges on top. */
    private @Nullable KeyChanges changesOfRedating(Manifest earlier) {
        if (!plan.kept().isEmpty()) {
            return null;
        }
        return earlier.version().equals(plan.base())
                ? KeyChanges.NONE
                : earlier.written().changesFrom(plan.base());
    }

    /** Fills in what the build had no need to find out. */
    private Written written(BuildSteps.Product product) {
        Written own = product.written();
        Optional<Manifest> before = plan.baselineManifest();
        VersionId baseline = plan.baseline().map(Version::id).orElse(null);
        KeyChanges changes = own.changes();
        if (changes == null
                && Stores.of(product.parts().store()).can(Capability.DIFF)
                && (plan.baseline().isEmpty()
                        || before.filter(other -> !other.keyPattern().equals(job.keyPattern()))
                                .isPresent())) {
            changes = new KeyChanges(
                    product.accounting().keys(),
                    0,
                    plan.baseline()
                            .flatMap(other -> other.keyCount(before.orElse(null)))
                            .orElse(0L));
        }
        Written base = job.merges()
                ? before.map(Manifest::written).orElse(Written.of(own.baseCompression(), null, null, null, List.of()))
                : own;
        return new Written(
                base.baseCompression(),
                changes,
                baseline,
                job.merges() ? null : own.wholeBecause(),
                own.firstKey(),
                own.profile(),
                base.baseMeans());
    }

    /** Puts the load's own rows together with what is kept of the versions before it. */
    private Layers layers(BuildSteps.Product product, Layers.Folder folder) {
        List<SortedRun> runs =
                product.runs().stream().map(each -> each.at(plan.hour())).toList();
        SortedRun run = runs.get(0);
        if (!Stores.of(product.parts().store()).can(Capability.LAYERS)) {
            return Layers.only(run, product.slotKeys(), folder);
        }
        return job.merges()
                ? Layers.merging(run, product.slotKeys(), plan.baselineManifest(), folder)
                : Layers.replacing(runs, product.slotKeys(), plan.under(), plan.keepAfter(), folder);
    }

    /** A new build takes the place of those that never reached the nodes. */
    private List<Change> addition(SiteState state, Version.Traits traits) {
        List<Change> changes = new ArrayList<>();
        if (!steps.routing(state).equals(state.routing())) {
            changes.add(new Change.SetRouting(steps.routing(state)));
        }
        changes.add(new Change.Add(job.table(), version, job.keyPattern(), traits));
        state.table(job.table()).stream()
                .flatMap(known -> known.versions().stream())
                .filter(earlier -> earlier.stage() == Version.Stage.BUILT)
                .forEach(earlier -> changes.add(new Change.Remove(job.table(), earlier.id())));
        return changes;
    }
}
