package io.fastload.cli.command;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.fastload.cli.console.schedule.internal.Heartbeat;
import io.fastload.cli.internal.sinks.SinkLag;
import io.fastload.cli.internal.sites.AllSites;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Grid;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.admin.AgentMark;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.rules.Spelling;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.SlotSet;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class StatusCommand implements Command {
    private record NodeRow(
            String id,
            String address,
            SlotSet slots,
            @Nullable String replicaOf,
            boolean reachable,
            @Nullable String problem) {}

    /**
     * @param nodes the version that each reachable node serves, by its id
     * @param lagging the reachable nodes that do not serve the live version whole
     * @param waiting the prepared versions, newest first
     */
    private record TableRow(
            TableName table,
            @Nullable VersionId version,
            long keys,
            long bytes,
            @Nullable LocalDateTime dataTime,
            Map<String, @Nullable VersionId> nodes,
            List<String> lagging,
            List<VersionId> waiting,
            List<String> warnings,
            TableState.@Nullable Hold hold,
            @Nullable Instant expiresAt,
            List<SinkLag> sinks) {}

    @Override
    public Help help() {
        return new Help(
                "status",
                List.of("[TABLE]"),
                "Show what each node serves",
                "passenger",
                List.of(Command.flag(
                        "all-sites", "Also show the version that each site under sites serves, and the rollouts")));
    }

    @Override
    public void run(Invocation call) {
        Site site = call.site();
        site.requireRepository();
        site.repository().log().prove(Set.of());
        site.unappliedRouting(site.state()).ifPresent(call.terminal()::say);
        Heartbeat.silence(site.repository(), site.repository().clock().instant())
                .ifPresent(call.terminal()::say);
        List<TableState> tables = call.optionalArgument(0)
                .map(name -> List.of(site.table(name)))
                .orElseGet(() -> site.state().tables());
        List<Nodes.Answer<NodeApi.Status>> answers =
                site.nodes().areNone() ? List.of() : site.nodes().ask(NodeApi::status);
        List<NodeRow> nodes =
                answers.stream().map(answer -> describe(answer, site)).toList();
        List<TableRow> rows =
                tables.stream().map(table -> describe(table, answers, site)).toList();

        Grid nodeGrid = new Grid().row("NODE", "ADDRESS", "SLOTS", "STATE");
        nodes.forEach(node -> nodeGrid.row(
                node.id(),
                node.address().isEmpty() ? "-" : node.address(),
                node.replicaOf() == null ? node.slots() : "replica of " + node.replicaOf(),
                !node.reachable()
                        ? "down: " + node.problem()
                        : node.address().isEmpty()
                                ? "no agent runs. For Redis clients: " + call.suggest("agent")
                                : "up"));
        Grid tableGrid = new Grid().row("TABLE", "LIVE VERSION", "DATA FOR", "KEYS", "SIZE", "SERVED BY");
        for (TableRow row : rows) {
            tableGrid.row(
                    row.table(),
                    requireNonNullElse(row.version(), "none"),
                    row.dataTime() == null ? "-" : Units.dataTime(row.dataTime()),
                    Units.count(row.keys()),
                    Units.bytes(row.bytes()),
                    row.version() == null || nodes.isEmpty()
                            ? "-"
                            : nodes.stream()
                                    .map(node -> node.id() + standing(row, node))
                                    .collect(joining(", ")));
        }
        Optional<AllSites.Standing> sites = call.has("all-sites")
                ? Optional.of(new AllSites(site).standing(Lists.transform(tables, TableState::name)))
                : Optional.empty();
        Map<String, Object> json = new LinkedHashMap<>(ImmutableMap.of("tables", rows, "nodes", nodes));
        sites.ifPresent(all -> json.putAll(ImmutableMap.of("sites", all.sites(), "rollouts", all.rollouts())));
        call.report(
                json,
                ImmutableList.<String>builder()
                        .addAll(rows.isEmpty() ? List.of("No tables yet.") : tableGrid.lines())
                        .addAll(rows.stream().flatMap(StatusCommand::remarks).toList())
                        .addAll(tables.stream()
                                .map(table -> Stores.of(table.store()))
                                .filter(store -> !store.can(Capability.WHOLE_TABLE))
                                .limit(1)
                                .map(store -> "Keys and size are those of each table's latest load into "
                                        + store.label() + ".")
                                .toList())
                        .add("")
                        .addAll(
                                nodes.isEmpty()
                                        ? List.of("This site has no nodes, and serves only its sinks.")
                                        : nodeGrid.lines())
                        .addAll(sites.map(StatusCommand::linesOf).orElse(List.of()))
                        .build());
    }

    private static List<String> linesOf(AllSites.Standing all) {
        Grid grid = new Grid().row("TABLE", "SITE", "LIVE VERSION");
        all.sites()
                .forEach(each -> grid.row(
                        each.table(),
                        each.site(),
                        each.problem() != null
                                ? "unknown: "
                                        + each.problem().lines().findFirst().orElse("")
                                : Objects.toString(each.version(), "none")
                                        + (each.held() ? ", held" : "")
                                        + (each.bad() ? ", ROLLED BACK at home" : "")));
        return Streams.concat(
                        Stream.of(""),
                        grid.lines().stream(),
                        all.rollouts().stream().map(AllSites.Underway::message))
                .toList();
    }

    private static String standing(TableRow table, NodeRow node) {
        VersionId served = table.nodes().get(node.id());
        if (!table.lagging().contains(node.id())) {
            return node.reachable() ? "" : " (down)";
        }
        return " (LAGS: "
                + (served == null ? "not loaded" : served.equals(table.version()) ? "incomplete" : "still " + served)
                + ")";
    }

    private static Stream<String> remarks(TableRow row) {
        List<String> remarks = new ArrayList<>();
        if (row.hold() != null) {
            remarks.add("held by " + row.hold().by() + " since "
                    + Units.time(row.hold().at())
                    + (row.hold().reason().isEmpty() ? "" : ": " + row.hold().reason()));
        }
        row.waiting().stream().limit(1).forEach(version -> remarks.add("version " + version + " waits for a switch"));
        row.sinks()
                .forEach(sink -> remarks.add("sink " + sink.label()
                        + (sink.current()
                                ? " is up to date"
                                : " has been behind for " + Units.count(sink.lagSeconds(), "second")
                                        + (sink.problem() == null
                                                ? ""
                                                : ": " + sink.problem().replaceAll("\\s*\n\\s*", " ")))));
        if (row.expiresAt() != null) {
            remarks.add(Units.expiry(row.expiresAt()));
        }
        return Stream.concat(
                remarks.stream().map(remark -> row.table() + ": " + Spelling.printable(remark)),
                row.warnings().stream());
    }

    private static NodeRow describe(Nodes.Answer<NodeApi.Status> answer, Site site) {
        Route node = answer.node();
        String address = node.isEmbedded()
                ? site.embeddedAgent().map(AgentMark.Addresses::redis).orElse("")
                : node.address();
        return new NodeRow(
                node.id(),
                address,
                node.slots(),
                node.replicaOf(),
                answer.failure() == null,
                answer.failure() == null ? null : answer.failure().problem());
    }

    private static TableRow describe(TableState table, List<Nodes.Answer<NodeApi.Status>> answers, Site site) {
        Map<String, @Nullable VersionId> served = new LinkedHashMap<>();
        for (Nodes.Answer<NodeApi.Status> answer : answers) {
            if (answer.value() != null) {
                served.put(answer.node().id(), answer.value().live(table.name()).orElse(null));
            }
        }
        Optional<Version> live = table.live().map(table::require);
        Optional<Manifest> manifest =
                table.live().flatMap(id -> site.repository().readableManifest(table.name(), id));
        return new TableRow(
                table.name(),
                table.live().orElse(null),
                live.flatMap(version -> version.keyCount(manifest.orElse(null))).orElse(0L),
                manifest.map(Manifest::bytes).orElse(0L),
                manifest.map(Manifest::dataTime).orElse(null),
                served,
                answers.stream()
                        .filter(answer ->
                                answer.value() != null && answer.value().lags(table))
                        .map(answer -> answer.node().id())
                        .toList(),
                table.ready().stream().map(Version::id).toList(),
                Stream.concat(
                                site.staleVersions(table).stream(),
                                live.filter(version -> manifest.isEmpty()).stream()
                                        .map(version -> table.name() + ": the manifest.json of version " + version.id()
                                                + " is corrupt or missing. See: fastload doctor"))
                        .toList(),
                table.hold(),
                manifest.map(Manifest::expiresAt).orElse(null),
                SinkLag.of(site.repository(), table));
    }
}
