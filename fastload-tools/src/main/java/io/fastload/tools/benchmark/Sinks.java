package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.Json;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.data.Workload;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A first load of the feature table, as hashes, into each kind of sink. The server's own tool gets the same keys from files that are ready for it. */
record Sinks(Path launcher, Path home, int rounds, double scale, Path servers) {
    private static final int ROWS = 1_000_000;

    /** Fewer, since a search server takes keys several times as slowly. */
    private static final int SEARCHED_ROWS = 100_000;

    private static final int BULK_DOCUMENTS = 3000;

    /** Each is a line for the shell. The count must print the number of keys. */
    private record Rival(String name, String empty, String prepare, String load, String count) {}

    void run() throws IOException, InterruptedException {
        System.out.printf(Locale.ROOT, "%nA first load of features into each sink, in keys a second%n");
        redis(table(ROWS));
        kafka(table(ROWS));
        search(table(SEARCHED_ROWS));
    }

    private FeatureTable table(int rows) {
        return new FeatureTable(Math.max(1000, (int) (rows * scale)), 0, Workload::id);
    }

    private void redis(FeatureTable table) throws IOException, InterruptedException {
        int port = Server.freePort();
        write(
                "commands",
                table,
                row -> table.hash(row).entrySet().stream()
                        .map(field -> bulk(field.getKey()) + bulk(field.getValue()))
                        .collect(Collectors.joining(
                                "",
                                "*" + (2 + 2 * table.hash(row).size()) + "\r\n" + bulk("HSET") + bulk(keyOf(row)),
                                "")));
        String cli = "redis-cli -h 127.0.0.1 -p " + port;
        race(
                List.of("redis-server", "--bind", "127.0.0.1", "--port", String.valueOf(port), "--save", ""),
                port,
                "redis: \"redis://127.0.0.1:" + port + "\", rate: unlimited",
                table,
                new Rival("redis-cli --pipe", cli + " flushall", "true", cli + " --pipe < commands", cli + " dbsize"));
    }

    private void kafka(FeatureTable table) throws IOException, InterruptedException {
        int port = Server.freePort();
        write("records", table, row -> keyOf(row) + "\t" + new String(Json.write(table.hash(row)), UTF_8) + "\n");
        String tool =
                "java -cp \"$FASTLOAD_SERVERS/kafka/lib/*\" org.apache.kafka.tools.%s --bootstrap-server 127.0.0.1:"
                        + port + " --topic passenger";
        race(
                server("kafka", port),
                port,
                "kafka: \"127.0.0.1:" + port + "\"",
                table,
                new Rival(
                        "kafka-console-producer",
                        tool.formatted("TopicCommand") + " --delete --if-exists",
                        tool.formatted("TopicCommand") + " --create --config cleanup.policy=compact",
                        tool.formatted("ConsoleProducer")
                                + " --reader-property parse.key=true --compression-codec lz4 --batch-size 262144 --timeout 20 --request-required-acks -1 < records",
                        tool.formatted("GetOffsetShell") + " | awk -F: '{n += $3} END {print n}'"));
    }

    private void search(FeatureTable table) throws IOException, InterruptedException {
        int port = Server.freePort();
        write("documents", table, row -> "{\"index\":{\"_id\":\"" + keyOf(row) + "\"}}\n" + table.json(row) + "\n");
        shell("split -l " + 2 * BULK_DOCUMENTS + " documents bulk-");
        String curl = "curl -fsS --noproxy '*' -H 'Content-Type: application/json' 'http://127.0.0.1:" + port + "/%s'";
        race(
                server("opensearch", port),
                port,
                "opensearch: \"http://127.0.0.1:" + port + "\"",
                table,
                new Rival(
                        "curl to _bulk, two at once",
                        // The peer's index gets the mappings of FastLoad's.
                        curl.formatted("passenger/_mapping")
                                + " | sed 's/^{\"[^\"]*\":{/{\"settings\":{\"refresh_interval\":-1},/; s/}$//' > mappings && "
                                + curl.formatted("passenger*") + " -X DELETE",
                        curl.formatted("passenger") + " -X PUT -d @mappings",
                        "ls bulk-* | xargs -P 2 -I FILE "
                                + curl.formatted("passenger/_bulk?filter_path=errors,items.*.status,items.*.error")
                                + " --data-binary @FILE -o /dev/null && " + curl.formatted("passenger/_refresh")
                                + " -o /dev/null",
                        curl.formatted("_cat/count/passenger?h=count")));
    }

