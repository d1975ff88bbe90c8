package io.fastload.it.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

class BrowserIT {
    private static final String MARKUP = "<img src=x id=planted>";

    @RegisterExtension
    static final Hive HIVE = new Hive();

    @RegisterExtension
    final User user = new User();

    @Test
    void fromAHiveTableToAFailureAndBack() throws Exception {
        Servers.skipUnless(Browser.isInstalled(), "it needs chromium and chromedriver on the path");
        HIVE.execute(
                "CREATE DATABASE shop",
                "CREATE TABLE shop.drivers (id bigint, name string, city string) PARTITIONED BY (dt string) STORED AS ORC",
                "INSERT INTO shop.drivers PARTITION (dt) VALUES (1, 'old', 'bj', '2024-02-28'), (2, '" + MARKUP
                        + "', 'sh', '2024-02-28'), (1, 'new', 'bj', '2024-02-29'), (2, 'b', NULL, '2024-02-29')");
        HIVE.execute(
                "CREATE TABLE shop.rides (id bigint) PARTITIONED BY (country string, dt string)",
                "ALTER TABLE shop.rides ADD PARTITION (country='cn', dt='2024-02-28') PARTITION (country='us', dt='2024-02-28')");
        user.write("token", Api.TOKEN);
        user.useSite(
                HIVE.siteFile() + "token_file: token\ncatalogs: {lake: {metastore: \"" + HIVE.metastore() + "\"}}\n");
        assertThat(user.run("init", "shop.rides").succeeds().out()).contains("partition: {dt: latest}");
        Api api = new Api(user);
        try (Browser browser = new Browser();
                Jedis redis = new Jedis(user.startAgent())) {
            browser.open(api.url);
            browser.type("Token", "wrong\n");
            browser.sees("[role=alert]", "not this console's token");
            browser.type("Your name", "on call");
            browser.type("Token", Api.TOKEN + "\n");
            create(browser);
            assertThat(redis.hget("drivers:1", "name")).isEqualTo("old");

            browser.press("Edit job");
            browser.type("Partition dt", "latest");
            browser.press("Save and run");
            browser.sees(".callout.good", "is live");
            assertThat(redis.hget("drivers:1", "name")).isEqualTo("new");

            browser.press("Edit job");
            browser.type("Key", "${city}");
            browser.press("Save and run");
            browser.sees(".callout.bad", "The data's fault", "1 bad row in 2", "What to do:");
            browser.sees("table", "dt=2024-02-29", "row ", "city");
            browser.press("Log");
            browser.sees("pre", "The load failed");
            assertThat(redis.hget("drivers:1", "name")).isEqualTo("new");

            browser.press("Overview");
            browser.sees("tbody", "drivers", "failed");
            browser.press("drivers");
            browser.press("Roll back");
            browser.sees("dialog", "They will read");
            assertThat(redis.hget("drivers:1", "name"))
                    .as("before the confirmation")
                    .isEqualTo("new");
            browser.press("Roll back");
            browser.sees(".history", "Rolled back to", "on call");
            assertThat(redis.hget("drivers:1", "name")).isEqualTo("old");

            browser.type("Key", "drivers:2\n");
            browser.sees("pre", MARKUP);
            assertThat(browser.count("#planted")).isZero();
            browser.sees("#profiles", "Keys added, changed and removed", "city");
            assertThat(browser.count("canvas")).isEqualTo(7);
            browser.fits("table-failed");
            browser.press("Cluster");
            browser.sees("table", "0-16383", "free of");
            browser.press("Report");
            browser.sees(".facts", "66.6%");
            browser.fits("report");
            assertThat(browser.errors()).isEmpty();
        }
    }

    private static void create(Browser browser) throws IOException {
        browser.sees("main", "No tables yet");
        browser.fits("overview-empty");
        browser.press("New job");
        browser.choose("Database", "shop");
        browser.choose("Table", "rides");
        browser.seesIn("Partition dt", "latest");
        browser.seesIn("Partition country", "");
        browser.tick("Iceberg table");
        browser.choose("Catalog", "lake");
        browser.choose("Database", "shop");
        browser.choose("Table", "rides");
        browser.seesIn("Name or folder", "lake.shop.rides");
        browser.sees("main", "is no iceberg table");
        browser.fits("editor-catalog");
        browser.press("Overview");
        browser.press("New job");
        browser.press("See or discard them");
        browser.press("Discard");
        browser.seesNo("#unsaved");
        browser.choose("Database", "shop");
        browser.choose("Table", "drivers");
        browser.type("Partition dt", "2024-02-28");
        browser.type("Key", "${idd}");
        browser.seesBeside("Key", "idd");
        browser.type("Key", "");
        browser.press("id");
        browser.sees("#preview", "drivers:1", "\"name\":\"old\"", MARKUP);
        assertThat(browser.count("#planted")).isZero();
        browser.type("Cron", "0 3 * *");
        browser.seesBeside("Cron", "five fields");
        browser.type("Cron", "0 3 29 2 *");
        browser.type("Time zone", "Asia/Shanghai");
        browser.sees("table", "Next runs, in Asia/Shanghai", "-02-29 03:00");
        browser.sees("[data-editor]", "hive: shop.drivers", "key: \"${id}\"");
        browser.press("Save and run");
        browser.sees(".callout.good", "is live");
    }
}
