package io.fastload.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.sst.VersionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Copies between two homes. */
class CopyTest {
    @TempDir
    Path folder;

    private Home home;
    private Home other;

    @BeforeEach
    void makeTwoSites() throws IOException {
        home = new Home(folder.resolve("home"));
        other = new Home(folder.resolve("other"));
        Files.writeString(folder.resolve("other.yaml"), "");
    }

    @Test
    void aCopyIsPreparedUnderTheSameNameAndSendsOnlyWhatIsLacking() throws IOException {
        String first = home.load("t", "one");
        assertThat(copy("--json").json().path("state").asText()).isEqualTo("prepared");
        other.run("get", "t:1").exits(1);
        JsonNode again = copy("--switch", "--json").json();
        assertThat(again.path("files_sent").asInt()).isZero();
        assertThat(other.repository().log().read().live()).containsValue(new VersionId(first));

        home.submit(home.job("t", "merge", "two"));
        JsonNode merge = copy("--switch", "--json").json();
        assertThat(List.of(
                        merge.path("files_sent").asInt(),
                        merge.path("files_there").asInt()))
                .containsExactly(1, 1);
        assertThat(List.of(other.get("t:1"), other.get("t:2"))).containsExactly("one", "two");
        other.submit(other.job("t", "merge", "own"));
        assertThat(List.of(other.get("t:1"), other.get("t:2")))
                .as("a site goes on alone")
                .containsExactly("one", "own");
    }

    @Test
    void aPreparedCopyIsServedByASwitchThere() throws IOException {
        String version = home.load("t", "one");
        copy().exits(0);
        other.run("switch", "t", version).exits(0);
        assertThat(other.get("t:1")).isEqualTo("one");
    }

    @Test
    void aFileThatWasCutShortIsSentAgainAndADamagedSourceIsNotCopied() throws IOException {
        home.load("t", "one");
        Path file = home.files(".sst").stream()
                .filter(each -> each.startsWith(home.stored("")))
                .findFirst()
                .orElseThrow();
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, 100));
        copy("--switch").exits(3, "corrupt");
        other.run("get", "t:1").exits(1);
        Files.write(file, whole);
        assertThat(copy("--switch", "--json").json().path("bytes_sent").asInt()).isEqualTo(whole.length);
        assertThat(other.get("t:1")).isEqualTo("one");
    }

    @Test
    void aRollbackAtEitherSiteKeepsTheCopyOut() throws IOException {
        home.load("t", "one");
        copy("--switch").exits(0);
        String bad = home.load("t", "two");
        home.run("rollback", "t").exits(0);
        copy(bad, "--switch").exits(3, "nothing was switched");

        home.load("t", "three");
        copy("--switch").exits(0);
        other.run("rollback", "t").exits(0);
        copy("--switch").exits(3);
        home.submit(home.job("t", "merge", "four"));
        copy("--switch").exits(3);
        assertThat(other.get("t:2")).isEqualTo("one");
    }

    @Test
    void aRollbackAtTheOtherSiteSkipsWhatHomeRolledBackAfterItWasServedThere() throws IOException {
        for (String value : List.of("one", "bad", "three")) {
            home.load("t", value);
            copy("--switch").exits(0);
            if (value.equals("bad")) {
                home.run("rollback", "t").exits(0);
            }
        }
        other.run("rollback", "t").exits(0);
        assertThat(other.get("t:1")).isEqualTo("one");
    }

    @Test
    void aSiteThatLoadsTheTableItselfTakesNoCopy() throws IOException {
        home.load("t", "one");
        other.load("t", "own");
        copy("--switch").exits(2, "loads t itself");
        assertThat(other.get("t:1")).isEqualTo("own");
    }

    private Home.Result copy(String... options) {
        return home.run(Stream.concat(
                        Stream.of(
                                "copy",
                                "t",
                                "--to",
                                folder.resolve("other.yaml").toString(),
                                "--to-home",
                                other.folder().toString()),
                        Stream.of(options))
                .toArray(String[]::new));
    }
}
