package io.fastload.ingest.redis;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import io.fastload.ingest.store.Snapshot;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** INFO: the fields that clients look at, and the version that each table is served from. */
final class InfoCommand {
    /** Clients choose their commands by it. */
    static final String REDIS_VERSION = "7.2.0";

    private final Stopwatch uptime = Stopwatch.createStarted();
    private final Clients clients;

    InfoCommand(Clients clients) {
        this.clients = clients;
    }

    List<Command> all() {
        return List.of(Command.keyless("info", -1, this::info));
    }

    static String modeOf(Snapshot data) {
        return data.isStandalone() ? "standalone" : "cluster";
    }

    private void info(Request request, Snapshot data, Client client) {
        long keys = data.shards().stream().mapToLong(data::keysOf).sum();
        Map<String, List<String>> sections = ImmutableMap.of(
                "Server",
                        List.of(
                                "redis_version:" + REDIS_VERSION,
                                "redis_mode:" + modeOf(data),
                                "server_name:fastload",
                                "process_id:" + ProcessHandle.current().pid(),
                                "tcp_port:" + client.server().getPort(),
                                "uptime_in_seconds:" + uptime.elapsed().toSeconds()),
                "Clients",
                        List.of("connected_clients:"
                                + clients.all().stream().filter(client::sees).count()),
                "Persistence", List.of("loading:0"),
                "Replication", List.of("role:" + (Topology.isMaster(data) ? "master" : "slave")),
                "Cluster", List.of("cluster_enabled:" + (data.isStandalone() ? 0 : 1)),
                "Tables",
                        data.shards().stream()
                                .map(shard -> "table_" + shard.table() + ":version=" + shard.version() + ",keys="
                                        + data.keysOf(shard))
                                .toList(),
                "Keyspace", keys == 0 ? List.of() : List.of("db0:keys=" + keys + ",expires=0,avg_ttl=0"));
        Set<String> asked =
                IntStream.range(1, request.size()).mapToObj(request::keyword).collect(toSet());
        boolean all = asked.isEmpty() || !Collections.disjoint(asked, Set.of("all", "default", "everything"));
        client.reply()
                .report(sections.entrySet().stream()
                        .filter(section -> all || asked.contains(Ascii.toLowerCase(section.getKey())))
                        .map(section -> "# " + section.getKey() + "\r\n"
                                + section.getValue().stream()
                                        .map(line -> line + "\r\n")
                                        .collect(joining()))
                        .collect(joining("\r\n")));
    }
}
