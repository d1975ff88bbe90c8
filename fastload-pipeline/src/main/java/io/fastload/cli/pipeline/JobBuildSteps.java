package io.fastload.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import io.fastload.cli.config.Job;
import io.fastload.cli.internal.checks.StoreChecks;
import io.fastload.cli.internal.checks.TeamBytes;
import io.fastload.cli.internal.sinks.SinkChecks;
import io.fastload.cli.internal.sites.RolloutRecords;
import io.fastload.cli.site.Scratch;
import io.fastload.cli.site.Site;
import io.fastload.mr.Build;
import io.fastload.mr.Built;
import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.internal.engines.Engines;
import io.fastload.mr.merge.Folding;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.Source;
import io.fastload.rules.mapping.Field;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.Store;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.store.StoreType;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SinkChange;
import io.fastload.sst.log.Sinks;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Indexes;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.plan.internal.DifferencePlan;
import io.fastload.sst.plan.internal.LoadPlan;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds a version's files from the job's source, with its engine. */
final class JobBuildSteps implements BuildSteps {
    private static final String FORMAT = "fastload.format";

    private final Site site;
    private final Order order;
    private final Job job;
    private final VersionId version;
    private final Progress progress;
    /** Of the input as first planned, which is how a rerun will see it. */
    private @Nullable String firstDigest;

    /** Why the version may have no typed rows and no difference, if it may not. */
    private @Nullable String obstacle;

    JobBuildSteps(Site site, Order order, VersionId version, Progress progress) {
        this.site = site;
        this.order = order;
        this.version = version;
        this.progress = progress;
        job = order.job();
    }

    @Override
    public void requireFit(LoadPlan plan, SiteState state) {
        Store store = site.settings().store();
        StoreChecks.requireFit(job, store);
        site.requireAllowed(job);
        SinkChecks.requireFit(job, site, state, job.merges() ? plan.baselineManifest() : Optional.empty());
        state.table(job.table()).filter(known -> job.setsSinks()).ifPresent(this::warnOfDroppedSinks);
        state.table(job.table()).ifPresent(StoreChecks::requireNoHold);
        plan.superseding().filter(newer -> !order.has(Order.Flag.ALLOW_OLDER)).ifPresent(StoreChecks::requireRoomUnder);
        if (!Stores.of(store).can(Capability.SERVED_BY_AGENT)) {
            site.nodes().requireServers(store);
        }
    }

    @Override
    public void requireRoom(SiteState state, List<Change> adding, Manifest manifest) {
        site.settings()
                .teamOf(job.table())
                .ifPresent(team -> new TeamBytes(site.repository(), team)
                        .requireRoom(state, adding, manifest, job.retention(), !order.has(Order.Flag.NO_SWITCH)));
    }

    @Override
    public void willRelease(Version released) {
        if (!job.rollout().isEmpty()) {
            new RolloutRecords(site.repository()).open(job.table(), released, job.rollout(), job.webhooks());
        }
    }

    private void warnOfDroppedSinks(TableState table) {
        table.sinks().list().stream()
                .filter(sink -> job.sinks().stream().noneMatch(use -> use.name().equals(sink.name())))
                .forEach(sink -> progress.note("Warning: this job does not name the sink " + sink.name() + ", so "
                        + table.name() + " will no longer be sent there. What the sink has stays."));
    }

    @Override
    public List<Change> besides(SiteState state) {
        SinkChange.Choose chosen = SinkChecks.choices(job, site.settings());
        Sinks before = state.require(job.table()).sinks();
        return job.setsSinks() && !chosen.from(before).equals(before) ? List.of(chosen) : List.of();
    }

    @Override
    public RoutingTable routing(SiteState state) {
        return site.routing(state);
    }

    @Override
    public <T> T withSource(Function<Planned, T> use) throws IOException {
        obstacle = Stores.of(site.settings().store()).can(Capability.LAYERS) ? obstacleToFormat3() : null;
        // The same name every time, so that the next load removes what a killed one staged.
        String stagingName = "fastload-" + job.table() + "-"
                + Hashing.sha256()
                        .hashString(site.repository().location(), UTF_8)
                        .toString()
                        .substring(0, 8);
        try (Source source = site.sourceOf(job, stagingName);
                Scratch scratch = new Scratch(site.home())) {
            return job.applying(() -> new Demand(job.rules(), Map.of(), false).satisfy(source, input -> {
                if (firstDigest == null) {
                    job.requireFit(input.schema());
                    SinkChecks.requireFields(
                            job,
                            site.settings(),
                            input.compile(job.rules()).fields().stream()
                                    .map(Field::name)
                                    .toList());
                    job.warnings(input).forEach(warning -> progress.note("Warning: " + warning));
                }
                if (firstDigest == null || input.exportReason() != null) {
                    firstDigest =
                            Origins.digest(order, input, source.snapshot(input).id(), site.settings(), site.hadoop());
                }
                return use.apply(new PlannedJob(source, input, firstDigest, destination(scratch)));
            }));
        }
    }

