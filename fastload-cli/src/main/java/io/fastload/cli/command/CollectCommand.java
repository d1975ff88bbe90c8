package io.fastload.cli.command;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.fastload.cli.config.CollectSettings;
import io.fastload.cli.config.internal.FollowedSiteFile;
import io.fastload.cli.notify.TopicAlerts;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.Units;
import io.fastload.collect.Collector;
import io.fastload.collect.CollectorSettings;
import io.fastload.collect.Surroundings;
import io.fastload.collect.intake.internal.Senders;
import io.fastload.collect.registry.Env;
import io.fastload.collect.warehouse.Sql;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Secret;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.hive.HiveCatalog;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.SystemClock;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

final class CollectCommand implements Command {
    private static final int PACKET_PORT = 7380;

    private static final String LOOPBACK = "127.0.0.1";

    @Override
    public Help help() {
        return new Help(
                "collect",
                List.of(),
                "Run a collector, which turns packets into Hive partitions until it is stopped",
                "--conf site.yaml --group main",
                List.of(
                        TopicChange.envOption(Env.PROD),
                        Command.valued("group", "NAME", "Which of the site file's collect.groups it is in"),
                        Command.valued(
                                "dir", "DIR", "Its own folder, on a local disk. Default: HOME/collectors/ENV-GROUP"),
                        Command.valued("port", "N", "For TCP and UDP; 0 for any free ones. Default: " + PACKET_PORT),
                        Command.valued(
                                "http-port",
                                "N",
                                "For batches and /metrics; 0 for any free one. Default: the one after --port"),
                        Command.valued("bind", "HOST", "The address to listen at. Default: " + LOOPBACK),
                        Command.flag(
                                "retire",
                                "Take no packets: land those in its folder, and leave its group. The last to leave finishes the open hours")));
    }

    @Override
    public void run(Invocation call) throws IOException {
        Site site = call.followedSite(FollowedSiteFile.Logins.NONE);
        CollectorSettings settings = settings(call, site);
        int port = call.number("port", 0, 65534).orElse(PACKET_PORT);
        InetSocketAddress packets = new InetSocketAddress(call.value("bind").orElse(LOOPBACK), port);
        if (packets.isUnresolved()) {
            throw call.wrong("bind", "names no host that can be found");
        }
        InetSocketAddress http = new InetSocketAddress(
                packets.getHostString(), call.number("http-port", 0, 65535).orElse(port == 0 ? 0 : port + 1));
        call.openLog();
        try (Collector collector = new Collector(settings, surroundings(call, site, settings.env()))) {
            if (call.has("retire")) {
                collector.retire();
                call.report(
                        Map.of("collector", collector.id(), "quarantine_bytes", collector.quarantinedBytes()),
                        List.of("Collector " + collector.id() + " has retired, and its rows are in "
                                + folderOf(settings)
                                + (collector.quarantinedBytes() == 0
                                        ? ""
                                        : ". Its quarantine still has " + Units.bytes(collector.quarantinedBytes()))));
            } else {
                announce(
                        call,
                        collector,
                        settings,
                        packets.getHostString(),
                        collector.listen(packets, http, senders(site)));
                awaitSignal();
            }
        } catch (InterruptedException e) {
            throw FastLoadException.interrupted();
        }
    }

    private static Senders senders(Site site) {
        Access access = site.settings().platform().senders();
        Secret token = access.secret();
        return new Senders(
                token.isSet() ? new Senders.Token(token::matches, token::admits) : null,
                access.tls() == null ? null : access.tls().renewing());
    }

    private static void awaitSignal() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            LoggerFactory.getLogger(CollectCommand.class).info("Stopping");
        }
    }

    private static CollectorSettings settings(Invocation call, Site site) {
        CollectSettings collect = site.settings().collect();
        Set<String> groups = collect.groups().keySet();
        String group = call.value("group")
                .map(Column::fold)
                .or(() -> groups.size() == 1 ? groups.stream().findFirst() : Optional.empty())
                .orElseThrow(() ->
                        call.wrong("group", "must say which group this collector is in: " + String.join(", ", groups)));
        Env env = TopicChange.env(call, Env.PROD);
        return collect.of(
                call.value("dir")
                        .map(Path::of)
                        .orElse(site.home().resolve("collectors").resolve(env + "-" + group))
                        .toAbsolutePath(),
                env,
                group);
    }

    private static Surroundings surroundings(Invocation call, Site site, Env env) {
        Consumer<String> warnings = call.timedWarnings();
        HiveCatalog hive =
                site.settings().hive() == null || site.hive().url() == null ? null : new HiveCatalog(site.hive());
        Secret token = site.settings().token().get();
        return new Surroundings(
                site::repository,
                site.hadoop(),
                hive == null ? null : new Sql(hive::execute, hive::rows),
                token.isSet() ? token::admits : null,
                new TopicAlerts(site, env, warnings),
                warnings,
                SystemClock.UTC);
    }

    private static void announce(
            Invocation call, Collector collector, CollectorSettings settings, String host, Collector.Ports ports) {
        Map<String, String> at = Maps.transformValues(
                Maps.filterValues(
                        ImmutableMap.of(
                                "tcp", ports.tcp(), "udp", ports.udp(), "http", ports.http(), "https", ports.https()),
                        port -> port != 0),
                port -> com.google.common.net.HostAndPort.fromParts(host, port).toString());
        Set<String> topics = new TreeSet<>(collector.revisions().keySet());
        call.report(
                ImmutableMap.builder()
                        .put("collector", collector.id())
                        .putAll(at)
                        .put("topics", topics)
                        .put("folder", folderOf(settings))
                        .buildOrThrow(),
                List.of(
                        "Collector " + collector.id() + " is listening on " + at.get("tcp") + " (TCP)"
                                + Stream.of("udp", "https")
                                        .filter(at::containsKey)
                                        .map(kind -> ", " + at.get(kind) + " (" + Ascii.toUpperCase(kind) + ")")
                                        .collect(Collectors.joining())
                                + " and " + at.get("http") + " (HTTP), and lands in " + folderOf(settings),
                        topics.isEmpty()
                                ? "No topic of its group is published in " + settings.env() + " yet."
                                : "Its topics in " + settings.env() + ": " + String.join(", ", topics)));
        call.terminal().flush();
    }

    private static String folderOf(CollectorSettings settings) {
        return SourceFiles.show(settings.warehouse()) + "/" + settings.database();
    }
}
