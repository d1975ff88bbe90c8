package io.fastload.cli.console.views;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.fastload.cli.site.Site;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.admin.AgentMark;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.routing.Route;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The nodes as they answer now, and the version that each table should have on them. */
public record Cluster(
        List<Member> nodes,
        Map<TableName, VersionId> live,
        @Nullable String warning) {
    /** @param health up, lagging, down, or idle for the embedded node while no agent runs */
    public record Member(
            String id,
            String address,
            String slots,
            @Nullable String replicaOf,
            String health,
            @Nullable String problem,
            NodeApi.@Nullable Usage usage,
            List<NodeApi.TableStatus> tables,
            List<TableName> lagging) {}

    /** Without the other tables, and without problems, which may name them. */
    public Cluster only(Predicate<TableName> seen) {
        return new Cluster(
                nodes.stream()
                        .map(node -> new Member(
                                node.id,
                                node.address,
                                node.slots,
                                node.replicaOf,
                                node.health,
                                null,
                                null,
                                node.tables.stream()
                                        .filter(table -> seen.test(table.table()))
                                        .toList(),
                                node.lagging.stream().filter(seen).toList()))
                        .toList(),
                Maps.filterKeys(live, seen::test),
                null);
    }

    public static Cluster of(Site site) {
        SiteState state = site.state();
        return of(site, state, new NodeWatch(site).look(state));
    }

    static Cluster of(Site site, SiteState state, List<NodeWatch.Seen> nodes) {
        return new Cluster(
                nodes.stream()
                        .filter(seen -> !seen.answer().node().equals(Route.NONE))
                        .map(seen -> member(seen, state, site))
                        .toList(),
                state.live(),
                site.unappliedRouting(state)
                        .orElse(site.nodes().areNone() ? "This site has no nodes, and serves only its sinks." : null));
    }

    private static Member member(NodeWatch.Seen seen, SiteState state, Site site) {
        Nodes.Answer<NodeApi.Status> answer = seen.answer();
        Route node = answer.node();
        NodeApi.Status status = answer.value();
        String address = node.isEmbedded()
                ? site.embeddedAgent().map(AgentMark.Addresses::redis).orElse("")
                : node.address();
        if (status == null) {
            return new Member(
                    node.id(),
                    address,
                    node.slots().toString(),
                    node.replicaOf(),
                    "down",
                    requireNonNull(answer.failure()).problem(),
                    null,
                    List.of(),
                    List.of());
        }
        List<TableName> lagging = state.tables().stream()
                .filter(table -> status.lags(table))
                .map(TableState::name)
                .toList();
        return new Member(
                node.id(),
                address,
                node.slots().toString(),
                node.replicaOf(),
                seen.storeProblem() != null
                        ? "down"
                        : !lagging.isEmpty() ? "lagging" : address.isEmpty() ? "idle" : "up",
                seen.storeProblem(),
                status.usage(),
                status.tables(),
                lagging);
    }
}
