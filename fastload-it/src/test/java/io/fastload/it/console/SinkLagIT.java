package io.fastload.it.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fastload.it.harness.Running;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** A sink that is down: who hears of it, and how it catches up. */
class SinkLagIT {
    @RegisterExtension
    final User user = new User();

    @Test
    void theConsoleShowsTheLagAndResumesByItself() throws Exception {
        try (Webhook webhook = new Webhook()) {
            int port = User.freePort();
            user.useSite(
                    webhook.siteFile() + "nodes: none\nsinks: {cache: {redis: \"redis://127.0.0.1:" + port + "\"}}");
            user.write("t.csv", "id,v\n1,a\n");
            user.write(
                    "t.yaml",
                    "table: t\nsource: {files: t.csv}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\nsinks: cache\nnotify: oncall");
            user.run("submit", "t.yaml").exits(0, "Warning: The sink cache of t is behind", "Connection refused");
            assertThat(user.run("doctor").exits(5).out()).containsPattern("FAILED +sink cache");
            Api api = new Api(user);
            api.health("t", "degraded");
            assertThat(api.get("/tables/t").at("/sinks/0/problem").asText()).contains("Connection refused");
            assertThat(api.metrics())
                    .contains("fastload_sink_failing{sink=\"cache\",table=\"t\"} 1")
                    .containsPattern("fastload_sink_lag_seconds\\{.*} [1-9]");

            Servers.redis(user, "--port", String.valueOf(port));

            api.health("t", "ok");
            try (Jedis redis = new Jedis("127.0.0.1", port)) {
                assertThat(redis.get("t:1")).isEqualTo("a");
            }
            await().atMost(Running.PATIENCE)
                    .untilAsserted(() -> assertThat(webhook.events()).containsExactly("sink_failure", "sink_recovery"));
        }
    }
}
