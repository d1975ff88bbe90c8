package io.fastload.cli.console.views;

import io.fastload.cli.console.views.internal.Watch;
import io.fastload.cli.site.Site;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.routing.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes as they answer now. One that hangs counts as down. */
final class NodeWatch {
    /** @param storeProblem why a store that has a server of its own cannot be reached there */
    record Seen(
            Nodes.Answer<NodeApi.Status> answer, @Nullable String storeProblem) {}

    private final Site site;
    private final Watch<Route, Seen> watch = new Watch<>(
            seen -> seen.answer().failure() != null || seen.storeProblem() != null,
            node -> new Seen(
                    new Nodes.Answer<>(node, null, new FastLoadException(Fault.UNAVAILABLE, "it does not answer")),
                    null));

    NodeWatch(Site site) {
        this.site = site;
    }

    List<Seen> look(SiteState state) {
        Nodes nodes = site.nodes();
        return watch.look(nodes.routing().nodes(), state.entries(), node -> {
            Nodes.Answer<NodeApi.Status> answer = nodes.askOne(node, NodeApi::status);
            boolean hasServer = answer.value() != null
                    && !Stores.of(site.settings().store()).can(Capability.SERVED_BY_AGENT);
            FastLoadException failure =
                    hasServer ? nodes.askOne(node, NodeApi::checkStore).failure() : null;
            return new Seen(answer, failure != null && failure.fault() == Fault.UNAVAILABLE ? failure.problem() : null);
        });
    }
}
