package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** How long the console takes to answer all that each page asks, on a site with a long past. That site is one real load, copied. */
record Pages(Path launcher, Path home, int rounds, int tables) {
    private static final int RUNS_A_TABLE = 1000;
    private static final int TABS = 10;
    /** As the overview polls. */
    private static final Duration POLL = Duration.ofSeconds(4);

    private static final String FIRST = "table-000";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final DateTimeFormatter ID =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    void run() throws IOException, InterruptedException {
        String job =
                "table: " + FIRST + "\nsource: {files: '" + Files.writeString(home.resolve("rows.csv"), "id,v\n1,a\n")
                        + "'}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\nschedule: {cron: \"0 3 1 1 *\", deadline: \"07:00\"}\n";
        Measurement.of(
                List.of(
                        launcher.toString(),
                        "submit",
                        Files.writeString(home.resolve("job.yaml"), job).toString(),
                        "--home",
                        home.toString()),
                Optional.empty(),
                home);
        String run = multiply(job);
        Path printed = home.resolve("console.out");
        Process console = new ProcessBuilder(
                        launcher.toString(),
                        "console",
                        "--port",
                        "0",
                        "--json",
                        "--home",
                        home.toString(),
                        "--conf",
                        Files.writeString(home.resolve("site.yaml"), "console: {folders: [.]}")
                                .toString())
                .redirectOutput(printed.toFile())
                .start();
        try {
            while (!Files.readString(printed).endsWith("\n")) {
                checkState(!console.waitFor(50, TimeUnit.MILLISECONDS), "the console ended");
            }
            URI api = URI.create(JSON.readTree(printed.toFile()).required("url").asText() + "api/");
            HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            System.out.printf(
                    Locale.ROOT,
                    "%nThe console, with %,d tables and %,d runs%n  %-28s %6.2f s%n",
                    tables,
                    tables * RUNS_A_TABLE,
                    "overview, as it starts",
                    seconds(client, api, List.of("tables")));
            Stopwatch reading = Stopwatch.createStarted();
            while (!JSON.readTree(get(client, api.resolve("report?days=366&partial=true"), "no-cache"))
                    .path("complete")
                    .asBoolean()) {
                Thread.sleep(1000);
            }
            System.out.printf(
                    Locale.ROOT,
                    "  %-28s %6d s%n",
                    "a year's runs are read in",
                    reading.elapsed().toSeconds());
            settle(console);
            timePages(client, api, run);
            System.out.printf(
                    Locale.ROOT,
                    "  %-28s %6.3f of a core%n",
                    "ten tabs on the overview",
                    shareOfTabs(console, client, api));
        } finally {
            console.destroy();
            console.waitFor();
        }
    }

