package io.fastload.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.disk.DiskLimits;
import io.fastload.ingest.internal.agent.AgentSettings;
import io.fastload.ingest.internal.agents.builtin.BuiltinAgent;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.internal.Head;
import io.fastload.sst.log.internal.LogFiles;
import io.fastload.sst.log.internal.LogRepair;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.DamagedFiles;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

@Timeout(120)
class AgentTest {
    @TempDir
    Path root;

    private TestSite site;
    private VersionId version;

    @BeforeEach
    void build() throws IOException {
        site = new TestSite(root, TestSite.ONE_NODE);
        version = site.add(100, "v");
        site.commitSwitch(TestSite.TABLE, version);
    }

    @Test
    void isHealthyButNotReadyUntilItHasTheLiveVersion() throws Exception {
        Path aside = Files.move(site.fileOf(version), root.resolve("aside"));
        try (BuiltinAgent agent = site.agent()) {
            assertThat(page(agent, "/health")).isEqualTo("200 ok\n");
            assertThat(page(agent, "/ready")).isEqualTo("503 it does not have the live version of t\n");

            Files.move(aside, site.fileOf(version));
            await().atMost(Duration.ofMinutes(1)).until(() -> page(agent, "/ready"), "200 ok\n"::equals);
        }
    }

    @Test
    void countsReadsAndMissesByTable() throws Exception {
        try (BuiltinAgent agent = ready(site.agent());
                Jedis client = new Jedis("127.0.0.1", agent.redisAddress().getPort())) {
            assertThat(client.mget("t:1", "t:2", "t:none")).containsExactly("v", "v", null);

            String metrics = page(agent, "/metrics");
            assertThat(metrics)
                    .contains(
                            "fastload_reads_total{table=\"t\"} 3.0",
                            "fastload_misses_total{table=\"t\"} 1.0",
                            "fastload_read_seconds_count{table=\"t\"} 3",
                            "fastload_table_keys{table=\"t\"} 100.0",
                            "fastload_table_version{table=\"t\",version=\"" + version + "\"}",
                            "fastload_data_age_seconds{table=\"t\"}");
            assertThat(Pattern.compile("fastload_\\w+")
                            .matcher(Files.readString(Path.of("../conf/prometheus/alerts.yaml")))
                            .results()
                            .map(java.util.regex.MatchResult::group))
                    .as("what the alert rules use, of a table that does not expire")
                    .filteredOn(name -> !name.contains("expires"))
                    // The console has these, and its own test looks for them.
                    .filteredOn(name -> !name.matches("fastload_(load_|sink_|scheduler_|table_unreadable).*"))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(metrics).contains(name));
        }
    }

    @Test
    void anAgentThatStartsAheadOfARestoredLogFollowsItOnceTheLossIsAccepted() throws Exception {
        long restored = site.repository().log().read().entries();
        site.commitSwitch(TestSite.TABLE, site.add(100, "lost"));
        ready(site.agent()).close();
        Storage storage = site.repository().storage();
        for (String name : List.of(LogFiles.pathOf(restored + 2), LogFiles.pathOf(restored + 1), Head.FILE)) {
            storage.delete(name);
        }
        try (BuiltinAgent agent = site.agent();
                Jedis client = new Jedis("127.0.0.1", agent.redisAddress().getPort())) {
            assertThat(client.get("t:1")).isEqualTo("lost");

            new LogRepair(new DamagedFiles(storage, Instant.now())).acceptLoss();

            await().atMost(Duration.ofMinutes(1)).until(() -> client.get("t:1"), "v"::equals);
        }
    }

    @Test
    void aDroppedTableLeavesNoMetrics() throws Exception {
        try (BuiltinAgent agent = ready(site.agent());
                Jedis client = new Jedis("127.0.0.1", agent.redisAddress().getPort())) {
            client.get("t:1");
            assertThat(page(agent, "/metrics")).contains("fastload_reads_total{table=\"t\"}");

            site.repository().log().commit(state -> List.of(new Change.Drop(TestSite.TABLE)));

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> page(agent, "/metrics"), text -> !text.contains("table=\"t\""));
        }
    }

    @ParameterizedTest
    @CsvSource({"20000, 1", "64000000, 0"})
    void aCacheThatIsTooSmallForItsIndexesIsAMetricAndAWarning(long cache, int tooSmall) throws Exception {
        site.commitSwitch(TestSite.TABLE, site.add(50_000, "v"));
        List<String> warnings = new CopyOnWriteArrayList<>();
        try (BuiltinAgent agent = ready(
                        site.agent(Access.OPEN, TestSite.ADMIN, new DiskLimits(1 << 30, cache, 0), warnings::add));
                Jedis client = new Jedis("127.0.0.1", agent.redisAddress().getPort())) {
            // Enough of them for some to be sampled.
            assertThat(client.mget(Collections.nCopies(3000, "t:1").toArray(String[]::new)))
                    .containsOnly("v");

            assertThat(page(agent, "/metrics"))
                    .contains("fastload_cache_too_small " + tooSmall + ".0")
                    .containsPattern(
                            tooSmall == 1 ? "fastload_cache_misses_total [1-9]" : "fastload_cache_hits_total [1-9]");
            await().untilAsserted(() -> assertThat(warnings)
                    .filteredOn(text -> text.contains("agent.cache"))
                    .hasSize(tooSmall));
        }
    }

    @Test
    void withAPasswordItAnswersNothingElseFirst() throws Exception {
        try (BuiltinAgent agent = ready(site.agent(new Access(new Secret("sesame"), null), TestSite.ADMIN));
                Jedis client = new Jedis("127.0.0.1", agent.redisAddress().getPort())) {
            assertThatThrownBy(() -> client.get("t:1")).hasMessageStartingWith("NOAUTH");
            assertThatThrownBy(() -> client.auth("sesam")).hasMessageStartingWith("WRONGPASS");
            assertThatThrownBy(client::dbSize).hasMessageStartingWith("NOAUTH");

            client.auth("sesame");
            assertThat(client.get("t:1")).isEqualTo("v");
        }
    }

    @Test
    void theAdminApiDoesNotOpenBeyondLoopbackWithoutAToken() {
        InetSocketAddress elsewhere = InetSocketAddress.createUnresolved("node.invalid", 0);
        AgentSettings.Port port = new AgentSettings.Port(elsewhere, Access.OPEN);

        assertThatThrownBy(() -> new BuiltinAgent(
                        new AgentSettings("a", TestSite.ONE_NODE, root.resolve("a"), DiskLimits.defaults(), port, port),
                        site.repository(),
                        warning -> {}))
                .hasMessageContaining("needs a token_file");
    }

    private static BuiltinAgent ready(BuiltinAgent agent) {
        await().atMost(Duration.ofMinutes(1)).until(agent::notReady, List::isEmpty);
        return agent;
    }

    private static String page(BuiltinAgent agent, String path) throws IOException, InterruptedException {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://" + agent.adminAddress() + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
