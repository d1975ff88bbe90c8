package io.fastload.cli.console.views;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.fastload.cli.config.SiteFile;
import io.fastload.ingest.NodeApi;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.routing.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvailabilityTest {
    private static final TableName NAME = new TableName("t");
    private static final VersionId LIVE = new VersionId("20240229-030000-aaaaaa");
    private static final VersionId OLD = new VersionId("20240228-030000-aaaaaa");
    private static final TableState TABLE = new TableState(
            NAME,
            KeyPattern.defaultFor(NAME),
            List.of(new Version(LIVE, Version.Stage.SERVED, "", null, Version.Traits.PLAIN, null)),
            List.of(LIVE),
            null,
            null,
            null);

    @TempDir
    Path folder;

    /** The nodes are a, its replica c, and b, which has a quarter of the slots. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            live live live  | 0    |
            down live live  | 0    | DEGRADED Node a is down. Every key can be read, since node c has a copy
            down down live  | 0.75 | UNREADABLE Node a and node c are down. About 75% of the keys cannot be read, and no table can switch
            live live down  | 0.25 | UNREADABLE Node b is down, and has no replica. About 25%
            old live live   | 0    | DEGRADED Node a lacks the live version. Cluster clients are sent to a node that has it
            live live old   | 0    | DEGRADED Node b lacks the live version. About 25% of the keys are read from an earlier version
            live live empty | 0.25 | UNREADABLE Node b lacks the live version. About 25% of the keys cannot be read
            """)
    void whatTheNodesMeanForReaders(String states, double unreadable, String finding) throws IOException {
        String node = "  - {id: %s, address: \"127.0.0.1:1%s\", admin: \"127.0.0.1:2%2$s\", dir: %1$s, %s}\n";
        Path site = Files.writeString(
                folder.resolve("site.yaml"),
                "nodes:\n" + node.formatted("a", 1, "slots: 0-12287") + node.formatted("c", 2, "replica_of: a")
                        + node.formatted("b", 3, "slots: 12288-16383"));
        Availability nodes = new Availability(
                Streams.zip(
                                SiteFile.read(site, folder).routing().nodes().stream(),
                                Splitter.on(' ').splitToStream(states),
                                AvailabilityTest::seen)
                        .toList(),
                Store.BUILTIN);

        assertThat(nodes.unreadableShare(TABLE)).isEqualTo(unreadable);
        assertThat(nodes.findings(TABLE))
                .hasSize(finding == null ? 0 : 1)
                .allSatisfy(found -> assertThat(found.health() + " " + found.text() + " " + found.readers())
                        .startsWith(finding));
    }

    private static NodeWatch.Seen seen(Route node, String state) {
        List<NodeApi.TableStatus> tables = state.equals("empty")
                ? List.of()
                : List.of(new NodeApi.TableStatus(NAME, state.equals("old") ? OLD : LIVE, true, List.of()));
        return new NodeWatch.Seen(
                state.equals("down")
                        ? new Nodes.Answer<>(node, null, new FastLoadException(Fault.UNAVAILABLE, "refused"))
                        : new Nodes.Answer<>(node, new NodeApi.Status(tables), null),
                null);
    }
}