    private void timePages(HttpClient client, URI api, String run) throws IOException, InterruptedException {
        for (Map.Entry<String, List<String>> page : ImmutableMap.of(
                        "overview",
                        List.of("tables"),
                        "runs",
                        List.of("runs"),
                        "failed runs",
                        List.of("runs?state=failed"),
                        "key",
                        List.of("tables/" + FIRST + "/key?key=" + FIRST + ":1"),
                        "metrics",
                        List.of("../metrics"),
                        "run",
                        List.of("runs/" + run, "cluster"),
                        "table",
                        List.of("tables/" + FIRST, "runs?limit=60&table=" + FIRST, "tables/" + FIRST + "/loads"),
                        "job",
                        List.of("jobs/" + FIRST, "jobs/" + FIRST + "/revisions"),
                        "cluster",
                        List.of("cluster"),
                        "report",
                        List.of("report?days=365"))
                .entrySet()) {
            List<Double> times = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                times.add(seconds(client, api, page.getValue()));
            }
            System.out.printf(
                    Locale.ROOT,
                    "  %-28s %6.2f s   slowest %.2f s%n",
                    page.getKey(),
                    Measurement.median(times),
                    Collections.max(times));
        }
    }

    /** Waits until the console has read all that it keeps. */
    private static void settle(Process console) throws InterruptedException {
        Duration before;
        do {
            before = processorTime(console);
            Thread.sleep(1000);
        } while (processorTime(console).minus(before).toMillis() > 300);
    }

    /** With the scheduler's own work. */
    private double shareOfTabs(Process console, HttpClient client, URI api) throws IOException, InterruptedException {
        Duration before = processorTime(console);
        Stopwatch clock = Stopwatch.createStarted();
        for (int poll = 1; poll <= TABS * rounds * 2; poll++) {
            get(client, api.resolve("tables"), "max-age=3");
            if (poll % 4 == 0) {
                get(client, api.resolve("warnings"), "max-age=3");
            }
            Thread.sleep(Math.max(
                    0,
                    POLL.dividedBy(TABS)
                            .multipliedBy(poll)
                            .minus(clock.elapsed())
                            .toMillis()));
        }
        return (double) processorTime(console).minus(before).toMillis()
                / clock.elapsed().toMillis();
    }

    private static Duration processorTime(Process process) {
        return process.info().totalCpuDuration().orElseThrow();
    }

    @CanIgnoreReturnValue
    private static String get(HttpClient client, URI uri, String cacheControl)
            throws IOException, InterruptedException {
        HttpResponse<String> reply = client.send(
                HttpRequest.newBuilder(uri)
                        .header("Cache-Control", cacheControl)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        checkState(reply.statusCode() == 200, "%s: %s", uri, reply.body());
        return reply.body();
    }

    private static double seconds(HttpClient client, URI api, List<String> paths)
            throws IOException, InterruptedException {
        Stopwatch clock = Stopwatch.createStarted();
        for (String path : paths) {
            get(client, api.resolve(path), "no-cache");
        }
        return clock.elapsed().toMillis() / 1e3;
    }

    /** Writes files as docs/formats.md has them. Returns the id of the real run. */
    private String multiply(String job) throws IOException {
        Path repository = home.resolve("repository");
        List<Path> entries = filesIn(repository.resolve("log"));
        Path manifest = filesIn(repository.resolve("tables/" + FIRST)).get(0).resolve("manifest.json");
        ObjectNode run = (ObjectNode) JSON.readTree(
                filesIn(repository.resolve("runs/" + FIRST)).get(0).toFile());
        String real = run.path("version").asText();
        String now = Instant.now().toString();
        for (int number = 0; number < tables; number++) {
            String table = String.format(Locale.ROOT, "table-%03d", number);
            for (int entry = 0; entry < entries.size(); entry++) {
                write(
                        String.format(Locale.ROOT, "log/%012d.json", number * entries.size() + entry + 1),
                        renamed(entries.get(entry), table));
            }
            write(repository.relativize(manifest).toString().replace(FIRST, table), renamed(manifest, table));
            write(
                    "jobs/" + table + "/000000001.json",
                    JSON.writeValueAsString(Map.of(
                            "format",
                            2,
                            "name",
                            table,
                            "revision",
                            1,
                            "table",
                            table,
                            "yaml",
                            job.replace(FIRST, table),
                            "by",
                            "benchmark",
                            "at",
                            now,
                            "scheduled_since",
                            now)));
            for (int day = number == 0 ? 1 : 0; day < RUNS_A_TABLE; day++) {
                Instant started = Instant.parse(now).minus(Duration.ofDays(day)).minusSeconds(3600 + number);
                String id = ID.format(started) + "-" + HexFormat.of().toHexDigits(number, 6);
                write(
                        "runs/" + table + "/" + id + ".json",
                        run.put("table", table)
                                .put("version", id)
                                .put("started", started.toString())
                                .put("ended", started.plusSeconds(30 + day).toString())
                                .put("exit_code", (number + day) % 40 == 1 ? 5 : 0)
                                .toString());
            }
        }
        return real;
    }

    private static String renamed(Path file, String table) throws IOException {
        return ((ObjectNode) JSON.readTree(file.toFile()))
                .without("checksum")
                .toString()
                .replace(FIRST, table);
    }

    private void write(String name, String content) throws IOException {
        Path file = home.resolve("repository").resolve(name);
        MoreFiles.createParentDirectories(file);
        Files.writeString(file, content);
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        return MoreFiles.listFiles(folder).stream().sorted().toList();
    }
}
