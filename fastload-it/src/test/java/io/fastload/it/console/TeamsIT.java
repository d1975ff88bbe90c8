package io.fastload.it.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import io.fastload.sst.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.util.JedisClusterCRC16;
import redis.clients.jedis.util.SafeEncoder;

/** One team tries to get at another's. The routes and the commands are those that the servers themselves list, so a new one is tried too. */
class TeamsIT {
    @RegisterExtension
    final User user = new User();

    private TeamSite site;

    @Test
    void noRouteAndNoCommandGivesAnythingOfAnotherTeam() throws IOException {
        site = new TeamSite(user);
        String run = site.load("price_list", "price", "Bearer pricing-token")
                .path("id")
                .asText();
        site.load("ad_slots", "ads", TeamSite.ADS);
        assertThat(site.api.get("/jobs/ad_slots/revisions").findValuesAsText("by"))
                .singleElement()
                .asString()
                .contains("ads");
        assertThat(site.api.get("/report").path("teams").findValuesAsText("name"))
                .containsExactlyInAnyOrder("pricing", "ads");

        List<Path> before = changeable();
        tryEveryRoute(
                run,
                site.api.get("/tables/price_list").findValuesAsText("version").get(0));
        tryJobsThatReachOut();
        tryTheNodesPages();
        assertThat(changeable()).isEqualTo(before);
        try (Jedis ads = site.client("ads", "ads-password");
                Jedis pricing = site.client("pricing", "pricing-password")) {
            pricing.clientSetname("price-reader");
            assertThat(pricing.get("price_list:1")).isEqualTo(TeamSite.VALUE);
            tryEveryCommand(ads);
            assertThat(ads.get("ad_slots:1")).isEqualTo("banner");
            assertThat(ads.dbSize()).isEqualTo(1);
            assertThat(ads.scan("0", new ScanParams().count(1000)).getResult()).containsExactly("ad_slots:1");
            assertThat(ads.info("keyspace")).contains("keys=1,");
        }
    }

    @Test
    void secretsAndQuotasChangeWithNoRestartAndAFolderIsApplied() throws IOException {
        site = new TeamSite(user);
        site.api.save("price_list", 0, site.job("price_list", "price"));
        site.api.save("ad_old", 0, site.job("ad_old", "ads"));
        user.write("jobs/ad_slots.yaml", site.job("ad_slots", "ads"));
        String apply = "apply jobs --token-file ads.token --url " + site.api.url;
        assertThat(user.run((apply + " --dry-run --prune").split(" "))
                        .succeeds()
                        .out())
                .contains("+table: ad_slots", "delete ad_old")
                .doesNotContain("price");
        user.run(apply.split(" ")).succeeds();
        assertThat(site.api.get("/jobs").path("jobs").findValuesAsText("name"))
                .containsExactlyInAnyOrder("price_list", "ad_old", "ad_slots");
        user.run((apply + " --prune").split(" ")).succeeds();
        assertThat(site.api.get("/jobs").path("jobs").findValuesAsText("name"))
                .containsExactlyInAnyOrder("price_list", "ad_slots");

        site.giveAds("{bytes: 1kB}");
        JsonNode refused = site.api.end(site.api.start(Map.of("job", "ad_slots")), "failed");
        assertThat(refused.toString()).contains("over_quota", "\"exit_code\":3");
        assertThat(user.files(user.folder().resolve("a"), ".sst")).isEmpty();

        user.useSite("teams: {pricing: {tables: [price_*]}, other: {tables: [price_list]}}");
        assertThat(site.api
                        .end(site.api.start(Map.of("job", "ad_slots")), "failed")
                        .toString())
                .contains("the site file cannot be used")
                .doesNotContain("pric");
        site.giveAds("{}");

        for (String secret : List.of("token", "redis")) {
            Files.copy(user.folder().resolve("ads." + secret), user.folder().resolve("ads." + secret + ".old"));
            user.write("ads." + secret, "next");
        }
        await().atMost(Running.PATIENCE).until(() -> logsIn("next", "next").equals(List.of(true, true)));
        assertThat(logsIn("ads-token", "ads-password")).containsExactly(true, true);
        Files.delete(user.folder().resolve("ads.token.old"));
        Files.delete(user.folder().resolve("ads.redis.old"));
        await().atMost(Running.PATIENCE)
                .until(() -> logsIn("ads-token", "ads-password").equals(List.of(false, false)));
    }

