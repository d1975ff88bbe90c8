package io.fastload.cli.command;

import com.google.common.collect.ImmutableMap;
import io.fastload.cli.config.internal.FollowedSiteFile;
import io.fastload.cli.console.Console;
import io.fastload.cli.site.Site;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CountDownLatch;

final class ConsoleCommand implements Command {
    private static final int DEFAULT_PORT = 8380;
    private static final String LOOPBACK = "127.0.0.1";

    @Override
    public Help help() {
        return new Help(
                "console",
                List.of(),
                "Serve the pages, the HTTP API and the scheduler until it is stopped",
                "--conf site.yaml --port 8380",
                List.of(
                        Command.valued("port", "N", "0 for any free one. Default: " + DEFAULT_PORT),
                        Command.valued(
                                "bind",
                                "HOST",
                                "The address to listen at. Any but loopback needs token_file. Default: " + LOOPBACK)));
    }

    @Override
    public void run(Invocation call) {
        InetSocketAddress address = new InetSocketAddress(
                call.value("bind").orElse(LOOPBACK),
                call.number("port", 0, 65535).orElse(DEFAULT_PORT));
        if (address.isUnresolved()) {
            throw call.wrong("bind", "names no host that can be found");
        }
        Site site = call.followedSite(FollowedSiteFile.Logins.CONSOLE);
        if (!site.settings().token().get().isSet() && !address.getAddress().isLoopbackAddress()) {
            throw call.wrong("bind", "is not loopback, so the site file needs token_file");
        }
        call.openLog();
        try (Console console = new Console(site, call.siteOptions(), address, call.timedWarnings())) {
            call.report(
                    ImmutableMap.of(
                            "url", console.url(), "address", console.address().toString()),
                    List.of("The console is at " + console.url()));
            call.terminal().flush();
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            call.terminal().say("The console has stopped. Runs that it started go on to their end.");
        }
    }
}
