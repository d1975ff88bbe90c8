package io.fastload.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Closer;
import io.fastload.it.harness.Faults;
import io.fastload.it.harness.Jobs;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.Servers;
import io.fastload.it.harness.User;
import io.fastload.sst.repository.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Processes that are stopped, files that never answer, and limits of the system. */
@Tag("long")
class HangsIT {
    @RegisterExtension
    final User user = new User();

    private final int port = User.freePort();
    private final int admin = User.freePort();

    @Test
    void aRepositoryThatHangsIsAFailureOfCommandsAndOfTheNode() throws Exception {
        useOneNode();
        Running agent = user.start("agent", "--node", "a");
        agent.untilOutputHas("listening");
        Jobs.load(user, "one");
        user.setEnvironment("FASTLOAD_TIMEOUT", 3);
        agent.kill();
        agent = user.start("agent", "--node", "a");
        agent.untilOutputHas("listening");

        // A pipe that nobody writes to keeps its reader waiting, as a stuck mount does.
        Path log = user.home().resolve("repository/log");
        Path next = log.resolve("%012d.json".formatted(user.files(log, ".json").size() + 1));
        user.startProgram(List.of("mkfifo", next.toString())).finish().succeeds();

        for (String command : List.of("status", "doctor", "gc")) {
            Result result = user.run(command).exits(5);
            assertThat(result.out() + result.err()).contains("home/repository hangs", "3 s");
        }
        agent.until(() -> page("/ready").startsWith("503"));
        assertThat(page("/metrics")).contains("fastload_repository_up 0.0", "fastload_table_behind{table=\"t\"} 1.0");
        try (Jedis client = new Jedis("127.0.0.1", port)) {
            assertThat(client.get("t:0")).isEqualTo("one-0");
        }

        Files.delete(next);
        agent.until(() -> page("/ready").startsWith("200"));
    }

    @Test
    void aStoppedNodeHoldsUpNoCommand() throws Exception {
        useOneNode();
        Running agent = user.start("agent", "--node", "a");
        agent.untilOutputHas("listening");
        Jobs.load(user, "one");
        user.setEnvironment("FASTLOAD_TIMEOUT", 3);

        agent.signal("STOP");

        assertThat(user.run("status").succeeds().out()).contains("a (down)");
        user.run("doctor").exits(5, "node a");
        user.run("submit", Jobs.FILE, "--rebuild").exits(5, "node a");
    }

    @Test
    void aStoppedSubmitIsNamedByTheOneThatItKeepsOut() throws Exception {
        Jobs.write(user, 10, "one");
        Running stopped = Faults.stalledSubmit(user, Jobs.FILE);
        stopped.signal("STOP");

        user.run("submit", Jobs.FILE)
                .exits(5, "is busy", "process " + stopped.process().pid(), " on " + Run.thisHost());
    }

    @Test
    void atTheLimitOnOpenFilesClientsAreTurnedAwayAndTheProbesAnswer() throws Exception {
        useOneNode();
        user.startProgram(List.of("prlimit", "--nofile=1024", User.LAUNCHER.toString(), "agent", "--node", "a"))
                .untilOutputHas("listening");
        try (Closer idle = Closer.create()) {
            Socket last = null;
            for (int i = 0; i < 1100; i++) {
                last = idle.register(new Socket(InetAddress.getLoopbackAddress(), port));
            }
            last.setSoTimeout(60_000);

            assertThat(new String(last.getInputStream().readAllBytes(), UTF_8)).contains("max number of clients");
            assertThat(page("/health")).isEqualTo("200 ok\n");
            Jobs.load(user, "one");
        }
    }

    @Test
    void aHomeThatIsReadOnlyCanBeRead() {
        Servers.skipUnless(user.shell("unshare -rm true").exitCode() == 0, "it needs a mount of its own");
        Jobs.load(user, "one");
        user.setEnvironment("LAUNCHER", User.LAUNCHER);

        assertThat(user.shell(
                                "unshare -rm sh -ec 'mount --bind home home; mount -o remount,bind,ro home; ! touch home/x 2>/dev/null;"
                                        + " \"$LAUNCHER\" get t:0; \"$LAUNCHER\" dump t; \"$LAUNCHER\" status'")
                        .succeeds()
                        .out())
                .startsWith("one-0\n")
                .contains("one-9");
    }

    private void useOneNode() {
        user.useSite("nodes: [{id: a, address: \"127.0.0.1:%d\", admin: \"127.0.0.1:%d\", dir: a, slots: 0-16383}]"
                .formatted(port, admin));
    }

    private String page(String path) throws IOException, InterruptedException {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + admin + path))
                                .timeout(Running.PATIENCE)
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
