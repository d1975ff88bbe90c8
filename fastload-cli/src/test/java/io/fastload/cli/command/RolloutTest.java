package io.fastload.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.sst.TableName;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A home and two other sites, each with its embedded node. */
class RolloutTest {
    @TempDir
    Path folder;

    private Home home;
    private Home canary;
    private Home eu;
    private String site;

    @BeforeEach
    void makeThreeSites() throws IOException {
        home = new Home(folder.resolve("home"));
        canary = new Home(folder.resolve("canary"));
        eu = new Home(folder.resolve("eu"));
        Files.writeString(folder.resolve("canary.yaml"), "");
        Files.writeString(folder.resolve("eu.yaml"), "");
        site = Files.writeString(
                        folder.resolve("home.yaml"),
                        "sites: {canary: {file: canary.yaml, home: canary}, eu: {file: eu.yaml, home: eu}}")
                .toString();
    }

    @Test
    void aSiteFileThatCannotBeReadHoldsARolloutUpAndDoesNotEndIt() throws IOException {
        Files.writeString(folder.resolve("eu.yaml"), "nodes: [");
        submit("one").exits(5, "did not reach eu", "rollout t");
        assertThat(canary.get("t:1")).isEqualTo("one");

        Files.writeString(folder.resolve("eu.yaml"), "");
        Home.Result resumed = home.run("rollout", "t", "--conf", site).exits(0);
        assertThat(resumed.out() + resumed.err()).containsOnlyOnce("has reached canary, eu.");
        assertThat(eu.get("t:1")).isEqualTo("one");
    }

    @Test
    void aRepositoryThatIsNotMountedIsNotTakenForAnEmptyOne() throws IOException {
        submit("one").exits(0);
        submit("two").exits(0);
        String bad =
                home.repository().log().read().live().get(new TableName("t")).name();
        Path away = Files.move(eu.stored(""), folder.resolve("away"));

        assertThat(home.run("status", "t", "--all-sites", "--conf", site).out()).contains("empty or missing");
        home.run("rollback", "t", "--all-sites", "--conf", site).exits(5, "--from " + bad);
        assertThat(canary.get("t:1")).isEqualTo("one");

        DurableFiles.deleteTree(eu.stored(""));
        Files.move(away, eu.stored(""));
        assertThat(home.run("status", "t", "--all-sites", "--conf", site).out())
                .containsOnlyOnce("ROLLED BACK")
                .contains(bad + ", ROLLED BACK at home");
        home.run("rollback", "t", "--all-sites", "--from", bad, "--conf", site).exits(0);
        assertThat(List.of(home.get("t:1"), canary.get("t:1"), eu.get("t:1"))).containsOnly("one");
    }

    @Test
    void anEarlierSiteWhoseRepositoryIsNotMountedIsWaitedFor() throws IOException {
        Files.writeString(folder.resolve("eu.yaml"), "nodes: [");
        submit("one").exits(5);
        Files.writeString(folder.resolve("eu.yaml"), "");
        Path away = Files.move(canary.stored(""), folder.resolve("away"));
        home.run("rollout", "t", "--conf", site).exits(5, "site canary", "empty or missing");
        eu.run("get", "t:1").exits(1);

        DurableFiles.deleteTree(canary.stored(""));
        Files.move(away, canary.stored(""));
        home.run("rollout", "t", "--conf", site).exits(0);
        assertThat(eu.get("t:1")).isEqualTo("one");
    }

    @Test
    void aHoldAtTheCanaryStopsARolloutUntilItIsReleasedAndTriedAgain() throws IOException {
        submit("one").exits(0);
        canary.run("hold", "t").exits(0);
        submit("two").exits(3, "held at canary");
        assertThat(List.of(canary.get("t:1"), eu.get("t:1"))).containsOnly("one");

        canary.run("release", "t").exits(0);
        home.run("rollout", "t", "--conf", site).exits(0);
        assertThat(List.of(canary.get("t:1"), eu.get("t:1"))).containsOnly("two");
    }

    private Home.Result submit(String value) throws IOException {
        String job = home.job("t", "replace", value);
        Files.writeString(Path.of(job), "rollout: [{site: canary}, {site: eu}]\n", StandardOpenOption.APPEND);
        return home.run("submit", job, "--conf", site);
    }
}