    private void race(List<String> command, int port, String sink, FeatureTable table, Rival rival)
            throws IOException, InterruptedException {
        Process server = inHome(command)
                .redirectOutput(home.resolve("server.out").toFile())
                .redirectErrorStream(true)
                .start();
        try {
            Path site = Files.createTempDirectory(home, "site");
            Path job = Files.writeString(
                    site.resolve("job.yaml"),
                    "table: passenger\nsinks: sink\n"
                            + Features.job(table.writeParquet(site.resolve("parquet")), "hash"));
            List<String> options = List.of(
                    "--home",
                    site.toString(),
                    "--conf",
                    Files.writeString(site.resolve("site.yaml"), "nodes: none\nsinks: {sink: {" + sink + "}}")
                            .toString());
            while (!listens(port)) {
                checkState(
                        !server.waitFor(200, TimeUnit.MILLISECONDS),
                        "%s ended: %s",
                        command,
                        Files.readString(home.resolve("server.out")));
            }
            // This also warms the server up.
            timed(
                    Stream.concat(Stream.of(launcher.toString(), "submit", job.toString()), options.stream())
                            .toList(),
                    table,
                    rival);
            List<Double> own = new ArrayList<>();
            List<Double> theirs = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                shell(rival.empty() + " && " + rival.prepare());
                theirs.add(timed(
                        List.of("env", "-C", home.toString(), "FASTLOAD_SERVERS=" + servers, "sh", "-c", rival.load()),
                        table,
                        rival));
                shell(rival.empty());
                own.add(timed(
                        Stream.concat(Stream.of(launcher.toString(), "sync", "passenger"), options.stream())
                                .toList(),
                        table,
                        rival));
            }
            System.out.printf(
                    Locale.ROOT,
                    "  %,9d keys  FastLoad %,8.0f  %-28s %,8.0f  %.2f times%n",
                    table.rows(),
                    table.rows() / Measurement.median(own),
                    rival.name(),
                    table.rows() / Measurement.median(theirs),
                    Measurement.median(theirs) / Measurement.median(own));
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    private double timed(List<String> command, FeatureTable table, Rival rival)
            throws IOException, InterruptedException {
        double seconds = Measurement.of(command, Optional.empty(), home).seconds();
        String count = shell(rival.count()).strip();
        checkState(count.equals(String.valueOf(table.rows())), "%s left %s keys", command, count);
        return seconds;
    }

    /** OpenSearch runs as another user than root, who must be able to reach its folder. */
    private List<String> server(String name, int port) throws IOException {
        Path folder = Files.createDirectories(home.resolve(name));
        for (Path above : List.of(home, home.resolve(".."))) {
            checkState(above.toFile().setExecutable(true, false));
        }
        return List.of(
                launcher.resolveSibling("clusters/sink").toString(),
                name,
                folder.toString(),
                String.valueOf(port),
                String.valueOf(Server.freePort()));
    }

    @CanIgnoreReturnValue
    private String shell(String line) throws IOException, InterruptedException {
        Process process = inHome(List.of("sh", "-c", line))
                .redirectError(home.resolve("stderr").toFile())
                .start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        checkState(process.waitFor() == 0, "%s failed: %s", line, Files.readString(home.resolve("stderr")));
        return out;
    }

    private ProcessBuilder inHome(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        builder.environment().putAll(Map.of("FASTLOAD_SERVERS", servers.toString(), "SINK_JAVA_OPTS", "-Xmx2g"));
        return builder;
    }

    private void write(String name, FeatureTable table, IntFunction<String> text) throws IOException {
        try (Writer out = Files.newBufferedWriter(home.resolve(name))) {
            for (int row = 0; row < table.rows(); row++) {
                out.write(text.apply(row));
            }
        }
    }

    private static String keyOf(int row) {
        return Workload.PREFIX + Workload.id(row);
    }

    private static String bulk(String ascii) {
        return "$" + ascii.length() + "\r\n" + ascii + "\r\n";
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }
}
