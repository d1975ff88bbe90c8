package io.fastload.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckAndRangeTest {
    @TempDir
    Path folder;

    @Test
    void checkNamesEveryMistakeWithItsLineAndNeedsNoData() throws IOException {
        Home home = new Home(folder);
        String job = "table: t\nsource: {hive: dw.t}\nkey: \"${id}\"\nvalue: {hash: [name]}\n";
        String good = Files.writeString(folder.resolve("good.yaml"), job).toString();
        String bad = Files.writeString(folder.resolve("bad.yaml"), job + "ttl: soon\ncompression: zip\n")
                .toString();
        String site = Files.writeString(
                        folder.resolve("site.yaml"), "teams: {a: {tables: [p*]}, b: {tables: [price]}}\n")
                .toString();
        assertThat(home.run("check", good, bad, site, "--offline")
                        .exits(2, "3 mistakes")
                        .out())
                .contains(
                        "good.yaml: ok, but its columns are not checked",
                        "bad.yaml:5: ",
                        "bad.yaml:6: ",
                        "could have the same tables");
        assertThat(home.run("check", good, "--columns", "id int, name string")
                        .exits(0)
                        .out())
                .endsWith("good.yaml: ok\n");
        assertThat(home.run("check", good, "--columns", "id int, nme string")
                        .exits(2)
                        .out())
                .contains("good.yaml:4: ", "nme");
        assertThat(home.run("check", bad, "--columns", "key int, nme string")
                        .exits(2, "4 mistakes")
                        .out())
                .contains("bad.yaml:3: ", "bad.yaml:4: ", "bad.yaml:5: ", "bad.yaml:6: ");
        Files.writeString(folder.resolve("t.csv"), "key,nme\n1,a\n");
        String ofFile = Files.writeString(folder.resolve("file.yaml"), job.replace("hive: dw.t", "files: t.csv"))
                .toString();
        assertThat(home.run("check", ofFile).exits(2, "2 mistakes").out()).contains("file.yaml:3: ", "file.yaml:4: ");
        String garbled = Files.writeString(
                        folder.resolve("garbled.yaml"),
                        job.replace("dw.t", "dw.t, where: id == == 1") + "mode: merge\ndelete_when: gone and (v = 1\n")
                .toString();
        assertThat(home.run("check", garbled, "--offline")
                        .exits(2, "2 mistakes")
                        .out())
                .contains(
                        "garbled.yaml:2: ",
                        "a column or a value at",
                        "garbled.yaml:6: ",
                        "at its end",
                        "columns are not checked");
        String teams = Files.writeString(folder.resolve("teams.yaml"), "teams: {a: {tables: t, sources: [other.*]}}\n")
                .toString();
        assertThat(home.run("check", good, "--offline", "--conf", teams, "--team", "a")
                        .exits(2)
                        .out())
                .contains("may not read");
    }

    @Test
    void aRangeRunsInOrderAndGoesOnWhereItStopped() throws IOException {
        Home home = new Home(folder);
        String job = Files.writeString(
                        folder.resolve("job.yaml"),
                        "table: t\nmode: merge\nsource: {files: \"${date}.csv\"}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\n")
                .toString();
        String[] range = {"submit", job, "--from", "2024-02-28", "--to", "2024-03-01", "--json"};
        Files.writeString(folder.resolve("2024-02-28.csv"), "id,v\n1,first\n2,first\n");
        Files.writeString(folder.resolve("2024-03-01.csv"), "id,v\n2,third\n");
        home.run(range).exits(4);
        assertThat(home.get("t:2")).isEqualTo("first");
        Files.writeString(folder.resolve("2024-02-29.csv"), "id,v\n1,second\n2,second\n");
        assertThat(home.run(range).json().path("runs").findValuesAsText("data_time"))
                .containsExactly("2024-02-29T00:00", "2024-03-01T00:00");
        assertThat(List.of(home.get("t:1"), home.get("t:2"))).containsExactly("second", "third");
        home.run("rollback", "t").exits(0);
        home.run("submit", job, "--from", "2024-03-01", "--to", "2024-03-02").exits(3, "would leave a gap");
        home.run("submit", home.job("u", "replace", "x"), "--from", "2024-02-28", "--to", "2024-03-01")
                .exits(2, "mode: merge");
    }
}
