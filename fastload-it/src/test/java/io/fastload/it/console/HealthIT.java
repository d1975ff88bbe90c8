package io.fastload.it.console;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An operator's day in Chromium, on a site of two nodes. */
class HealthIT {
    private static final String LONG_NAME = "a_table_whose_name_goes_on_and_on".repeat(3);

    @RegisterExtension
    final User user = new User();

    private final Map<String, Integer> adminPorts = Maps.toMap(List.of("a", "b"), node -> User.freePort());
    private Api api;
    private int day;

    private String job(String table) {
        return "table: " + table + "\nsource: {files: \"" + user.folder()
                + "/in/${date}.csv\", columns: \"rating double\"}\nkey: \"${id}\"\nvalue: {hash: [rating]}\n"
                + "schedule: {cron: \"0 3 29 2 *\"}\nchecks: {max_bad_rows: 50, columns: {rating: {max: 5, max_drift: 20%}}}\n";
    }

    /** Of ten keys, on the next day. */
    private JsonNode load(String job, double rating, String state, String... moreRows) {
        String date = LocalDate.of(2024, 2, ++day).toString();
        user.write(
                "in/" + date + ".csv",
                IntStream.range(0, 10)
                        .mapToObj(id -> id + "," + rating + "\n")
                        .collect(joining("", "id,rating\n", String.join("", moreRows))));
        return api.end(api.start(Map.of("job", job, "date", date)), state);
    }

    private Running startAgent(String node) {
        Running agent = user.start("agent", "--node", node);
        agent.untilOutputHas("listening");
        return agent;
    }

    @Test
    void healthFollowsTheLogAndTheNodesAndEveryTaskHasItsButton() throws Exception {
        Servers.skipUnless(Browser.isInstalled(), "it needs chromium and chromedriver on the path");
        user.useSite("console: {folders: [in]}\nnodes:\n"
                + Stream.of("a", "b")
                        .map(node ->
                                "  - {id: %s, address: \"127.0.0.1:%d\", admin: \"127.0.0.1:%d\", dir: %s, slots: %s}\n"
                                        .formatted(
                                                node,
                                                User.freePort(),
                                                adminPorts.get(node),
                                                node,
                                                node.equals("a") ? "0-10922" : "10923-16383"))
                        .collect(joining()));
        startAgent("a");
        Running b = startAgent("b");
        api = new Api(user);
        api.save("t", 0, job("t"));
        api.save(LONG_NAME, 0, job(LONG_NAME));
        try (Browser browser = new Browser()) {
            browser.open(api.url.resolve("#/runs/"
                    + load("t", 4, "succeeded", "x,bad\n".repeat(50)).path("id").asText()));
            browser.sees("main", "of 50 bad rows");
            refuseForceAndDiscard(browser);
            assertDashboardNamesMetricsThatExist();
            loseANode(browser, b);
            holdRollBackAndDrop(browser);
            assertThat(browser.errors()).isEmpty();
        }
    }

    private void refuseForceAndDiscard(Browser browser) throws IOException {
        String drifted = load("t", 2, "failed").path("version").asText();
        assertThat(api.metrics()).contains("fastload_load_failures{table=\"t\"} 1");
        browser.press("t");
        browser.sees(
                ".callout.bad",
                "had a mean of 4, and would have 2",
                "Clients go on reading the data for 2024-02-01",
                "switch to the refused version");
        browser.sees("#profiles", "What moved in the latest load, which is not live", "rating (least, greatest, mean)");
        browser.fits("table-refused");
        browser.pressIn(drifted, "Switch");
        browser.sees("dialog", "A check refused this version");
        browser.press("Switch anyway");
        browser.sees(".history", "Forced a switch to");
        api.health("t", "ok");

        String tooHigh = load("t", 6, "failed").path("version").asText();
        browser.pressIn(tooHigh, "Discard");
        browser.press("Discard");
        browser.sees(".history", "Discarded");
        api.health("t", "ok");
        assertThat(api.get("/tables/t/loads").findValuesAsText("went_live")).containsExactly("true", "true", "false");
        assertThat(user.run("profile", "t", tooHigh).succeeds().out())
                .containsPattern("rating +double +0.0% +6.0 +6.0 +6 +1");
    }

