package io.fastload.ingest.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fastload.ingest.TestSite;
import io.fastload.ingest.disk.DiskLimits;
import io.fastload.ingest.disk.NodeFolder;
import io.fastload.ingest.disk.Scrubber;
import io.fastload.ingest.rollout.Reach;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.ingest.rollout.Switches;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.routing.SlotSet;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a node reads a copy that it has, and what it does with one that has gone bad. */
class CopiesTest {
    private static final TableName TABLE = TestSite.TABLE;
    private static final int KEYS = 20_000;

    @TempDir
    Path root;

    private final List<String> events = new CopyOnWriteArrayList<>();
    private TestSite site;
    private NodeFolder disk;
    private Node node;
    private Switches switches;
    private VersionId old;

    @BeforeEach
    void serveTwoVersions() throws IOException {
        site = new TestSite(root, TestSite.ONE_NODE);
        disk = new NodeFolder(root.resolve("a"), TestSite.ONE_NODE.node("a"), site.repository(), DiskLimits.defaults());
        node = new Node("a", TestSite.ONE_NODE, disk, site.repository(), table -> ReadMeter.NONE, events::add);
        switches = new Switches(new Rollout(site.repository(), new Reach(route -> node, Runnable::run), warning -> {}));
        old = serve("old");
        serve("new");
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void eachDownloadAndSwapIsTold() {
        assertThat(events)
                .map(event -> event.replaceFirst(" .*", ""))
                .containsExactly("Downloaded", "Swapped", "Downloaded", "Swapped");
        assertThat(events.get(0))
                .matches("Downloaded version " + old
                        + " of t in [\\d.]+ s. It has ([\\d,]+) bytes, of which its load wrote \\1.");
        assertThat(events.get(3)).endsWith(", from " + old + ".");
    }

    @Test
    void aRollbackReadsNothingAndASwitchToTheLiveVersionRepairsIt() throws IOException {
        TestSite.flipByte(sstOf(old));
        events.clear();

        switches.rollBack(site.repository().log().read().tables());
        assertThat(events).singleElement().asString().startsWith("Swapped");

        switches.switchTo(
                Map.of(TABLE, site.repository().log().read().require(TABLE).require(old)), false);
        assertThat(events).anyMatch(event -> event.startsWith("Repaired version " + old));
        assertServesWhole("old");
    }

    @Test
    void aCopyThatAScrubFoundDamagedIsNotPreparedUntilItIsReplaced() throws IOException {
        List<String> found = new ArrayList<>();
        Scrubber scrubber = disk.scrubber((table, problem) -> found.add(problem));
        scrubber.pass();
        assertThat(found).isEmpty();
        assertThat(scrubber.bytes()).isGreaterThan(Files.size(sstOf(old)));

        TestSite.flipByte(sstOf(old));
        scrubber.pass();
        assertThat(found).singleElement().asString().contains(old.name(), "is corrupt");

        Path aside = Files.move(site.fileOf(old), root.resolve("aside"));
        assertThatThrownBy(
                        () -> switches.rollBack(site.repository().log().read().tables()))
                .hasMessageContaining("is missing from the repository");
        assertServesWhole("new");

        Files.move(aside, site.fileOf(old));
        switches.rollBack(site.repository().log().read().tables());
        assertServesWhole("old");
    }

    /** A node that missed the call to prepare learns of the switch from the log, with all its places for open copies taken. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aSwitchToTheCopyThatHasStoodByLongestServesIt(int others) throws IOException {
        for (int i = 0; i < others; i++) {
            node.prepare(TABLE, site.add(1, "waiting"), SlotSet.ALL);
        }
        site.commitSwitch(TABLE, old);

        node.follow(List.of(TABLE));

        assertServesWhole("old");
    }

    private VersionId serve(String value) throws IOException {
        VersionId version = site.add(KEYS, value);
        switches.land(TABLE, version, false, null, keys -> {});
        return version;
    }

    private Path sstOf(VersionId version) throws IOException {
        return DurableFiles.children(root.resolve("a/t/" + version)).stream()
                .filter(file -> file.toString().endsWith(".sst"))
                .findFirst()
                .orElseThrow();
    }

    private void assertServesWhole(String value) {
        try (Snapshot data = node.catalog().snapshot()) {
            assertThat(IntStream.range(0, KEYS)
                            .mapToObj(key -> String.valueOf(data.get(("t:" + key).getBytes(UTF_8))))
                            .distinct())
                    .containsExactly(value);
        }
    }
}
