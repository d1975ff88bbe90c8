package io.fastload.it.harness;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import redis.clients.jedis.HostAndPort;

/** Someone with a folder of their own, who runs the launcher in it. What they start ends with the test. */
public final class User implements BeforeEachCallback, AfterEachCallback {
    public static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
    public static final Path LAUNCHER = CHECKOUT.resolve("scripts/fastload");

    private static final Set<Integer> GIVEN_PORTS = ConcurrentHashMap.newKeySet();

    private final Map<String, String> environment = new HashMap<>();
    private final List<Running> started = new ArrayList<>();
    private Path root;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        root = Files.createTempDirectory("fastload-test").toRealPath();
        Files.createDirectories(folder());
        environment.putAll(Maps.filterKeys(System.getenv(), Set.of("PATH", "JAVA_HOME", "HOME")::contains));
        environment.put("FASTLOAD_HOME", home().toString());
        environment.put("FASTLOAD_OPTS", "-XX:TieredStopAtLevel=1");
        environment.put("FASTLOAD_CLASSPATH", Faults.jar().toString());
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        started.forEach(Running::kill);
        DurableFiles.deleteTree(root);
    }

    /** Its name has the characters that break a careless path or URI. */
    public Path folder() {
        return root.resolve("Jörg's work 100%");
    }

    public Path home() {
        return folder().resolve("home");
    }

    public void setEnvironment(String name, Object value) {
        environment.put(name, value.toString());
    }

    public void useSite(String yaml) {
        setEnvironment("FASTLOAD_CONF", write("site.yaml", yaml));
    }

    public Path write(String name, String content) {
        try {
            Files.createDirectories(folder().resolve(name).getParent());
            return Files.writeString(folder().resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Result run(String... words) {
        return start(words).finish();
    }

    public Running start(String... words) {
        return startProgram(Lists.asList(LAUNCHER.toString(), words));
    }

    public Result shell(String line) {
        return startProgram(List.of("sh", "-c", line)).finish();
    }

    /** Submits a job that must succeed, and returns the summary. */
    public JsonNode submit(String... words) {
        return run(Lists.asList("submit", "--json", words).toArray(String[]::new))
                .succeeds()
                .json();
    }

    /** The live version's values by key. */
    public Map<String, JsonNode> dump(String table) {
        return run("dump", table)
                .succeeds()
                .out()
                .lines()
                .map(Result::parse)
                .collect(toMap(entry -> entry.path("key").asText(), entry -> entry.path("value")));
    }

    /** Starts the embedded node's agent, and returns where it listens. */
    public HostAndPort startAgent() {
        Running agent = start("agent", "--port", "0", "--json");
        agent.untilOutputHas("}\n");
        try {
            return HostAndPort.from(
                    Result.parse(Files.readString(agent.out())).path("address").asText());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<Path> files(Path under, String suffix) throws IOException {
        try (Stream<Path> all = Files.walk(under)) {
            return all.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    /** It never gives one twice, though the system may. */
    public static int freePort() {
        return IntStream.generate(User::unusedPort)
                .filter(GIVEN_PORTS::add)
                .findFirst()
                .orElseThrow();
    }

    private static int unusedPort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Running startProgram(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder().toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Running running = Running.start(builder, root);
        started.add(running);
        return running;
    }
}
