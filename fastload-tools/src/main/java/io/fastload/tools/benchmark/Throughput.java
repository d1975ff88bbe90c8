package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.data.Formats;
import io.fastload.tools.benchmark.data.Workload;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/** redis-benchmark against an agent and a Kvrocks that have the same strings and features. */
record Throughput(Path launcher, Path folder, int rounds, int keys) {
    private static final List<String> SOME_FIELDS =
            IntStream.of(3, 17, 31, 41, 50).mapToObj(FeatureTable.NAMES::get).toList();
    private static final Workload VALUES = new Workload("", 0, 200);

    void run() throws IOException, InterruptedException {
        Path commands = write();
        String source = FastLoad.source(table().writeParquet(folder.resolve("parquet"))) + "key: \"${id|pad:12}\"\n";
        for (String job : List.of(
                "table: s\nsource: {files: rows.csv}\nkey: \"${id}\"\nvalue: {text: \"${text}\"}",
                "table: j\n" + source + "value: {json: \"*\"}",
                "table: h\n" + source + "value: {hash: \"*\"}")) {
            Measurement.of(
                    List.of(
                            launcher.toString(),
                            "submit",
                            Files.writeString(folder.resolve("job.yaml"), job).toString(),
                            "--home",
                            folder.toString()),
                    Optional.empty(),
                    folder);
        }
        int port = Server.freePort();
        try (Server agent = Server.start(
                        List.of(
                                launcher.toString(),
                                "agent",
                                "--home",
                                folder.toString(),
                                "--port",
                                String.valueOf(port)),
                        port,
                        folder.resolve("agent.out"));
                Server kvrocks = Server.kvrocks(folder.resolve("kvrocks"))) {
            Measurement.of(kvrocks.pipe(commands), Optional.empty(), folder);
            compact(kvrocks);
            requireData(agent);
            requireData(kvrocks);
            System.out.printf(
                    Locale.ROOT,
                    "%nRequests a second, on %,d keys, from 50 clients. Table s has text, j features as json, and h features as a hash%n",
                    keys);
            for (String command :
                    List.of("GET s:%s", "GET j:%s", "HGETALL h:%s", "HMGET h:%s " + String.join(" ", SOME_FIELDS))) {
                for (int pipeline : List.of(1, 32)) {
                    compare(command, pipeline, agent, kvrocks);
                }
            }
        }
    }

    private void compare(String command, int pipeline, Server agent, Server kvrocks)
            throws IOException, InterruptedException {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        for (int round = 0; round <= rounds; round++) {
            ours.add(rate(agent, command, pipeline));
            theirs.add(rate(kvrocks, command, pipeline));
        }
        // The first round fills the caches.
        double fastLoad = Measurement.median(ours.subList(1, ours.size()));
        double peer = Measurement.median(theirs.subList(1, theirs.size()));
        System.out.printf(
                Locale.ROOT,
                "  %-10s pipeline %-3d FastLoad %,9.0f  Kvrocks %,9.0f  %5.2f times%n",
                command.replaceFirst(":.*", ""),
                pipeline,
                fastLoad,
                peer,
                fastLoad / peer);
    }

    private double rate(Server server, String command, int pipeline) throws IOException, InterruptedException {
        String line = String.format(
                Locale.ROOT,
                "redis-benchmark -p %d -c 50 -P %d -n %d -r %d --csv %s",
                server.port(),
                pipeline,
                keys,
                keys,
                command.replace("%s", "__rand_int__"));
        String last = Measurement.of(Splitter.on(' ').splitToList(line), Optional.empty(), folder)
                .printed()
                .lines()
                .reduce((earlier, later) -> later)
                .orElseThrow();
        return Double.parseDouble(
                Splitter.on(',').splitToList(last.replace("\"", "")).get(1));
    }

    private Path write() throws IOException {
        Path commands = Files.createDirectories(folder.resolve("resp"));
        try (Writer csv = Files.newBufferedWriter(folder.resolve("rows.csv"));
                OutputStream resp = new BufferedOutputStream(Files.newOutputStream(commands.resolve("all")))) {
            csv.write("id,text\n");
            for (int row = 0; row < keys; row++) {
                csv.write(id(row) + "," + text(row) + "\n");
                resp.write(Formats.command(List.of("SET", "s:" + id(row), text(row))));
                resp.write(Formats.command(List.of("SET", "j:" + id(row), table().json(row))));
                List<String> set = new ArrayList<>(List.of("HSET", "h:" + id(row)));
                table().hash(row).forEach((name, value) -> set.addAll(List.of(name, value)));
                resp.write(Formats.command(set));
            }
        }
        return commands;
    }

    private void requireData(Server server) {
        try (Jedis client = server.client()) {
            for (int row = 0; row < keys; row += 97) {
                checkState(
                        text(row).equals(client.get("s:" + id(row)))
                                && table().json(row).equals(client.get("j:" + id(row)))
                                && table().hash(row).equals(client.hgetAll("h:" + id(row))),
                        "row %s is wrong on port %s",
                        row,
                        server.port());
            }
        }
    }

    /** So that it reads one sorted run, as FastLoad does. */
    private static void compact(Server kvrocks) throws InterruptedException {
        try (Jedis client = kvrocks.client()) {
            client.sendCommand(() -> "COMPACT".getBytes(US_ASCII));
            do {
                Thread.sleep(500);
            } while (client.info().contains("is_compacting:yes"));
        }
    }

    /** As redis-benchmark spells its random numbers. */
    private static String id(int row) {
        return Strings.padStart(String.valueOf(row), 12, '0');
    }

    private static String text(int row) {
        return new String(VALUES.value(row), US_ASCII).replace(',', ';');
    }

    private FeatureTable table() {
        return new FeatureTable(keys, 0, row -> row);
    }
}