    private void loseANode(Browser browser, Running node) throws Exception {
        node.signal("STOP");
        browser.press("Roll back");
        browser.press("Roll back");
        browser.escape();
        browser.sees("#outcomes", "this goes on");
        browser.press("Overview");
        browser.sees(
                ".callout.bad",
                "Node b is down, and has no replica",
                "About 33% of the keys cannot be read, and no table can switch",
                "Start the agent");
        node.kill();
        browser.sees("#outcomes", "Roll t back: that failed", "ode b");
        browser.fits("overview-node-down");
        browser.press("Dismiss");
        assertThat(api.metrics()).contains("fastload_table_unreadable_ratio{table=\"t\"} 0.333");

        JsonNode failed = load("t", 2.1, "failed");
        browser.press("t");
        browser.pressIn(failed.path("version").asText(), "Switch");
        browser.sees("dialog", "before every node had this version");
        browser.press("Close");
        Running back = startAgent("b");
        browser.press("Overview");
        api.health("t", "failed");
        back.signal("STOP");
        String retry = api.call(202, "POST", "/runs/" + failed.path("id").asText() + "/retry", null)
                .path("id")
                .asText();
        browser.sees(".facts .busy", "Running", "1");
        back.signal("CONT");
        api.end(retry, "succeeded");
        api.health("t", "ok");
    }

    private void holdRollBackAndDrop(Browser browser) throws IOException {
        browser.press("t");
        browser.press("Hold");
        browser.type("Reason", "ratings look odd\n");
        browser.sees(".callout.warn", "has held the table", "ratings look odd");
        load("t", 2.2, "succeeded");
        assertThat(api.get("/report").at("/total/rows").asInt())
                .as("the first, the forced and the retried load, and not the held one")
                .isEqualTo(60 + 10 + 10);
        browser.press("Release");
        browser.press("Release");
        browser.sees(".callout.busy", "waits for a switch");
        browser.press("Verify");
        browser.sees("#outcomes", "are sound");

        api.save("delta", 0, job("t") + "mode: merge\n");
        load("delta", 3, "succeeded");
        load("delta", 3.5, "succeeded");
        browser.sees(".facts", "2024-02-07");
        browser.press("Roll back the full load");
        browser.press("Roll back");
        browser.sees("#outcomes", "Run them again, in this order: 2024-02-06, 2024-02-07");
        browser.fits("table-busy");
        browser.pressIn("2024-02-07", "Switch");
        browser.sees("dialog", "rolled back as bad", "Switch anyway");
        browser.press("Close");

        browser.press("Drop the table");
        browser.sees("dialog", "will bring the table back");
        browser.type("Name of the table", "t\n");
        browser.sees(".history", "Dropped the table");
        api.health("t", "empty");
    }

    private void assertDashboardNamesMetricsThatExist() throws IOException, InterruptedException {
        user.run("get", "t:1").succeeds();
        String served = api.metrics()
                + HttpClient.newHttpClient()
                        .send(
                                HttpRequest.newBuilder(
                                                URI.create("http://127.0.0.1:" + adminPorts.get("a") + "/metrics"))
                                        .build(),
                                HttpResponse.BodyHandlers.ofString())
                        .body();
        JsonNode dashboard = Result.parse(Files.readString(User.CHECKOUT.resolve("conf/grafana/fastload.json")));
        // A table that does not expire and has no sink has no metrics of those.
        String alerts = Files.readString(User.CHECKOUT.resolve("conf/prometheus/alerts.yaml"))
                .replaceAll("fastload_(\\w*expires|sink_)\\w*", "");
        String queries = alerts + dashboard.findValuesAsText("expr") + " " + dashboard.findValuesAsText("query");
        assertThat(Pattern.compile("fastload_\\w+").matcher(queries).results().map(MatchResult::group))
                .hasSizeGreaterThan(10)
                .allSatisfy(name -> assertThat(served).containsPattern("(?m)^" + name + "[{ ]"));
    }
}