    /** To the console, and to the node. */
    private List<Boolean> logsIn(String token, String password) {
        boolean console = site.api
                        .send("GET", "/api/jobs", null, "Authorization", "Bearer " + token)
                        .statusCode()
                == 200;
        try (Jedis client = new Jedis("127.0.0.1", site.port)) {
            return List.of(console, client.auth("ads", password).equals("OK"));
        } catch (JedisAccessControlException e) {
            return List.of(console, false);
        }
    }

    /** Each is answered as if pricing had nothing: a name of theirs gets what a name that nobody has gets. */
    private void tryEveryRoute(String run, String version) {
        JsonNode description = Result.parse(site.api
                .send("GET", "/api/openapi.json", null, "Authorization", TeamSite.ADS)
                .body());
        Map<String, Object> theirs = ImmutableMap.<String, Object>builder()
                .put("table", "price_list")
                .put("name", "price_list")
                .put("job", "price_list")
                .put("id", run)
                .put("key", "price_list:1")
                .put("version", version)
                .put("from", version)
                .put("to", version)
                .put("yaml", site.job("price_list", "price"))
                .put("database", "dw")
                .put("catalog", "price_lake")
                .put("topic", "login")
                .put("env", "prod")
                .buildOrThrow();
        String noRun = "20240229-000000-000000000000";
        Set<String> tried = new HashSet<>();
        description
                .path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> {
                    for (boolean optionalToo : List.of(false, true)) {
                        String target = target(path, operation, theirs, optionalToo);
                        JsonNode schema = operation.at("/requestBody/content/application~1json/schema");
                        JsonNode required = (schema.has("$ref")
                                        ? description.at(
                                                schema.path("$ref").asText().substring(1))
                                        : schema)
                                .path("required");
                        String body = schema.isMissingNode()
                                ? null
                                : new String(
                                        Json.write(Maps.toMap(
                                                required.valueStream()
                                                        .map(JsonNode::asText)
                                                        .toList(),
                                                name -> requireNonNull(theirs.get(name), name))),
                                        UTF_8);
                        UnaryOperator<String> nobodys = text -> text == null
                                ? null
                                : text.replace("price_list", "price_none").replace(run, noRun);
                        HttpResponse<String> reply = send(method, target, body);
                        String request = method + " " + target + " " + reply.body();
                        assertThat(reply.body())
                                .as(request)
                                .doesNotContain(TeamSite.VALUE, "pricing", "does not describe");
                        if (target.contains("price_lake")) {
                            assertThat(reply.statusCode()).as(request).isEqualTo(404);
                        } else {
                            assertThat(reply.body()).as(request).doesNotContain("price_lake");
                        }
                        if ((target + body).contains("price_list") || target.contains(run)) {
                            HttpResponse<String> twin = send(method, nobodys.apply(target), nobodys.apply(body));
                            assertThat(reply.statusCode() + nobodys.apply(reply.body()))
                                    .as(request)
                                    .isEqualTo(twin.statusCode() + twin.body());
                        } else {
                            assertThat(reply.body()).as(request).doesNotContain("price_list", run, version);
                        }
                        assertThat(reply.statusCode()).as(request).isNotIn(401, 405, 415, 500);
                    }
                    tried.add(operation.path("operationId").asText());
                }));
        assertThat(tried).isEqualTo(site.api.operations());
    }

    private static String target(String path, JsonNode operation, Map<String, Object> theirs, boolean optionalToo) {
        String query = operation
                .path("parameters")
                .valueStream()
                .filter(each -> each.path("in").asText().equals("query"))
                .filter(each -> each.path("required").asBoolean()
                        || (optionalToo && theirs.containsKey(each.path("name").asText())))
                .map(each -> each.path("name").asText())
                .map(name -> name + "=" + requireNonNull(theirs.get(name), name))
                .collect(Collectors.joining("&"));
        return Pattern.compile("\\{(\\w+)}")
                        .matcher(path)
                        .replaceAll(name -> requireNonNull(theirs.get(name.group(1)), name.group(1))
                                .toString())
                + (query.isEmpty() ? "" : "?" + query);
    }

    private HttpResponse<String> send(String method, String target, String body) {
        return site.api.send(
                Ascii.toUpperCase(method),
                target,
                body,
                "Authorization",
                TeamSite.ADS,
                "Content-Type",
                "application/json");
    }

    private void tryTheNodesPages() {
        String node = "http://127.0.0.1:" + site.adminPort;
        assertThat(site.api.send("GET", node + "/metrics", null).statusCode()).isEqualTo(401);
        assertThat(site.api
                        .send("GET", node + "/metrics", null, "Authorization", TeamSite.ADS)
                        .statusCode())
                .isEqualTo(401);
        for (String token : List.of(Api.TOKEN, "read-token")) {
            assertThat(site.api
                            .send("GET", node + "/metrics", null, "Authorization", "Bearer " + token)
                            .body())
                    .contains("price_list");
        }
        assertThat(site.api.send("GET", node + "/ready", null).body()).isEqualTo("ok\n");
    }

    private void tryJobsThatReachOut() throws IOException {
        String own = site.job("ad_new", "ads");
        Files.createSymbolicLink(
                user.folder().resolve("data/ads/link"), user.folder().resolve("data/price"));
        for (String job : List.of(
                site.job("price_list", "ads"),
                site.job("ad_new", "price"),
                site.job("ad_new", "ads/../price"),
                site.job("ad_new", "ads/link"),
                site.job("ad_new", "*"),
                own.replaceFirst("source: .*", "source: {hive: dw.price_list}"),
                own.replaceFirst("source: .*", "source: {query: select 1 as id}"),
                own + "prefix: \"price_x:\"\n",
                own + "indexes: {v: {key: \"${v}\", prefix: price_v}}\n",
                own + "sinks: [cache]\n")) {
            HttpResponse<String> reply =
                    send("post", "/api/preview", new String(Json.write(Map.of("yaml", job)), UTF_8));
            assertThat(reply.statusCode()).as(job + reply.body()).isBetween(400, 499);
            assertThat(reply.body()).doesNotContain(TeamSite.VALUE);
        }
        assertThat(send("post", "/api/preview", new String(Json.write(Map.of("yaml", own)), UTF_8))
                        .body())
                .contains("banner");
        assertThat(send(
                                "put",
                                "/api/jobs/ad_new",
                                new String(Json.write(Map.of("yaml", site.job("price_list", "ads"))), UTF_8))
                        .statusCode())
                .isBetween(400, 499);
    }

    /** One that takes keys must say NOPERM. Any other, and each subcommand that its HELP lists, is tried with whatever might make it tell. */
    private static void tryEveryCommand(Jedis ads) {
        String key = "price_list:1";
        List<?> table = (List<?>) SafeEncoder.encodeObject(ads.sendCommand(Protocol.Command.COMMAND));
        assertThat(table).hasSizeGreaterThan(50);
        for (Object row : table) {
            List<?> signature = (List<?>) row;
            String name = (String) signature.get(0);
            List<?> flags = (List<?>) signature.get(2);
            int arguments = Math.abs(((Long) signature.get(1)).intValue()) - 1;
            if ((Long) signature.get(3) > 0 || flags.contains("movablekeys")) {
                assertThat(ask(ads, name, Collections.nCopies(arguments, key)))
                        .as(name)
                        .startsWith(flags.contains("write") ? "READONLY" : "NOPERM");
            } else if (!name.equals("quit")) {
                List<List<String>> tries = new ArrayList<>(
                        List.of(List.of(), List.of("*"), List.of("0"), List.of("all"), List.of("0", "COUNT", "1000")));
                Pattern.compile("(?:\\[|, )([A-Z-]{2,})")
                        .matcher(ask(ads, name, List.of("HELP")))
                        .results()
                        .map(sub -> sub.group(1))
                        .forEach(sub -> tries.addAll(
                                List.of(List.of(sub), List.of(sub, slotOf(key)), List.of(sub, slotOf(key), "10"))));
                tries.forEach(words ->
                        assertThat(ask(ads, name, words)).as(name + words).doesNotContain("pric"));
                ask(ads, "discard", List.of());
            }
        }
        assertThat(ask(ads, "mget", List.of("ad_slots:1", key))).startsWith("NOPERM");
        assertThat(ask(ads, "get", List.of("price_none:1"))).startsWith("NOPERM");
        assertThat(ask(ads, "cluster", List.of("countkeysinslot", slotOf(key)))).isNotEqualTo("1");
    }

    private static String slotOf(String key) {
        return String.valueOf(JedisClusterCRC16.getSlot(key));
    }

    private static String ask(Jedis client, String command, List<String> arguments) {
        try {
            return String.valueOf(SafeEncoder.encodeObject(
                    client.sendCommand(() -> command.getBytes(UTF_8), arguments.toArray(String[]::new))));
        } catch (JedisDataException e) {
            return e.getMessage();
        }
    }

    /** Any change to a table, a job or a run adds one of these. */
    private List<Path> changeable() throws IOException {
        return user.files(user.home().resolve("repository"), ".json").stream()
                .filter(file -> file.toString().matches(".*/repository/(log|jobs|runs|requests|cancels|topics)/.*"))
                .toList();
    }
}
