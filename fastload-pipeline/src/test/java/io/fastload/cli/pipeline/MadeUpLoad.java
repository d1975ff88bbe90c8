package io.fastload.cli.pipeline;

import io.fastload.ingest.rollout.Rollout;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.merge.Folding;
import io.fastload.mr.record.Tally;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.sst.Json;
import io.fastload.sst.Store;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.manifest.Accounting;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.Origin;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.manifest.Written;
import io.fastload.sst.plan.internal.LoadPlan;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.SlotRange;
import io.fastload.sst.routing.Slots;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The real load, for the simulation. Only its files are made up: they are empty, and each claims the same few keys. */
public final class MadeUpLoad implements BuildSteps, BuildSteps.Planned {
    private static final Progress UNWATCHED = new Progress() {
        @Override
        public void at(String stage, double done) {}

        @Override
        public void note(String message) {}
    };

    private final Order order;
    private final VersionId version;
    private final long rows;
    private final Map<Integer, Long> slotKeys;
    private final Consumer<String> writeFile;
    private int files;

    /**
     * @param rows loads with the same number have the same input
     * @param writeFile gets each file's name in the repository
     */
    public MadeUpLoad(
            Order order, VersionId version, long rows, Map<Integer, Long> slotKeys, Consumer<String> writeFile) {
        this.order = order;
        this.version = version;
        this.rows = rows;
        this.slotKeys = slotKeys;
        this.writeFile = writeFile;
    }

    /** The caller holds the table's lock. */
    public Outcome run(Repository repository, Rollout rollout) throws IOException {
        return new Load(repository, () -> rollout, this, order, version, UNWATCHED).run();
    }

    @Override
    public void requireFit(LoadPlan plan, SiteState state) {}

    @Override
    public RoutingTable routing(SiteState state) {
        return state.routing();
    }

    @Override
    public <T> T withSource(Function<Planned, T> use) {
        return use.apply(this);
    }

    @Override
    public String digest() {
        return rows + " " + (order.job().merges() ? "merge " + order.dataTime() : "full");
    }

    @Override
    public Input input() {
        return null;
    }

    @Override
    public Product build(LoadPlan plan) {
        Report report = write();
        int keys = slotKeys.size();
        return new Product(
                new Origin(
                        "simulation",
                        order.dataTime(),
                        Json.tree(Map.of()),
                        digest(),
                        List.of(),
                        null,
                        List.of(),
                        rows),
                new Accounting(keys, 0, 0, keys, 0, 0, List.of(), Map.of()),
                List.of(new SortedRun(report.files(), 0, 0, null)),
                report.keysBySlot(),
                new Manifest.StoreParts(Store.BUILTIN, null, null),
                Written.UNKNOWN);
    }

    @Override
    public Report fold(Folding folding) {
        return write();
    }

    private Report write() {
        SstFile file = new SstFile(
                version,
                "part-" + files++ + ".sst",
                0,
                "00000000",
                slotKeys.size(),
                0,
                new SlotRange(0, Slots.COUNT - 1),
                "00",
                "01");
        writeFile.accept("tables/" + order.job().table() + "/" + version + "/" + file.name());
        return new Report(List.of(file), slotKeys, 0, Tally.NONE);
    }
}
