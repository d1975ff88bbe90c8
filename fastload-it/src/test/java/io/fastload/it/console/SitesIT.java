package io.fastload.it.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Three sites, each with its own repository and agent. */
class SitesIT {
    @RegisterExtension
    final User user = new User();

    private final Map<String, Integer> ports = Maps.toMap(List.of("home", "canary", "eu"), site -> User.freePort());

    @Test
    void aVersionThatIsRolledBackAtTheCanaryNeverReachesTheLastSite() throws Exception {
        try (Webhook webhook = new Webhook()) {
            List<Running> agents = new ArrayList<>();
            ports.forEach((site, port) -> agents.add(user.start(
                    "agent",
                    "--conf",
                    user.write(
                                    site + ".yaml",
                                    """
    repository: %1$s-repository
    nodes: [{id: a, address: "127.0.0.1:%2$d", admin: "127.0.0.1:%3$d", dir: %1$s-node, slots: 0-16383}]
    """.formatted(site, port, User.freePort())
                                            + (site.equals("home")
                                                    ? "sites: {canary: canary.yaml, eu: eu.yaml}\n" + webhook.siteFile()
                                                    : ""))
                            .toString(),
                    "--home",
                    site)));
            user.setEnvironment("FASTLOAD_CONF", user.folder().resolve("home.yaml"));
            agents.forEach(agent -> agent.untilOutputHas("listening"));

            submit("replace", "good", "0s").finish().succeeds();
            assertThat(served()).containsExactly("good", "good", "good");

            Running bad = submit("replace", "bad", "1h");
            bad.untilOutputHas("goes on to eu");
            assertThat(served()).containsExactly("bad", "bad", "good");
            user.run("rollback", "t", "--conf", "canary.yaml", "--home", "canary")
                    .succeeds();
            bad.finish().exits(3, "rolled back at canary");
            assertThat(webhook.events()).contains("rollout_stopped");
            submit("merge", "on-top-of-bad", "0s").finish().exits(3, "was built on version");
            user.run("copy", "t", "--to", "eu", "--switch").exits(3, "rolled back at canary");
            assertThat(served()).containsExactly("on-top-of-bad", "good", "good");
            assertThat(user.run("versions", "t", "--conf", "eu.yaml", "--home", "eu", "--json")
                            .succeeds()
                            .json()
                            .findValuesAsText("version"))
                    .hasSize(1);

            // The last site is away, and a console goes on with what the command left.
            agents.get(2).kill();
            submit("replace", "mended", "0s").finish().exits(5, "site eu");
            assertThat(user.run("status", "t", "--all-sites").out()).contains("cannot go on to eu");
            user.start("agent", "--conf", "eu.yaml", "--home", "eu").untilOutputHas("listening");
            Api api = new Api(user);
            JsonNode sites = api.until(
                    "/tables/t/sites",
                    now -> now.at("/rollouts/0/state").asText().equals("done"));
            assertThat(Set.copyOf(sites.findValuesAsText("version"))).hasSize(1);
            assertThat(served()).containsOnly("mended");

            user.run("rollback", "t", "--all-sites").succeeds();
            assertThat(served()).containsExactly("on-top-of-bad", "good", "good");
        }
    }

    private Running submit(String mode, String value, String pause) {
        user.write("t.csv", "id,v\n1," + value + "\n");
        user.write("t.yaml", """
    table: t
    mode: %s
    source: {files: t.csv}
    key: "${id}"
    value: {text: "${v}"}
    notify: oncall
    rollout: [{site: canary}, {site: eu, after: %s}]
    """.formatted(mode, pause));
        return user.start("submit", "t.yaml");
    }

    private List<String> served() {
        return ports.values().stream()
                .map(port -> {
                    try (Jedis client = new Jedis("127.0.0.1", port)) {
                        return client.get("t:1");
                    }
                })
                .toList();
    }
}
