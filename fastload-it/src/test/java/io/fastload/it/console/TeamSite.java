package io.fastload.it.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.util.Map;
import redis.clients.jedis.Jedis;

/** A site of two teams, with a node and a console. Only what is the team pricing's has "price" in it. */
final class TeamSite {
    static final String ADS = "Bearer ads-token";
    static final String VALUE = "priceless";

    final int port = User.freePort();
    final Running agent;
    final Api api;
    final int adminPort = User.freePort();

    private final User user;

    TeamSite(User user) throws IOException {
        this.user = user;
        Map.of(
                        "token",
                        Api.TOKEN,
                        "read.token",
                        "read-token",
                        "password",
                        "site-password",
                        "ads.token",
                        "ads-token",
                        "ads.redis",
                        "ads-password",
                        "pricing.token",
                        "pricing-token",
                        "pricing.redis",
                        "pricing-password")
                .forEach(user::write);
        user.write("data/price/rows.csv", "id,v\n1," + VALUE + "\n");
        user.write("data/ads/rows.csv", "id,v\n1,banner\n");
        giveAds("{runs: 1}");
        agent = user.start("agent");
        api = new Api(user);
        agent.untilOutputHas("listening");
    }

    void giveAds(String quota) {
        user.useSite("""
    token_file: token
    redis: {password_file: password}
    console: {folders: [data], read_token_file: read.token}
    sinks: {cache: {redis: "redis://127.0.0.1:1"}}
    catalogs: {price_lake: {rest: "http://127.0.0.1:1"}}
    nodes: [{id: a, address: "127.0.0.1:%d", admin: "127.0.0.1:%d", dir: a, slots: 0-16383}]
    teams:
      pricing: {tables: [price_*], token_file: pricing.token, redis_password_file: pricing.redis, sources: [data/price, dw.price_*, price_lake.*], sinks: [cache]}
      ads: {tables: [ad_*], token_file: ads.token, redis_password_file: ads.redis, sources: [data/ads, ads.*], quota: %s}
    """.formatted(port, adminPort, quota));
    }

    String job(String table, String folder) {
        return "table: %s\nsource: {files: \"%s\"}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\n"
                .formatted(table, user.folder().resolve("data/" + folder + "/rows.csv"));
    }

    /** Saves and runs a job with a team's token, and returns the run. */
    JsonNode load(String table, String folder, String authorization) {
        api.call(200, "PUT", "/jobs/" + table, Map.of("yaml", job(table, folder)), "Authorization", authorization);
        return api.end(api.start(Map.of("job", table), "Authorization", authorization), "succeeded");
    }

    Jedis client(String team, String password) {
        Jedis client = new Jedis("127.0.0.1", port);
        client.auth(team, password);
        return client;
    }
}
