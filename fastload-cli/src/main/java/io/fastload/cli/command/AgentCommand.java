package io.fastload.cli.command;

import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.config.internal.FollowedSiteFile;
import io.fastload.cli.site.Site;
import io.fastload.ingest.internal.agent.AgentSettings;
import io.fastload.ingest.internal.agent.RunningAgent;
import io.fastload.ingest.internal.agents.Agents;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.routing.Route;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

final class AgentCommand implements Command {
    private static final int DEFAULT_PORT = 6380;
    private static final String LOOPBACK = "127.0.0.1";

    @Override
    public Help help() {
        return new Help(
                "agent",
                List.of(),
                "Run a node, which serves Redis clients until it is stopped",
                "--conf site.yaml --node a",
                List.of(
                        Command.valued("node", "ID", "Which of the site file's nodes this is"),
                        Command.valued(
                                "port",
                                "N",
                                "The embedded node's Redis port; 0 for any free one. Default: " + DEFAULT_PORT),
                        Command.valued(
                                "admin-port",
                                "N",
                                "The embedded node's loopback port for /metrics, /health and /ready. Default: any free one"),
                        Command.valued(
                                "bind",
                                "HOST",
                                "The address at which the embedded node takes Redis clients. Default: " + LOOPBACK)));
    }

    @Override
    public void run(Invocation call) throws IOException {
        Site site = call.followedSite(FollowedSiteFile.Logins.REDIS);
        AgentSettings settings = settings(call, site.settings());
        call.openLog();
        Consumer<String> warnings = call.timedWarnings();
        SiteSettings.StoreSettings store = site.settings().storeSettings();
        try (RunningAgent agent =
                Agents.start(store.store(), settings, store.serverPassword(), site.repository(), warnings)) {
            call.report(
                    ImmutableMap.of(
                            "node",
                            settings.id(),
                            "address",
                            agent.redisAddress().toString(),
                            "admin",
                            agent.adminAddress().toString()),
                    List.of("Node " + settings.id() + " " + agent.describe()));
            call.terminal().flush();
            agent.notReady().forEach(reason -> call.terminal().say("Not ready yet: " + reason));
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            call.terminal().say("Node " + settings.id() + " has stopped.");
        }
    }

    private static AgentSettings settings(Invocation call, SiteSettings site) {
        if (site.routing().nodes().contains(Route.NONE)) {
            throw new FastLoadException(Fault.USAGE, "the site file says nodes: none, so there is no agent to run");
        }
        List<String> ids = site.routing().nodes().stream().map(Route::id).toList();
        String id = call.value("node")
                .or(() -> ids.size() == 1 ? Optional.of(ids.get(0)) : Optional.empty())
                .orElseThrow(() -> call.wrong("node", "must say which node this is: " + String.join(", ", ids)));
        if (!ids.contains(id)) {
            throw new FastLoadException(Fault.USAGE, Spelling.unknown("node", id, ids));
        }
        Route node = site.routing().node(id);
        for (String option : List.of("port", "admin-port", "bind")) {
            if (call.has(option) && !node.isEmbedded()) {
                throw call.wrong(option, "is for the embedded node. This one's address is in the site file");
            }
        }
        InetSocketAddress redis = node.isEmbedded()
                ? new InetSocketAddress(
                        call.value("bind").orElse(LOOPBACK),
                        call.number("port", 0, 65535).orElse(DEFAULT_PORT))
                : socket(node.address());
        InetSocketAddress admin = node.isEmbedded()
                ? socket(LOOPBACK + ":" + call.number("admin-port", 0, 65535).orElse(0))
                : socket(node.admin());
        return new AgentSettings(
                id,
                site.routing(),
                site.folderOf(id),
                site.limits(),
                new AgentSettings.Port(redis, site.redisAccess()),
                new AgentSettings.Port(admin, site.adminAccess(node)));
    }

    private static InetSocketAddress socket(String address) {
        HostAndPort parts = HostAndPort.fromString(address);
        return new InetSocketAddress(parts.getHost(), parts.getPort());
    }
}
