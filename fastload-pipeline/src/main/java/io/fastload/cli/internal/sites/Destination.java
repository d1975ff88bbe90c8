package io.fastload.cli.internal.sites;

import io.fastload.ingest.rollout.Rollout;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import java.util.List;
import java.util.function.Function;

/** A site as a copy needs it. */
public interface Destination {
    String name();

    Repository repository();

    /** Fails if the repository has gone, as when it is not mounted, since it would look like one with no tables. */
    SiteState state();

    Rollout nodes();

    RoutingTable routing(SiteState state);

    /** Of a copy, in bytes a second. */
    long rate();

    int threads();

    /** Refuses a site that can take no copy now. */
    void requireFit();

    /** As {@link io.fastload.cli.internal.checks.TeamBytes#requireRoom}. */
    void requireRoom(SiteState state, List<Change> adding, Manifest version, Retention retention, boolean switches);

    /** Opens sites by their names. */
    interface Finder {
        <T> T with(String name, Function<Destination, T> use);
    }
}
