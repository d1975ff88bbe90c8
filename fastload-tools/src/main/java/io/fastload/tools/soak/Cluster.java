package io.fastload.tools.soak;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.mr.hadoop.internal.S3Access;
import io.fastload.sst.internal.storages.Storages;
import io.fastload.sst.storage.LocalStorage;
import io.fastload.sst.storage.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/** Two primaries and a replica as agent processes, and the commands that are run against them. */
final class Cluster implements AutoCloseable {
    static final List<String> NODES = List.of("a", "b", "c");
    private static final String BUCKET = "s3a://lake/site";
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** How long the commands and agents wait for what hangs. */
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** A command that has been started. */
    record Command(Process process, Path out, Path err) {
        int finish() throws InterruptedException {
            checkState(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS), "a command hangs. See %s", err);
            return process.exitValue();
        }

        @CanIgnoreReturnValue
        JsonNode result() throws IOException, InterruptedException {
            checkState(finish() == 0, "a command failed: %s", Files.readString(err));
            return new ObjectMapper().readTree(out.toFile());
        }
    }

    private final Path launcher;
    private final Path folder;
    private final Network network;
    private final Storage storage;
    private final Map<String, Integer> ports = new HashMap<>();
    private final Map<String, Command> agents = new HashMap<>();
    private final List<Process> started = new CopyOnWriteArrayList<>();

    /** @param onS3 whether the repository is in an S3 server, and not in a folder */
    Cluster(Path launcher, Path folder, boolean onS3) throws IOException {
        this.launcher = launcher;
        this.folder = folder;
        // Like a mount point: when what it leads to is gone, nothing can be written in its place.
        Files.createSymbolicLink(folder.resolve("repository"), Files.createDirectory(repository()));
        Files.createDirectory(folder.resolve("output"));
        StringBuilder site =
                new StringBuilder("token_file: token\nagent: {min_free: 0, cache: 32MB, download_rate: 4MB}\nnodes:\n");
        List<ServerSocket> taken = new ArrayList<>();
        for (String node : NODES) {
            for (String use : List.of(node, node + " admin")) {
                taken.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                ports.put(use, taken.get(taken.size() - 1).getLocalPort());
            }
            site.append(String.format(
                    Locale.ROOT,
                    "  - {id: %s, address: \"127.0.0.1:%d\", admin: \"%s:%d\", dir: disks/%s/data, %s}\n",
                    node,
                    ports.get(node),
                    Network.hostOf(node),
                    ports.get(node + " admin"),
                    node,
                    List.of("slots: 0-8191", "slots: 8192-16383", "replica_of: a")
                            .get(NODES.indexOf(node))));
        }
        taken.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        int s3Port = taken.get(taken.size() - 1).getLocalPort();
        for (ServerSocket socket : taken) {
            socket.close();
        }
        Files.writeString(folder.resolve("token"), UUID.randomUUID().toString());
        storage = onS3 ? startS3(s3Port, site) : new LocalStorage(repository());
        Files.writeString(
                folder.resolve(Network.COMMANDS + ".yaml"),
                "repository: " + (onS3 ? BUCKET : "repository") + "\n" + site);
        for (String node : NODES) {
            mount(node);
            Files.writeString(
                    folder.resolve(node + ".yaml"),
                    "repository: " + (onS3 ? BUCKET : mountOf(node).getFileName()) + "\n" + site);
        }
        network = new Network(folder.resolve("hosts"), Maps.toMap(NODES, node -> portOf(node + " admin")));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Storage storage() {
        return storage;
    }

    private Storage startS3(int port, StringBuilder site) throws IOException {
        Path server = Files.createDirectory(folder.resolve("s3"));
        S3Access access = new S3Access(
                URI.create("http://127.0.0.1:" + port),
                "us-east-1",
                true,
                new S3Access.Keys(
                        UUID.randomUUID().toString().substring(0, 8),
                        UUID.randomUUID().toString()));
        Files.writeString(
                server.resolve("access"), requireNonNull(access.keys()).access());
        Files.writeString(server.resolve("secret"), access.keys().secret());
        started.add(new ProcessBuilder(
                        launcher.resolveSibling("clusters/s3").toString(), server.toString(), String.valueOf(port))
                .inheritIO()
                .start());
        site.append("s3: {endpoint: \"" + access.endpoint()
                + "\", region: us-east-1, access_key_file: s3/access, secret_key_file: s3/secret}\n");
        Configuration hadoop = new Configuration();
        access.applyTo(hadoop);
        return Storages.open(BUCKET, () -> hadoop);
    }

    Path folder() {
        return folder;
    }

    Path repository() {
        return folder.resolve("volume");
    }

    Path dataOf(String node) {
        return folder.resolve("disks").resolve(node).resolve("data");
    }

    int portOf(String node) {
        return requireNonNull(ports.get(node));
    }

    Process agent(String node) {
        return requireNonNull(agents.get(node)).process();
    }

    void startAgent(String node) throws IOException {
        agents.put(node, startAs(node, "agent", "--node", node));
    }

    void killAgent(String node) throws InterruptedException {
        agent(node).destroyForcibly().waitFor();
    }

    /** Cuts a node off from the commands, the other nodes and the repository. Clients still reach it. */
    void split(String node) throws IOException {
        network.cutOff(node);
        Files.delete(mountOf(node));
    }

    void rejoin(String node) throws IOException {
        mount(node);
        network.mend();
    }

    private void mount(String node) throws IOException {
        Files.createSymbolicLink(mountOf(node), repository());
    }

    private Path mountOf(String node) {
        return folder.resolve("repository-of-" + node);
    }

    Command start(String... words) throws IOException {
        return startAs(Network.COMMANDS, words);
    }

    private Command startAs(String machine, String... words) throws IOException {
        Path out = folder.resolve("output").resolve(started.size() + "-" + words[0] + ".out");
        Path err = Path.of(out.toString().replaceFirst("out$", "err"));
        List<String> line = new ArrayList<>(Lists.asList(launcher.toString(), words));
        line.addAll(List.of("--json", "--conf", machine + ".yaml", "--home", "home"));
        ProcessBuilder builder = new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().remove("HADOOP_CONF_DIR");
        builder.environment()
                .put(
                        "FASTLOAD_OPTS",
                        "-XX:TieredStopAtLevel=1 -Xmx512m -Djdk.net.hosts.file=" + network.hostsFileOf(machine));
        builder.environment().put("FASTLOAD_TIMEOUT", String.valueOf(TIMEOUT.toSeconds()));
        started.add(builder.start());
        return new Command(started.get(started.size() - 1), out, err);
    }

    /** Waits until every node is up and serves the live version, and returns its name. */
    String converge() throws IOException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            JsonNode status = start("status").result();
            if (status.findValues("reachable").stream().allMatch(JsonNode::asBoolean)
                    && status.at("/tables/0/lagging").isEmpty()) {
                return status.at("/tables/0/version").asText();
            }
            checkState(
                    waited.elapsed().compareTo(PATIENCE) < 0
                            && NODES.stream().map(this::agent).allMatch(Process::isAlive),
                    "the nodes do not converge: %s",
                    status);
        }
    }

    @Override
    public void close() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
