package io.fastload.internal.storages.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fastload.it.harness.S3;
import io.fastload.it.harness.S3Front;
import io.fastload.it.harness.S3Front.Trouble;
import io.fastload.it.harness.User;
import io.fastload.sst.Parallel;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SiteLog;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.SlotSet;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What the repository relies on S3 for. */
@Order(1)
@ResourceLock("the Hadoop login")
@Tag("long")
class S3StorageIT {
    private static final Duration TERM = Duration.ofSeconds(3);

    @RegisterExtension
    final User user = new User();

    private S3Front front;
    private FileSystem connector;
    private S3Storage storage;

    @BeforeEach
    void start() throws IOException {
        front = new S3Front(S3.start(user));
        connector = FileSystem.get(URI.create("s3a://lake"), front.s3().hadoop());
        storage = new S3Storage(connector, new Path("/my site"), TERM);
    }

    @AfterEach
    void stop() throws IOException {
        connector.close();
        front.close();
    }

    @Test
    void ofRacingWritersExactlyOneWinsAndAStoreThatLetsMoreIsRefused() throws IOException {
        Repository repository = new Repository(storage);
        repository.probe();
        assertThat(Parallel.map(
                        List.of(1, 2, 3, 4, 5, 6, 7, 8), 8, writer -> storage.publish("same/bytes", new byte[1])))
                .containsOnlyOnce(true);

        front.trouble = request -> Trouble.CONDITION_IGNORED;
        assertThatThrownBy(repository::probe).hasMessageContaining("let a second writer replace a file");
    }

    @Test
    void aWriterWhoseAnswerIsLostLearnsWhoWon() throws IOException {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        front.trouble = request -> request.matches("PUT .*/(mine|theirs)|POST .*uploadId.*") && seen.add(request)
                ? Trouble.ANSWER_LOST
                : Trouble.NONE;
        assertThat(storage.publish("mine", new byte[1])).isTrue();
        assertThat(storage.publish("guarded", new byte[1], () -> true)).isTrue();
        storage.replace("theirs", new byte[1]);
        seen.clear();
        assertThat(storage.publish("theirs", new byte[1])).isFalse();
        assertThat(storage.list("")).containsExactly("guarded", "mine", "theirs");
    }

    @Test
    void aWriterThatWasPausedAfterItsGuardCanBeCancelled() throws IOException {
        assertThat(storage.publish("log/1", new byte[1], () -> {
                    storage.deleteLeftovers("log", Instant.ofEpochMilli(Long.MAX_VALUE));
                    return true;
                }))
                .isFalse();
        assertThat(storage.publish("log/1", new byte[1], () -> false)).isFalse();
        assertThat(storage.read("log/1")).isEmpty();
        assertThat(connector.listFiles(new Path("/"), true).hasNext()).isFalse();
    }

    @Test
    void aLeaseOutlastsItsTermWhileRenewedAndThenGoesToExactlyOneOther() throws IOException {
        storage.publish("locks/dead/000000000001", "held".getBytes(UTF_8));
        assertThat(storage.tryLock("locks/dead")).isEmpty();
        try (Closeable held = storage.tryLock("locks/alive").orElseThrow()) {
            await().during(TERM.plusSeconds(2))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> storage.tryLock("locks/alive").isEmpty());
        }
        storage.tryLock("locks/alive").orElseThrow().close();

        List<Optional<Closeable>> locks = Parallel.map(List.of(1, 2, 3, 4), 4, run -> storage.tryLock("locks/dead"));
        assertThat(locks).filteredOn(Optional::isPresent).hasSize(1);
        locks.stream().flatMap(Optional::stream).findFirst().orElseThrow().close();
    }

    @Test
    void aFileComesInRangesFromAnyOffsetThroughThrottlingAndErrors() throws IOException {
        byte[] content = new byte[13 << 20];
        new Random(1).nextBytes(content);
        storage.replace("tables/t/v/a.sst", content);
        storage.replace("tables/tt/b", new byte[0]);
        Set<String> seen = ConcurrentHashMap.newKeySet();
        front.trouble = request ->
                !seen.add(request) ? Trouble.NONE : seen.size() % 2 == 0 ? Trouble.THROTTLED : Trouble.SERVER_ERROR;

        try (InputStream in = Channels.newInputStream(storage.open("tables/t/v/a.sst", 1000))) {
            assertThat(Arrays.mismatch(in.readAllBytes(), Arrays.copyOfRange(content, 1000, content.length)))
                    .isEqualTo(-1);
        }
        assertThat(seen).filteredOn(request -> request.contains("Range=")).hasSize(4);
        storage.delete("tables/t");
        assertThat(storage.list("tables")).containsExactly("tt");
        assertThatThrownBy(() -> storage.open("tables/t/v/a.sst", 0)).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void racingCommitsAllLandAndAnIdlePollIsTwoReads() {
        Parallel.map(
                List.of(1, 2, 3),
                3,
                writer -> new Repository(storage)
                        .log()
                        .commit(state -> List.of(new Change.SetRouting(state.nextRouting(
                                List.of(new Route("n" + writer, "127.0.0.1:1", "127.0.0.1:2", SlotSet.ALL, null)))))));
        SiteLog node = new Repository(storage).log();
        assertThat(node.poll().entries()).isEqualTo(3);

        front.requests.clear();
        node.poll();
        assertThat(front.requests).hasSize(2).allMatch(request -> request.matches("GET .*\\.json"));
    }

    @Test
    void aMissingBucketIsNotAnEmptyRepository() throws IOException {
        try (FileSystem other =
                FileSystem.get(URI.create("s3a://nosuch"), front.s3().hadoop())) {
            assertThatThrownBy(() -> new S3Storage(other, new Path("/"), TERM).read("head.json"))
                    .hasMessageContaining("bucket nosuch");
        }
    }
}
