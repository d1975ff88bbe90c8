package io.fastload.cli.command;

import com.google.common.collect.ImmutableMap;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Grid;
import io.fastload.ingest.rollout.Rerouting;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

final class RouteCommand implements Command {
    @Override
    public Help help() {
        return new Help(
                "route",
                List.of(),
                "Show the routing table, or change it to the site file's nodes",
                "--conf site.yaml --apply",
                List.of(Command.flag(
                        "apply", "Have the nodes fetch their new slots, then put the site file's nodes in force")));
    }

    @Override
    public void run(Invocation call) {
        Site site = call.site();
        RoutingTable before = site.routing(site.state());
        if (call.has("apply")) {
            if (site.settings().hasEmbeddedNode()) {
                throw call.wrong("apply", "takes the nodes from the site file, and there are none. Pass --conf");
            }
            site.requireRepository();
            new Rerouting(call.rollout()).apply(site.settings().routing().nodes());
        }
        SiteState state = site.state();
        RoutingTable routing = site.routing(state);
        List<String> pending = site.settings().hasEmbeddedNode()
                ? List.of()
                : changes(routing, site.settings().routing());

        Grid grid = new Grid().row("NODE", "ADDRESS", "ADMIN", "SLOTS");
        routing.nodes()
                .forEach(node -> grid.row(
                        node.id(),
                        node.equals(Route.NONE) ? "-" : node.isEmbedded() ? "embedded" : node.address(),
                        node.isEmbedded() ? "-" : node.admin(),
                        roleOf(node)));
        List<String> lines = new ArrayList<>(List.of("Routing table " + routing.number() + " is in force."));
        changes(before, routing).forEach(change -> lines.add("  " + change));
        lines.addAll(grid.lines());
        if (state.proposal() != null) {
            lines.add(
                    "Routing table " + state.proposal().number() + " is proposed, and nodes fetch what it gives them.");
        }
        if (!pending.isEmpty()) {
            lines.add("The site file differs:");
            pending.forEach(change -> lines.add("  " + change));
            lines.addAll(List.of("Start the agents of any new nodes, then:", "  " + call.suggest("route", "--apply")));
        }
        call.report(
                ImmutableMap.of(
                        "number",
                        routing.number(),
                        "nodes",
                        routing.nodes(),
                        "proposed",
                        state.proposal() != null,
                        "changes",
                        pending),
                lines);
    }

    static String roleOf(Route node) {
        return node.isPrimary() ? node.slots().toString() : "replica of " + node.replicaOf();
    }

    private static List<String> changes(RoutingTable from, RoutingTable to) {
        List<String> changes = new ArrayList<>();
        for (Route node : to.nodes()) {
            Optional<Route> old = from.lineOf(node);
            if (!old.equals(Optional.of(node))) {
                changes.add(
                        (old.isEmpty() ? "add " : "change ") + node.id() + ": " + node.address() + ", " + roleOf(node));
            }
        }
        from.nodes().stream()
                .filter(node -> to.lineOf(node).isEmpty())
                .forEach(node -> changes.add("remove " + node.id() + (node.isEmbedded() ? "" : ": " + node.address())));
        return changes;
    }
}
