package io.fastload.it.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.fastload.it.harness.Faults;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ApiIT {
    @RegisterExtension
    static final Hive HIVE = new Hive();

    @RegisterExtension
    final User user = new User();

    private String job(String table) {
        return "table: " + table + "\nsource: {files: \"" + user.folder()
                + "/in/${date}.csv\", columns: \"id bigint\"}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\n";
    }

    @Test
    void everyOperationAnswersAsDescribed() throws Exception {
        HIVE.execute(
                "CREATE DATABASE api",
                "CREATE TABLE api.rides (id bigint, v string) PARTITIONED BY (dt string)",
                "ALTER TABLE api.rides ADD PARTITION (dt='2024-02-28') PARTITION (dt='2024-02-29')");
        user.useSite(HIVE.siteFile() + "console: {folders: [in]}\ncatalogs: {lake: {metastore: \"" + HIVE.metastore()
                + "\"}}");
        user.write("in/2024-02-28.csv", "id,v\n1,a\n2,b\n");
        user.write("in/2024-02-29.csv", "id,v\n1,c\n3,d\n");
        user.write("in/2024-03-01.csv", "id,v\n1,e\nx,f\n");
        Api api = new Api(user);
        assertThat(api.get("/openapi.json").path("openapi").asText()).isEqualTo("3.1.0");
        assertThat(api.get("/session").path("writes").asBoolean()).isTrue();
        writeAJob(api);

        String first = api.start(
                Map.of("job", "t", "date", "2024-02-28"), "Idempotency-Key", "k", "X-FastLoad-User", "night%20shift");
        String one = api.end(first, "succeeded").path("version").asText();
        assertThat(api.start(Map.of("job", "t", "date", "2024-02-28"), "Idempotency-Key", "k"))
                .isEqualTo(first);
        api.call(409, "POST", "/runs", Map.of("job", "t", "date", "2024-02-29"), "Idempotency-Key", "k");
        String second = api.start(Map.of("job", "t", "date", "2024-02-29", "no_switch", true));
        assertThat(api.start(Map.of("job", "t", "date", "2024-02-29", "no_switch", true)))
                .isEqualTo(second);
        String two = api.end(second, "succeeded").path("version").asText();
        changeVersions(api, one, two);

        JsonNode failed = api.end(api.start(Map.of("job", "t", "date", "2024-03-01")), "failed");
        assertThat(failed.at("/diagnosis/owner").asText()).isEqualTo("data");
        assertThat(failed.at("/accounting/bad_rows/0/position").asText()).isEqualTo("line 3");
        assertThat(api.get("/runs/" + failed.path("id").asText() + "/log")
                        .path("log")
                        .asText())
                .contains("checks.max_bad_rows");
        assertThat(api.get("/tables").at("/tables/0/health").asText()).isEqualTo("failed");
        api.save("t", 1, job("t") + "checks: {max_bad_rows: 1}\n");
        api.end(api.start(Map.of("job", "t", "date", "2024-02-29")), "succeeded");
        assertThat(api.get("/tables").at("/tables/0/health").asText())
                .as("after a run that left nothing live")
                .isEqualTo("failed");
        String retry = api.call(202, "POST", "/runs/" + failed.path("id").asText() + "/retry", null)
                .path("id")
                .asText();
        assertThat(api.end(retry, "succeeded").path("data_time").asText()).startsWith("2024-03-01");
        assertThat(api.get("/tables").at("/tables/0/health").asText()).isEqualTo("ok");
        cancelARunOfTheCommandLine(api);

        JsonNode page = api.get("/runs?limit=3");
        JsonNode rest = api.get("/runs?limit=3&before=" + page.path("next").asText());
        assertThat(Iterables.concat(page.findValuesAsText("state"), rest.findValuesAsText("state")))
                .containsExactly("cancelled", "succeeded", "succeeded", "failed", "succeeded", "succeeded");
        assertThat(rest.path("next").isNull()).isTrue();
        assertThat(api.get("/report").at("/total/success_rate").asDouble()).isEqualTo(0.8);
        assertThat(api.get("/report.csv?by=table").asText())
                .as("the rows of three versions that went live, and none of the one that was kept out")
                .startsWith("table,runs,succeeded,failed,success_rate,rows,")
                .contains("\r\nt,5,4,1,0.8,6,");
        assertThat(api.get("/cluster").at("/nodes/0/usage/free_bytes").asLong()).isPositive();
        keepATable(api);
        api.call(200, "DELETE", "/jobs/t", null);
        api.call(404, "GET", "/jobs/t", null);
        assertThat(api.get("/jobs/t/revisions").findValuesAsText("deleted")).containsExactly("true", "false", "false");
        TopicsIT.callEach(api);
        assertThat(api.get("/warnings").path("warnings")).isEmpty();
        assertThat(api.get("/tables").path("tables")).isEmpty();
        assertThat(api.uncalled()).isEmpty();
    }

    private void writeAJob(Api api) {
        assertThat(api.get("/hive").path("databases")).map(JsonNode::asText).contains("api");
        assertThat(api.get("/hive/api").path("tables")).map(JsonNode::asText).containsExactly("rides");
        assertThat(api.get("/catalogs/lake").path("databases"))
                .map(JsonNode::asText)
                .contains("api");
        assertThat(api.get("/catalogs/lake/api").path("tables"))
                .map(JsonNode::asText)
                .containsExactly("rides");
        assertThat(api.get("/hive/api/rides").at("/partitions/dt"))
                .map(JsonNode::asText)
                .containsExactly("2024-02-29", "2024-02-28");
        assertThat(api.call(
                                200,
                                "POST",
                                "/columns",
                                Map.of("yaml", "source: {query: \"SELECT id + 1 AS n FROM api.rides;\"}"))
                        .findValuesAsText("name"))
                .containsExactly("n");
        JsonNode draft = api.call(
                200,
                "POST",
                "/drafts",
                Map.of(
                        "yaml",
                        job("t"),
                        "changes",
                        List.of(Map.of("path", List.of("schedule", "cron"), "value", "0 3 * * *"))));
        assertThat(draft.at("/next_runs/0/date").asText())
                .isEqualTo(LocalDate.parse(draft.at("/next_runs/0/at").asText().substring(0, 10))
                        .minusDays(1)
                        .toString());
        assertThat(api.call(200, "POST", "/preview", Map.of("yaml", job("t"), "date", "2024-02-28"))
                        .findValuesAsText("key"))
                .containsExactly("t:1", "t:2");
        assertThat(api.call(
                                200,
                                "POST",
                                "/preview",
                                Map.of("yaml", job("t").replace("bigint", "double"), "date", "2024-02-28"))
                        .at("/warnings/0")
                        .asText())
                .contains("floating-point");
        JsonNode wrong = api.call(
                400, "POST", "/preview", Map.of("yaml", job("t").replace("${id}", "${di}"), "date", "2024-02-28"));
        assertThat(List.of("kind", "exit_code", "setting", "line"))
                .map(name -> wrong.path(name).asText())
                .containsExactly("usage", "2", "key", "3");
        assertThat(api.call(424, "POST", "/preview", Map.of("yaml", job("t"), "date", "2020-01-01"))
                        .path("kind")
                        .asText())
                .isEqualTo("not_ready");
        assertThat(api.call(
                                200,
                                "POST",
                                "/misfits",
                                Map.of("yaml", job("t") + "indexes: {by_w: {key: '${w}'}}\n", "date", "2024-02-28"))
                        .at("/problems/0/setting")
                        .asText())
                .startsWith("indexes.by_w");
        api.save("t", 0, job("t"));
        assertThat(api.save("t", 0, job("t")).path("revision").asInt())
                .as("the same request again")
                .isEqualTo(1);
        api.call(409, "PUT", "/jobs/t", Map.of("yaml", job("u")));
        api.call(400, "POST", "/runs", Map.of("job", "t", "dtae", "2024-02-28"));
        api.call(400, "POST", "/runs", Map.of("job", "t", "date", "2023-02-29"));
        assertThat(api.get("/jobs").findValuesAsText("name")).containsExactly("t");
        assertThat(api.get("/jobs/t").path("yaml").asText()).isEqualTo(job("t"));
    }

    private void changeVersions(Api api, String one, String two) {
        assertThat(api.get("/tables/t/sites").path("sites").findValuesAsText("site"))
                .containsExactly("home");
        JsonNode diff = api.get("/tables/t/diff?from=" + one + "&to=" + two);
        assertThat(List.of("added", "removed", "changed"))
                .map(kind -> diff.path(kind).asInt())
                .containsExactly(1, 1, 1);
        assertThat(api.get("/tables/t/key?key=t:3&version=" + two).path("value").asText())
                .isEqualTo("d");
        api.call(404, "GET", "/tables/t/key?key=t:3", null);
        api.call(200, "POST", "/tables/t/switch", Map.of("version", two));
        assertThat(api.get("/tables/t/key?key=t:1").path("value").asText()).isEqualTo("c");
        api.call(200, "POST", "/tables/t/rollback", Map.of("from", two), "X-FastLoad-User", "on%20call");
        api.call(409, "POST", "/tables/t/rollback", Map.of("from", two));
        user.run("rollback", "t", "--from", two).exits(2, "Nothing was rolled back");
        assertThat(user.run("get", "t:1").succeeds().out()).isEqualTo("a\n");
        assertThat(api.get("/tables/t").path("events"))
                .map(event -> event.path("action").asText() + " by "
                        + event.path("by").asText().replace(" from 127.0.0.1", ""))
                .containsExactly(
                        "rollback by on call",
                        "switch by console",
                        "prepare by console",
                        "switch by night shift",
                        "save_job by console");
    }

    private static void keepATable(Api api) {
        assertThat(api.get("/tables/u").at("/events/0/action").asText()).isEqualTo("cancel");
        assertThat(api.call(200, "POST", "/tables/t/hold", Map.of("reason", "odd"))
                        .path("held")
                        .asBoolean())
                .isTrue();
        assertThat(api.health("t", "held")).contains("odd", "Clients go on reading the data for 2024-03-01");
        api.call(200, "POST", "/tables/t/release", null);
        assertThat(api.get("/tables/t/loads?column=v").path("loads").findValuesAsText("greatest"))
                .containsExactly("b", "d", "e");
        assertThat(api.call(200, "POST", "/tables/t/verify", null).path("ok").asBoolean())
                .isTrue();
        JsonNode table = api.get("/tables/t");
        api.call(
                400,
                "POST",
                "/tables/t/discard",
                Map.of("version", table.at("/live/version").asText()));
        assertThat(api.call(
                                200,
                                "POST",
                                "/tables/t/discard",
                                Map.of("version", table.path("previous").asText()))
                        .path("discarded"))
                .containsExactly(table.path("previous"));
        assertThat(api.call(200, "POST", "/tables/t/gc", null).path("busy").asBoolean())
                .isFalse();
        assertThat(api.metrics()).contains("fastload_load_failures{table=\"t\"} 0");
        assertThat(api.call(200, "DELETE", "/tables/t", null).path("dropped").asBoolean())
                .isTrue();
        assertThat(api.get("/tables/t").path("events").findValuesAsText("action"))
                .startsWith("drop", "discard", "release", "hold");
    }

    private void cancelARunOfTheCommandLine(Api api) throws IOException {
        Running submit =
                Faults.stalledSubmit(user, user.write("u.yaml", job("u")).toString(), "--date", "2024-02-28");
        String id = api.get("/runs?table=u&state=running").at("/runs/0/id").asText();
        assertThat(api.until("/runs/" + id, run -> run.path("stage").asText().equals("reduce"))
                        .path("trigger")
                        .asText())
                .isEqualTo("command");
        api.call(202, "POST", "/runs/" + id + "/cancel", null);
        submit.finish().exits(1);
        assertThat(api.end(id, "cancelled").path("message").asText()).isEqualTo("cancelled by console from 127.0.0.1");
        assertThat(user.files(user.home().resolve("repository/tables/u").getParent(), ".sst"))
                .noneMatch(file -> file.toString().contains("/tables/u/"));
    }
}
