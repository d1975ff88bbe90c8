package io.fastload.it.console;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.it.harness.Faults;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.storage.LocalStorage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("long")
class SchedulerIT {
    /** Half a day from now, so that no run falls due during a test. */
    private static final ZonedDateTime LAST_DUE =
            ZonedDateTime.now(ZoneOffset.UTC).minusHours(12).truncatedTo(ChronoUnit.HOURS);

    @RegisterExtension
    final User user = new User();

    private String job(String table, String schedule, String more) {
        return "table: " + table + "\nsource: {files: \"" + user.folder() + "/in/" + table
                + "-${date}.csv\"}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\n" + "schedule: {cron: \"0 "
                + LAST_DUE.getHour() + " * * *\", " + schedule + "}\n" + more;
    }

    private static String daysBack(int days) {
        return LAST_DUE.toLocalDate().minusDays(days).toString();
    }

    private void supply(String table, int days) {
        try {
            Files.move(
                    user.write("in/.new", "id,v\n" + days + "," + daysBack(days) + "\n"),
                    user.folder().resolve("in/" + table + "-" + daysBack(days) + ".csv"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Saves jobs, and leaves them as if their console had been down for the last three runs. */
    private void missThreeRuns(Map<String, String> jobs) {
        jobs.forEach(this::saveOverdue);
    }

    private void saveOverdue(String name, String yaml) {
        new Jobs(new Repository(
                        new LocalStorage(user.home().resolve("repository")),
                        InstantSource.fixed(LAST_DUE.minusHours(60).toInstant()),
                        "test"))
                .save(name, 0, yaml, false, "test");
    }

    private static List<JsonNode> ended(Api api, int count) {
        return Streams.stream(api.until(
                                "/runs",
                                page -> page.findValues("ended").stream()
                                                .filter(JsonNode::isTextual)
                                                .count()
                                        >= count)
                        .path("runs"))
                .sorted(comparing(run -> Instant.parse(run.path("started").asText())))
                .toList();
    }

    @Test
    void twoConsolesMakeUpMissedRunsOnceAndOneAtATime() throws IOException {
        user.useSite("console: {folders: [in], max_runs: 1}");
        for (int days = 1; days <= 3; days++) {
            supply("full", days);
            supply("delta", days);
        }
        missThreeRuns(Map.of("full", job("full", "", ""), "delta", job("delta", "", "mode: merge\n")));
        List<Api> consoles = List.of(new Api(user), new Api(user));
        List<JsonNode> runs = ended(consoles.get(1), 4);
        assertThat(runs)
                .map(run ->
                        run.path("state").asText() + " " + run.path("trigger").asText())
                .containsOnly("succeeded schedule")
                .hasSize(4);
        assertThat(runs)
                .filteredOn(run -> run.path("merge").asBoolean())
                .map(run -> run.path("data_time").asText().substring(0, 10))
                .containsExactly(daysBack(3), daysBack(2), daysBack(1));
        for (int i = 1; i < runs.size(); i++) {
            assertThat(Instant.parse(runs.get(i).path("started").asText()))
                    .isAfter(Instant.parse(runs.get(i - 1).path("ended").asText()));
        }
        assertThat(user.dump("full")).containsOnlyKeys("full:1");
        assertThat(user.dump("delta")).containsOnlyKeys("delta:1", "delta:2", "delta:3");

        consoles.get(0).process.kill();
        consoles.get(1).end(consoles.get(1).start(Map.of("job", "full", "date", daysBack(1))), "succeeded");
        assertThat(consoles.get(1).get("/runs").path("runs")).hasSize(5);
    }

    @Test
    void aLateSourceIsWaitedForAndTheWebhookHearsOfIt() throws IOException {
        try (Webhook hook = new Webhook()) {
            user.useSite(hook.siteFile() + "console: {folders: [in], retry_pause: 1s, url: \"https://loads.example\"}");
            user.write("in/bad-" + daysBack(1) + ".csv", "id,v\n1,a\n1,b\n");
            missThreeRuns(Map.of(
                    "late",
                    job("late", "wait: 20h, retries: 0, deadline: 1h", "notify: OnCall\n"),
                    "never",
                    job("never", "retries: 1", ""),
                    "bad",
                    job("bad", "retries: 5", "")));
            Api api = new Api(user);
            assertThat(ended(api, 2))
                    .filteredOn(run -> run.path("ended").isTextual())
                    .map(run -> api.get("/runs/" + run.path("id").asText()))
                    .map(run -> run.path("table").asText() + " " + run.path("exit_code") + " "
                            + run.path("earlier").size() + " "
                            + run.at("/diagnosis/owner").asText())
                    .containsExactlyInAnyOrder("never 4 1 source", "bad 3 0 data");
            String id = api.until(
                            "/runs?table=late&state=waiting",
                            page -> !page.path("runs").isEmpty())
                    .at("/runs/0/id")
                    .asText();
            assertThat(api.get("/tables").findValuesAsText("health")).containsExactly("failed", "failed", "late");
            assertThat(api.metrics())
                    .contains(
                            "fastload_load_missed_deadlines{table=\"late\"} 3",
                            "fastload_load_failures{table=\"bad\"} 1");
            supply("late", 1);
            api.end(id, "succeeded");
            await().atMost(Running.PATIENCE).until(() -> hook.posts.size() > 1);
            assertThat(hook.events()).containsExactly("missed_deadline", "recovery");
            assertThat(hook.posts.get(1).path("link").asText()).isEqualTo("https://loads.example/#/runs/" + id);
            assertThat(api.get("/tables/late").path("health").asText()).isEqualTo("ok");
        }
    }

    @Test
    void aRunOutlivesItsConsoleAndOneThatIsKilledTakesNothingWithIt() throws IOException {
        user.useSite("console: {folders: [in]}");
        supply("t", 1);
        String[] stalling = {
            Faults.option(Faults.Stalls.class),
            "-Dfaults.folder=" + user.folder().toUri()
        };
        Api first = new Api(user, stalling);
        first.save("t", 0, job("t", "", ""));
        Path stalled = user.folder().resolve("stalled");
        String killed = first.start(Map.of("job", "t", "date", daysBack(1)));
        first.process.until(() -> Files.exists(stalled));
        String next = first.start(Map.of("job", "t", "date", daysBack(1), "rebuild", true));
        String dropped = first.start(Map.of("job", "t", "date", daysBack(2)));
        first.call(202, "POST", "/runs/" + dropped + "/cancel", null);
        first.end(dropped, "cancelled");
        assertThat(first.get("/runs/" + next).path("state").asText())
                .as("one run of a table at a time")
                .isEqualTo("queued");
        Files.delete(stalled);
        first.process.process().children().forEach(ProcessHandle::destroyForcibly);
        assertThat(first.end(killed, "killed").at("/diagnosis/owner").asText()).isEqualTo("cluster");

        first.process.until(() -> Files.exists(stalled)).kill();
        Api second = new Api(user);
        assertThat(second.get("/runs/" + next).path("state").asText()).isEqualTo("running");
        Faults.release(user);
        assertThat(second.end(next, "succeeded").path("earlier")).isEmpty();
    }

    @Test
    void aStoppedSchedulerIsReplacedAndADamagedFileIsReported() throws Exception {
        user.useSite("console: {folders: [in]}");
        user.setEnvironment("FASTLOAD_TIMEOUT", 5);
        supply("t", 1);
        Api first = new Api(user);
        first.save("t", 0, job("t", "", ""));
        first.process
                .until(() -> Files.exists(user.home().resolve("repository/leader/scheduler.json")))
                .signal("STOP");
        user.write("home/repository/queue/20240227-030000-abcdef.json", "");

        Api second = new Api(user);
        second.end(second.start(Map.of("job", "t", "date", daysBack(1))), "succeeded");

        assertThat(second.get("/warnings").toString())
                .contains(
                        "process " + first.process.process().pid(),
                        "no sign of life",
                        "abcdef.json",
                        "fastload repair");
        first.process.signal("CONT");
        first.process.untilOutputHas("has taken over the scheduling");
    }

    @Test
    void anEditAPauseAndADeleteReachRunsThatWaitForTheirSourceOrForARetry() throws IOException {
        user.useSite("console: {folders: [in], retry_pause: 8s}");
        Map<String, String> jobs = Map.of(
                "edited",
                job("edited", "wait: 20h", ""),
                "deleted",
                job("deleted", "retries: 9", ""),
                "paused",
                job("paused", "wait: 9d", "mode: merge\n"));
        missThreeRuns(jobs);
        Api api = new Api(user);
        Map<String, String> ids = Maps.toMap(
                jobs.keySet(),
                name -> api.until(
                                "/runs?state=waiting&job=" + name,
                                page -> !page.path("runs").isEmpty())
                        .at("/runs/0/id")
                        .asText());
        changeJobs(api, jobs);
        api.end(ids.get("deleted"), "cancelled");
        assertThat(api.end(ids.get("paused"), "cancelled").path("cancelled_by").asText())
                .endsWith("who paused the job");
        List.of("edited", "deleted", "paused")
                .forEach(table -> IntStream.rangeClosed(1, 3).forEach(days -> supply(table, days)));

        assertThat(api.end(ids.get("edited"), "succeeded").path("revision").asInt())
                .isEqualTo(2);
        assertThat(api.get("/tables/edited/key?key=edited:1").path("value").asText())
                .startsWith("corrected");
        assertThat(api.get("/tables/paused").path("live").isNull()).isTrue();
        api.save("paused", 2, jobs.get("paused"));
        assertThat(Lists.reverse(api.until(
                                "/runs?job=paused&state=succeeded",
                                page -> page.path("runs").size() == 3)
                        .findValuesAsText("data_time")))
                .map(time -> time.substring(0, 10))
                .containsExactly(daysBack(3), daysBack(2), daysBack(1));
        assertThat(api.get("/tables").path("tables"))
                .map(table -> table.path("table").asText())
                .containsExactlyInAnyOrder("edited", "paused");
    }

    @Test
    void anEditAPauseAndADeleteReachRunsThatAreQueuedOrRunning() throws IOException {
        user.useSite("console: {folders: [in], max_runs: 3}");
        Map<String, String> jobs = Maps.toMap(
                List.of("edited", "deleted", "paused", "edited2", "deleted2", "paused2"), name -> job(name, "", ""));
        jobs.keySet().forEach(table -> supply(table, 1));
        missThreeRuns(Maps.filterKeys(jobs, name -> !name.endsWith("2")));
        Api api = new Api(
                user,
                Faults.option(Faults.Stalls.class),
                "-Dfaults.folder=" + user.folder().toUri());
        api.until("/runs?state=running", page -> page.path("runs").size() == 3);
        Map<String, String> queued = Maps.filterKeys(jobs, name -> name.endsWith("2"));
        missThreeRuns(queued);
        api.until("/runs?state=queued", page -> page.path("runs").size() == 3);
        Map<String, String> ids = Maps.toMap(
                jobs.keySet(),
                name -> api.get("/runs?job=" + name).at("/runs/0/id").asText());
        changeJobs(api, queued);
        api.until(
                "/runs/" + ids.get("edited"), run -> run.path("stage").asText().equals("reduce"));
        changeJobs(api, Maps.filterKeys(jobs, name -> !name.endsWith("2")));

        List.of("deleted", "deleted2", "paused", "paused2").forEach(name -> api.end(ids.get(name), "cancelled"));
        Faults.release(user);
        assertThat(api.end(ids.get("edited"), "succeeded").path("revision").asInt())
                .as("a try that has begun")
                .isEqualTo(1);
        assertThat(api.end(ids.get("edited2"), "succeeded").path("revision").asInt())
                .isEqualTo(2);
        api.end(api.start(Map.of("job", "paused", "date", daysBack(1))), "succeeded");
        assertThat(api.get("/cluster").path("live").fieldNames())
                .toIterable()
                .containsExactly("edited", "edited2", "paused");
    }

    /** Each as its name says. */
    private static void changeJobs(Api api, Map<String, String> jobs) {
        jobs.forEach((name, yaml) -> {
            if (name.startsWith("edited")) {
                api.save(name, 1, yaml.replace("${v}", "corrected ${v}"));
            } else if (name.startsWith("paused")) {
                api.call(200, "PUT", "/jobs/" + name, Map.of("yaml", yaml, "revision", 1, "paused", true));
            } else {
                api.call(200, "DELETE", "/jobs/" + name, null);
            }
        });
    }

    @Test
    void runsOfTheCommandLineNotifyToo() throws IOException {
        try (Webhook hook = new Webhook()) {
            user.write("t.yaml", job("t", "", "notify: [oncall]\n"));
            user.run("submit", "t.yaml").exits(2, "line 6", "webhooks");
            user.useSite(hook.siteFile());
            user.write("in/t-2024-02-28.csv", "id,v\n<!all>,a\n<!all>,b\n");
            user.write("in/t-2024-02-29.csv", "id,v\n1,a\n");
            user.run("submit", "t.yaml", "--date", "2024-02-28").exits(3);
            user.submit("t.yaml", "--date", "2024-02-29");
            user.submit("t.yaml", "--date", "2024-02-29");
            assertThat(hook.events()).containsExactly("failure", "recovery");
            assertThat(hook.posts.get(0).path("kind").asText()).isEqualTo("data");
            assertThat(hook.posts.get(0).path("message").asText()).contains("<!all>");
            assertThat(hook.posts.get(0).path("text").asText()).doesNotContain("<");
        }
        assertThat(user.run("submit", "t.yaml", "--date", "2024-03-01")
                        .exits(4, "Cannot post to the webhook oncall")
                        .err())
                .doesNotContain("s3cret");
    }
}
