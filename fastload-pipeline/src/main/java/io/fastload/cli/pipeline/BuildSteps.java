package io.fastload.cli.pipeline;

import io.fastload.mr.merge.Layers;
import io.fastload.mr.source.Input;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Accounting;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.Origin;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.manifest.Written;
import io.fastload.sst.plan.internal.LoadPlan;
import io.fastload.sst.routing.RoutingTable;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a load needs of its source, its engine and its store. The rest of a load is the same whatever builds its files. */
interface BuildSteps {
    /**
     * A load's own rows.
     *
     * @param runs the one that it wrote, or for a full load, any that it shares and its difference from them
     */
    record Product(
            Origin origin,
            Accounting accounting,
            List<SortedRun> runs,
            List<Long> slotKeys,
            Manifest.StoreParts parts,
            Written written) {}

    /** The source as it has been planned. */
    interface Planned extends Layers.Folder {
        /** The same for two loads that would build the same rows. Empty if that cannot be known. */
        String digest();

        /** Null if there is nothing to tell of it. */
        @Nullable
        Input input();

        Product build(LoadPlan plan);
    }

    /** Refuses, before the source is looked at, a load that the store cannot take. */
    void requireFit(LoadPlan plan, SiteState state);

    /** What the commit that ends the load also changes. */
    default List<Change> besides(SiteState state) {
        return List.of();
    }

    /** The routing table that files are cut for. */
    RoutingTable routing(SiteState state);

    /** Is asked as a version is added to the log, and may refuse it. */
    default void requireRoom(SiteState state, List<Change> adding, Manifest version) {}

    /** Is told of the version before it can go live. */
    default void willRelease(Version version) {}

    /** Plans the source and uses it. It does both again if the source turns out to need another way of reading. */
    <T> T withSource(Function<Planned, T> use) throws IOException;
}
