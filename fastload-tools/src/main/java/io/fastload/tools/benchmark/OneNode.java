package io.fastload.tools.benchmark;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A site of one agent on loopback, and the commands that are run against it. */
record OneNode(Path launcher, Path folder, int port, int adminPort) {
    static OneNode in(Path folder, Path launcher) throws IOException {
        int port = Server.freePort();
        int adminPort = Server.freePort();
        Files.writeString(
                folder.resolve("site.yaml"),
                "nodes: [{id: a, address: \"127.0.0.1:" + port + "\", admin: \"127.0.0.1:" + adminPort
                        + "\", dir: a, slots: 0-16383}]");
        return new OneNode(launcher, folder, port, adminPort);
    }

    Server startAgent() throws IOException, InterruptedException {
        return Server.start(command("agent"), port, folder.resolve("agent.out"));
    }

    /** The command must succeed. */
    @CanIgnoreReturnValue
    Measurement run(String... words) throws IOException, InterruptedException {
        return Measurement.of(command(words), Optional.empty(), folder);
    }

    /** @param job its file's text */
    @CanIgnoreReturnValue
    Measurement submit(String job) throws IOException, InterruptedException {
        return run("submit", Files.writeString(folder.resolve("job.yaml"), job).toString());
    }

    List<String> command(String... words) {
        return ImmutableList.<String>builder()
                .add(launcher.toString())
                .add(words)
                .add(
                        "--home",
                        folder.toString(),
                        "--conf",
                        folder.resolve("site.yaml").toString())
                .build();
    }
}