    /** Null if the version may have typed rows and a difference. */
    private @Nullable String obstacleToFormat3() {
        String format = site.hadoop().getTrimmed(FORMAT, "3");
        if (!format.matches("[23]")) {
            throw new FastLoadException(Fault.USAGE, FORMAT + " must be 2 or 3, and is " + format);
        }
        if (format.equals("2")) {
            return FORMAT + " is 2";
        }
        List<String> tooOld = site.nodes().tooOldForNewVersions();
        return tooOld.isEmpty()
                ? null
                : "the agent of " + String.join(" and of ", tooOld) + " is too old for typed rows and differences";
    }

    private Destination destination(Scratch scratch) {
        Repository repository = site.repository();
        RoutingTable routing = routing(site.state());
        return new Destination(
                job.table(),
                version,
                repository.folderOf(job.table(), version),
                routing.boundaries(),
                scratch.folder(),
                Stores.of(site.settings().store()).layout(routing),
                job.compression(),
                job.ttl() == null
                        ? null
                        : repository.clock().instant().plus(job.ttl()).truncatedTo(ChronoUnit.MILLIS));
    }

    private final class PlannedJob implements Planned {
        private final Source source;
        private final Input input;
        private final String digest;
        private final Destination destination;
        private final Layers.Folder fold;

        PlannedJob(Source source, Input input, String digest, Destination destination) {
            this.source = source;
            this.input = input;
            this.digest = digest;
            this.destination = destination;
            fold = Engines.of(site.hadoop()).folder(site.repository(), destination, progress);
        }

        @Override
        public String digest() {
            return digest.isEmpty() || obstacle == null ? digest : digest + "-2";
        }

        @Override
        public Input input() {
            return input;
        }

        @Override
        public Product build(LoadPlan plan) {
            StoreType store = Stores.of(destination.layout().store());
            if (obstacle != null) {
                boolean keepsFormat3 = job.merges()
                        ? plan.baselineManifest()
                                .filter(parent -> parent.format() > Json.FORMAT)
                                .isPresent()
                        : plan.kept().stream().anyMatch(run -> !run.schemas().isEmpty());
                progress.note("This load is stored as release 0.1 stores it, because " + obstacle + "."
                        + (keepsFormat3
                                ? " Release 0.1 still cannot read the version, which keeps typed rows or a difference of earlier loads."
                                : ""));
            }
            Built built = new Build(
                            job.rules(),
                            job.keyPattern(),
                            obstacle == null ? destination : destination.printed(),
                            site.hadoop(),
                            progress)
                    .from(
                            source,
                            input,
                            new Build.Sharing(
                                    site.repository().location(),
                                    store.can(Capability.DIFF) ? comparisons(plan) : DifferencePlan.NONE,
                                    requireNonNullElse(job.checks().maxBytes(), Long.MAX_VALUE),
                                    fold));
            Report indexFiles = built.indexFiles();
            List<SortedRun> indexRuns = built.runs().indexes();
            return new Product(
                    Origins.of(order, built, digest(), plan.baselineManifest()),
                    built.accounting(),
                    built.runs().table(),
                    built.slotKeys(),
                    new Manifest.StoreParts(
                            destination.layout().store(),
                            indexFiles == null
                                    ? null
                                    : new Indexes(
                                            Recipe.indexesOf(job.rules()),
                                            indexRuns.get(0),
                                            indexFiles.keysBySlot(),
                                            indexRuns.subList(1, indexRuns.size())),
                            store.can(Capability.SERVED_BY_AGENT)
                                    ? null
                                    : new SortedRun(built.memberFiles(), 0, 0, destination.expiresAt())),
                    built.runs().written());
        }

        /** Looking a merge's keys up in files that are not local means copying those whole, so that is done only for a check that needs it. */
        private DifferencePlan comparisons(LoadPlan plan) {
            if (!job.merges()) {
                return DifferencePlan.ofFullLoad(
                        plan, new DifferencePlan.Files(job.compression(), Recipe.indexesOf(job.rules()), obstacle));
            }
            return site.repository().storage().localPath("").isPresent()
                            || job.checks().maxChanged() != null
                    ? DifferencePlan.ofMerge(plan)
                    : DifferencePlan.NONE;
        }

        @Override
        public Report fold(Folding folding) {
            return fold.fold(folding);
        }
    }
}
