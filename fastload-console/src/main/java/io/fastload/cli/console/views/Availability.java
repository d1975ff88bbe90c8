package io.fastload.cli.console.views;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.fastload.ingest.NodeApi;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.TableState;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.Slots;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the nodes' answers mean for each table's readers. */
final class Availability {
    private static final String CATCHES_UP =
            "It catches up by itself. If it does not, look at its agent's output, and at its disk on the cluster page.";

    private final Store store;
    /** Each primary, then its replicas. */
    private final List<List<Node>> shards;

    private record Node(NodeWatch.Seen seen, Map<TableName, NodeApi.TableStatus> tables) {
        static Node of(NodeWatch.Seen seen) {
            NodeApi.Status status = seen.answer().value();
            return new Node(
                    seen, status == null ? Map.of() : Maps.uniqueIndex(status.tables(), NodeApi.TableStatus::table));
        }

        Route route() {
            return seen.answer().node();
        }

        boolean isDown() {
            return seen.answer().value() == null;
        }

        /** The version that it has all its keys of, if any. */
        @Nullable
        VersionId serving(TableState table) {
            NodeApi.TableStatus status = tables.get(table.name());
            return status != null && status.whole() ? status.live() : null;
        }
    }

    Availability(List<NodeWatch.Seen> seen, Store store) {
        this.store = store;
        List<Node> nodes = seen.stream().map(Node::of).toList();
        shards = nodes.stream()
                .filter(node -> node.route().isPrimary())
                .map(primary -> Stream.concat(
                                Stream.of(primary),
                                nodes.stream()
                                        .filter(node -> primary.route()
                                                .id()
                                                .equals(node.route().replicaOf())))
                        .toList())
                .toList();
    }

    /** Of the slots, from 0 to 1. */
    double unreadableShare(TableState table) {
        return table.live().isEmpty()
                ? 0
                : shareOf(shards.stream()
                        .filter(shard -> isUnreadable(shard, table))
                        .toList());
    }

    List<Finding> findings(TableState table) {
        List<Finding> findings = new ArrayList<>();
        for (List<Node> shard : table.live().isEmpty() ? List.<List<Node>>of() : shards) {
            List<Node> down = shard.stream().filter(Node::isDown).toList();
            List<Node> behind = shard.stream()
                    .filter(node -> !node.isDown() && !table.live().equals(Optional.ofNullable(node.serving(table))))
                    .toList();
            if (shard.get(0).seen().storeProblem() != null) {
                findings.add(new Finding(
                        Health.UNREADABLE,
                        "store_down",
                        Stores.of(store).label() + " does not answer on " + namesOf(shard) + ": "
                                + shard.get(0).seen().storeProblem() + ".",
                        keysOf(shard) + " cannot be read, and no table can be loaded.",
                        "Start " + Stores.of(store).label() + " there."));
            } else if (!down.isEmpty()) {
                findings.add(ofDown(shard, down, table));
            }
            if (!behind.isEmpty()) {
                findings.add(ofBehind(shard, behind, table));
            }
        }
        return findings;
    }

    private boolean isUnreadable(List<Node> shard, TableState table) {
        return Stores.of(store).can(Capability.SERVED_BY_AGENT)
                ? shard.stream().allMatch(node -> node.serving(table) == null)
                : shard.get(0).seen().storeProblem() != null;
    }

    private Finding ofDown(List<Node> shard, List<Node> down, TableState table) {
        String advice =
                "Start the agent. If its machine is lost, replace the node in the site file, and run: fastload route --apply";
        String text = capital(namesOf(down)) + (down.size() == 1 ? " is down" : " are down");
        if (!Stores.of(store).can(Capability.SERVED_BY_AGENT)) {
            return new Finding(
                    Health.DEGRADED,
                    "node_down",
                    "The agent of " + namesOf(down) + " is down.",
                    "Clients read from " + Stores.of(store).label()
                            + " as before, if that runs there. No table can be loaded.",
                    "Start the agent.");
        }
        if (isUnreadable(shard, table)) {
            return new Finding(
                    Health.UNREADABLE,
                    "node_down",
                    text + (shard.size() == 1 ? ", and has no replica." : "."),
                    keysOf(shard) + " cannot be read"
                            + (down.size() == shard.size() ? ", and no table can switch." : "."),
                    advice);
        }
        return new Finding(
                Health.DEGRADED,
                "node_down",
                text + ".",
                "Every key can be read, since "
                        + namesOf(shard.stream()
                                .filter(node -> node.serving(table) != null)
                                .toList()) + " has a copy. Loads go on.",
                advice);
    }

    private Finding ofBehind(List<Node> shard, List<Node> behind, TableState table) {
        String text = capital(namesOf(behind)) + (behind.size() == 1 ? " lacks" : " lack") + " the live version.";
        if (isUnreadable(shard, table)) {
            return new Finding(Health.UNREADABLE, "node_behind", text, keysOf(shard) + " cannot be read.", CATCHES_UP);
        }
        boolean covered =
                shard.stream().anyMatch(node -> table.live().equals(Optional.ofNullable(node.serving(table))));
        return new Finding(
                Health.DEGRADED,
                "node_behind",
                text,
                covered
                        ? "Cluster clients are sent to a node that has it."
                        : keysOf(shard) + " are read from an earlier version.",
                CATCHES_UP);
    }

    private static String keysOf(List<Node> shard) {
        double share = shareOf(List.of(shard));
        return share == 1 ? "The keys" : "About " + Math.max(1, Math.round(100 * share)) + "% of the keys";
    }

    private static double shareOf(List<List<Node>> some) {
        return some.stream()
                .mapToDouble(
                        shard -> (double) shard.get(0).route().slots().stream().count() / Slots.COUNT)
                .sum();
    }

    private static String namesOf(List<Node> nodes) {
        return nodes.stream().map(node -> "node " + node.route().id()).collect(joining(" and "));
    }

    private static String capital(String names) {
        return "N" + names.substring(1);
    }
}
