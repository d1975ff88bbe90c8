package io.fastload.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.it.harness.Faults;
import io.fastload.it.harness.Jobs;
import io.fastload.it.harness.User;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DoctorIT {
    @RegisterExtension
    final User user = new User();

    @Test
    void aTrialLeavesNothingWhetherOrNotItsJobFails() throws IOException {
        assertThat(user.run("doctor", "--job").succeeds().out()).contains("built a version");
        assertThat(user.run("doctor", "--job", Faults.option(Faults.FillsTheDisk.class))
                        .exits(5, "failed: job")
                        .out())
                .contains("No space left on device");

        assertThat(user.files(user.home().resolve("repository"), "")).isEmpty();
        assertThat(user.files(user.home(), ".sst")).isEmpty();
    }

    @Test
    void aNodeThatCouldNotTakeAFirstVersionIsNamed() {
        String nodes = "nodes:\n" + node("a", "0-8191") + node("b", "8192-16383");
        user.useSite(nodes);
        user.write("elsewhere.yaml", nodes + "repository: elsewhere\n");
        user.write("full.yaml", nodes + "agent: {min_free: 1000TB}\n");
        user.start("agent", "--node", "a", "--conf", "elsewhere.yaml").untilOutputHas("listening");
        user.start("agent", "--node", "b", "--conf", "full.yaml").untilOutputHas("listening");

        assertThat(user.run("doctor", "--job")
                        .exits(2, "failed: node a, node b")
                        .out())
                .containsPattern("node a .*must read the same repository")
                .containsPattern("node b .*the disk is too full");
    }

    @Test
    void aFileSystemWithNoConnectorIsTheUsersToMend() {
        Jobs.write(user, 1, "a");

        user.run("submit", Jobs.FILE, "-Dfs.defaultFS=abfs://box@127.0.0.1")
                .exits(2, "AzureBlobFileSystem", "FASTLOAD_CLASSPATH");
        user.run("submit", Jobs.FILE, "-Dfs.defaultFS=s3a://bucket")
                .exits(2, "does not know how to reach s3a://bucket");
    }

    private static String node(String id, String slots) {
        return "  - {id: %s, address: \"127.0.0.1:%d\", admin: \"127.0.0.1:%d\", dir: %s, slots: %s}\n"
                .formatted(id, User.freePort(), User.freePort(), id, slots);
    }
}
