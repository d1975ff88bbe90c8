package io.fastload.sst.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteLog;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.SlotSet;
import java.io.Closeable;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What the repository relies on HDFS for. */
@Order(1)
@ResourceLock("the Hadoop login")
class HdfsStorageIT {
    private static final Duration TERM = Duration.ofSeconds(6);

    private static final TableName TABLE = new TableName("t");

    private static MiniDFSCluster hdfs;
    private static DistributedFileSystem client;
    private static HdfsStorage storage;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Configuration configuration = new Configuration();
        configuration.setInt("dfs.namenode.fs-limits.max-directory-items", 16);
        hdfs = new MiniDFSCluster.Builder(configuration, folder.toFile()).build();
        client = hdfs.getFileSystem();
        storage = new HdfsStorage(client, new org.apache.hadoop.fs.Path("/repository"), TERM);
    }

    @AfterAll
    static void stop() {
        hdfs.shutdown();
    }

    @Test
    void ofRacingWritersExactlyOnePublishes() throws IOException {
        List<Boolean> won = Parallel.map(
                IntStream.range(0, 8).boxed().toList(),
                8,
                writer -> storage.publish("log/1", new byte[] {writer.byteValue()}));

        assertThat(won).containsOnlyOnce(true);
        assertThat(storage.read("log/1").orElseThrow()).containsExactly(won.indexOf(true));
        assertThat(storage.list("log")).containsExactly("1");
    }

    @Test
    void aLockOutlastsItsTermWhileItsHolderLives() throws IOException {
        try (Closeable held = storage.tryLock("locks/alive").orElseThrow()) {
            await().during(TERM.plusSeconds(1))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> storage.tryLock("locks/alive").isEmpty());
        }
        storage.tryLock("locks/alive").orElseThrow().close();
    }

    @Test
    void theLockOfARunThatDiedIsTakenOverByExactlyOneOther() throws IOException {
        storage.publish("locks/dead/000000000001", "held".getBytes(UTF_8));
        assertThat(storage.tryLock("locks/dead")).isEmpty();
        hdfs.getFileSystem().setTimes(new org.apache.hadoop.fs.Path("/repository/locks/dead/000000000001"), 0, -1);

        List<Optional<Closeable>> locks = Parallel.map(List.of(1, 2, 3, 4), 4, run -> storage.tryLock("locks/dead"));

        assertThat(locks).filteredOn(Optional::isPresent).hasSize(1);
        locks.stream().flatMap(Optional::stream).findFirst().orElseThrow().close();
    }

    @Test
    void aHolderThatLostItsLeaseDeletesAndCommitsNothing() throws IOException {
        Repository paused = repositoryIn("/fenced", Duration.ofHours(1));
        Repository next = repositoryIn("/fenced", Duration.ofHours(1));
        paused.log().commit(state -> List.of(routing(1)));
        String building = "tables/t/" + VersionId.startedAt(Instant.now()) + "/part-0.sst";

        try (Closeable lost = paused.lock(TABLE)) {
            hdfs.getFileSystem().setTimes(new org.apache.hadoop.fs.Path("/fenced/locks/t/000000000001"), 0, -1);
            try (Closeable taken = next.lock(TABLE)) {
                next.storage().publish(building, new byte[1]);

                assertThatThrownBy(() -> paused.sweep(TABLE)).hasMessageContaining("has lost the lock of table t");
                assertThatThrownBy(() -> paused.log().commit(state -> List.of(routing(2))))
                        .hasMessageContaining("has lost the lock");
            }
        }

        assertThat(next.storage().read(building)).isPresent();
        assertThat(next.log().read().entries()).isEqualTo(1);
    }

    @Test
    void theLogOutgrowsTheLimitOnAFolderAndLosesNoEntry() {
        SiteLog log = repositoryIn("/long", TERM).log();
        log.commit(state -> List.of(routing(1)));
        SiteLog away = repositoryIn("/long", TERM).log();
        away.read();

        IntStream.rangeClosed(2, 50).forEach(number -> log.commit(state -> List.of(routing(number))));

        assertThat(away.poll().entries()).isEqualTo(50);
        assertThat(IntStream.rangeClosed(1, 50))
                .allSatisfy(number ->
                        assertThat(away.entry(number).orElseThrow().changes()).containsExactly(routing(number)));
    }

    @Test
    void anIdlePollIsOneCallThatDoesNotFail() throws Exception {
        SiteLog writer = repositoryIn("/idle", TERM).log();
        writer.commit(state -> List.of(routing(1)));
        SiteLog node = repositoryIn("/idle", TERM).log();
        node.poll();
        node.poll();
        StringWriter audit = new StringWriter();
        WriterAppender appender = new WriterAppender(new SimpleLayout(), audit);
        org.apache.log4j.Logger calls = org.apache.log4j.Logger.getLogger(FSNamesystem.class.getName() + ".audit");
        calls.setLevel(org.apache.log4j.Level.INFO);
        calls.addAppender(appender);
        try {
            IntStream.range(0, 10).forEach(poll -> node.poll());
        } finally {
            calls.removeAppender(appender);
        }

        assertThat(audit.toString().lines().filter(line -> line.contains("/idle")))
                .hasSize(10)
                .allMatch(line -> line.contains("cmd=getfileinfo"));
        writer.commit(state -> List.of(routing(2)));
        assertThat(node.poll().entries()).isEqualTo(2);
    }

    private static Change routing(int number) {
        return new Change.SetRouting(
                new RoutingTable(number, List.of(new Route("a", "127.0.0.1:1", "127.0.0.1:2", SlotSet.ALL, null))));
    }

    private static Repository repositoryIn(String folder, Duration term) {
        return new Repository(new HdfsStorage(client, new org.apache.hadoop.fs.Path(folder), term));
    }
}
