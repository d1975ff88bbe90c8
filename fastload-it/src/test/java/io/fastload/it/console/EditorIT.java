package io.fastload.it.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The job editor in Chromium: what it saves is what it shows, and nothing that is typed is lost. */
class EditorIT {
    @RegisterExtension
    final User user = new User();

    private Api api;
    private Browser browser;
    private String job;

    @BeforeEach
    void open() throws IOException {
        Servers.skipUnless(Browser.isInstalled(), "it needs chromium and chromedriver on the path");
        user.write("token", Api.TOKEN);
        user.write("read-token", "just-looking");
        user.useSite("token_file: token\nconsole: {folders: [in], read_token_file: read-token}");
        user.write("in/2024-02-28.csv", "id,v,rank\n1,a,9\n1,b,10\n");
        job = "table: t\nsource:\n  files: \"" + user.folder()
                + "/in/${date}.csv\"\nkey: \"${id}\"\nvalue:\n  hash: [v]\nduplicates: {keep: highest, by: rank}\n";
        api = new Api(user);
        api.save("t", 0, job);
        browser = new Browser();
        browser.open(api.url.resolve("#/jobs/t"));
        browser.signIn("first", Api.TOKEN);
    }

    @AfterEach
    void close() {
        if (browser != null) {
            browser.close();
        }
    }

    @Test
    void theFormAndTheJobNeverDifferAndMistakesAreRefusedBesideTheirFields() throws IOException {
        browser.pickDate("Date to preview", "2024-02-28");
        browser.sees(".caution", "9 beats 10");
        browser.sees("#preview", "wins", "loses");
        browser.fits("job");

        browser.type("Cron", "0 3 29 2 *");
        browser.type("Retries", "4");
        browser.sees("[data-editor]", "retries: 4");
        browser.type("Cron", "");
        browser.type("Time zone", "Asia/Shanghai");
        browser.type("Cron", "0 4 29 2 *");
        browser.sees("[data-editor]", "0 4 29 2 *", "Asia/Shanghai", "retries: 4");

        browser.tick("Hive query");
        browser.tick("Iceberg table");
        browser.type("Name or folder", "lake.dw.t");
        browser.type("Choose by a partition column", "dt\n");
        browser.seesIn("Partition dt", "latest");
        browser.sees("[data-editor]", "iceberg: lake.dw.t", "dt: latest");
        browser.tick("Files");
        browser.seesIn("File, folder or glob", user.folder() + "/in/${date}.csv");
        browser.tick("List");
        browser.tick("Hash");
        browser.sees("[data-editor]", "hash: [v]", "${date}.csv");

        browser.type("Key", "${id|nosuch}");
        browser.type("Deadline", "soon");
        browser.press("Save");
        browser.seesBeside("Key", "nosuch");
        browser.seesBeside("Deadline", "soon");
        assertThat(browser.count(".ace_gutter-cell.ace_error")).isEqualTo(2);
        browser.fits("job-mistakes");
        browser.type("Key", "${id}");
        browser.type("Deadline", "");
        browser.press("Indexes");
        browser.type("Name of a new index", "by_v\n");
        browser.press("Save");
        browser.seesBeside("Key of by_v", "Give the index a key");
        browser.type("Key of by_v", "${w}");
        browser.press("Save");
        browser.seesBeside("Key of by_v", "Unknown column");
        assertThat(api.get("/jobs/t").path("revision").asInt()).isEqualTo(1);
        browser.press("Remove by_v");

        browser.setOffline(true);
        browser.paste(job.replace("hash: [v]", "text: \"${v}\""));
        browser.sees(".callout.warn", "Your changes are kept");
        browser.sees("fieldset:disabled", "Key");
        browser.setOffline(false);
        browser.seesIn("Template", "${v}");
        browser.seesIn("Cron", "");
        browser.press("Save and run");
        browser.sees(".callout.good", "is live");
        browser.sees(".facts", "2024-02-28");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aDraftOutlastsOtherPagesOtherPeoplesSavesAndASignOut() throws IOException {
        browser.type("Key", "k${id}");
        browser.press("Overview");
        api.call(200, "PUT", "/jobs/t", Map.of("yaml", job, "revision", 1, "paused", true));
        browser.open(api.url.resolve("#/jobs/t"));
        browser.sees("#unsaved", "did not save", "revision 2 since");
        browser.seesIn("Key", "k${id}");
        browser.press("Save");
        browser.sees("#notice", "revision 3");
        assertThat(api.get("/jobs/t").path("paused").asBoolean())
                .as("their pause")
                .isTrue();

        browser.press("Edit");
        browser.type("Key", "mine${id}");
        api.save("t", 3, api.get("/jobs/t").path("yaml").asText() + "ttl: 2d\n");
        browser.press("Save");
        browser.sees("#conflict", "saved revision 4", "+ ttl: 2d");
        browser.fits("job-conflict");
        browser.press("Combine both");
        browser.sees("[data-editor]", "mine${id}", "ttl: 2d");

        String first = browser.newTab();
        browser.open(api.url.resolve("#/jobs/t"));
        browser.signIn("second", "just-looking");
        browser.sees("[data-editor]", "ttl: 2d");
        assertThat(browser.count("fieldset, .callout.bad")).isZero();
        browser.fits("job-reader");
        String second = browser.newTab();
        browser.toTab(first);
        browser.press("Save");
        browser.sees("#notice", "revision 5");
        assertThat(api.get("/jobs/t").path("by").asText()).startsWith("first from");
        browser.sees(".history", "Saved the job", "Paused the job");

        browser.press("Edit");
        browser.pressIn("(paused)", "Show in the editor");
        browser.sees("#unsaved", "The editor shows revision 3");
        browser.toTab(second);
        browser.press("Sign out");
        browser.toTab(first);
        browser.signIn("first", Api.TOKEN);
        browser.press("See or discard them");
        browser.press("Discard");
        browser.seesIn("Key", "mine${id}");

        browser.open(api.url.resolve("#/runs/nosuch"));
        browser.sees("main", "There is no run nosuch");
        browser.press("Overview");
        browser.sees("h1", "Overview");
        api.process.stop();
        user.write("token", "another-token");
        user.start("console", "--port", String.valueOf(api.url.getPort()));
        browser.sees("h1", "Sign in");
    }
}
