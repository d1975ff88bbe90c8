package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** What one team's readers feel while another team asks for ten times its rate. */
record NoisyTeam(Path launcher, Path folder, int rounds, int keys) {
    private static final int QUIET_READS = 2000;
    private static final int QUOTA = 10_000;
    private static final int CONNECTIONS = 4;
    private static final int PIPELINE = 100;
    private static final Duration MEASURED = Duration.ofSeconds(6);

    void run() throws IOException, InterruptedException {
        OneNode site = OneNode.in(folder, launcher);
        Files.writeString(folder.resolve("password"), "password");
        Files.writeString(
                folder.resolve("site.yaml"),
                "\nredis: {password_file: password}\nteams:\n  quiet: {tables: quiet, redis_password_file: password}\n  noisy: {tables: noisy, redis_password_file: password, quota: {reads: "
                        + QUOTA + "/s}}\n",
                StandardOpenOption.APPEND);
        Files.write(
                folder.resolve("rows.csv"),
                Stream.concat(Stream.of("id,v"), IntStream.range(0, keys).mapToObj(id -> id + "," + valueOf(id)))
                        .toList());
        try (Server agent = site.startAgent();
                Jedis quiet = agent.client()) {
            for (String table : List.of("quiet", "noisy")) {
                site.submit(
                        "table: " + table + "\nsource: {files: rows.csv}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\n");
            }
            quiet.auth("quiet", "password");
            List<Double> idle = new ArrayList<>();
            List<Double> busy = new ArrayList<>();
            List<Double> served = new ArrayList<>();
            // Three rounds warm both JVMs up.
            for (int round = -3; round < rounds; round++) {
                double alone = p99(quiet);
                AtomicBoolean done = new AtomicBoolean();
                List<CompletableFuture<Long>> flood = Stream.generate(() -> CompletableFuture.supplyAsync(
                                () -> flood(agent, done), task -> new Thread(task).start()))
                        .limit(CONNECTIONS)
                        .toList();
                Stopwatch flooding = Stopwatch.createStarted();
                // Its first burst is within its quota.
                Thread.sleep(500);
                double beside = p99(quiet);
                done.set(true);
                double rate = flood.stream().mapToLong(CompletableFuture::join).sum()
                        * 1e3
                        / flooding.elapsed().toMillis();
                System.err.printf(Locale.ROOT, "round %d: idle %.3f ms, busy %.3f ms%n", round, alone, beside);
                if (round >= 0) {
                    idle.add(alone);
                    busy.add(beside);
                    served.add(rate);
                }
            }
            System.out.printf(
                    Locale.ROOT,
                    "%np99 of one team's GET at %,d a second, while another offers %,d against a quota of %,d%n  idle %.3f ms, beside it %.3f ms  %5.2f times. The other is served %,.0f a second%n",
                    QUIET_READS,
                    10 * QUOTA,
                    QUOTA,
                    Measurement.median(idle),
                    Measurement.median(busy),
                    Measurement.median(busy) / Measurement.median(idle),
                    Measurement.median(served));
        }
    }

    /** Sends a pipeline whenever one is due at ten times the quota, or at once if it is behind. Returns how many reads were answered. */
    private long flood(Server agent, AtomicBoolean done) {
        SplittableRandom random = new SplittableRandom();
        long answered = 0;
        // A bare socket, since this client shares the node's cores, as no real one does.
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), agent.port())) {
            socket.getOutputStream().write("AUTH noisy password\r\n".getBytes(UTF_8));
            checkState(new String(socket.getInputStream().readNBytes(5), UTF_8).equals("+OK\r\n"), "cannot log in");
            List<byte[]> pipelines = Stream.generate(() -> random.ints(PIPELINE, 0, keys)
                            .mapToObj(id -> "GET noisy:" + id + "\r\n")
                            .collect(Collectors.joining())
                            .getBytes(UTF_8))
                    .limit(200)
                    .toList();
            byte[] replies = new byte[PIPELINE * ("$200\r\n" + valueOf(0) + "\r\n").length()];
            for (long due = System.nanoTime();
                    !done.get();
                    due += 1_000_000_000L * PIPELINE * CONNECTIONS / (10 * QUOTA)) {
                LockSupport.parkNanos(due - System.nanoTime());
                socket.getOutputStream().write(pipelines.get(random.nextInt(pipelines.size())));
                ByteStreams.readFully(socket.getInputStream(), replies);
                checkState(replies[0] == '$' && replies[replies.length - 1] == '\n', "a read was refused");
                answered += PIPELINE;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return answered;
    }

    private double p99(Jedis client) {
        SplittableRandom random = new SplittableRandom();
        Stopwatch clock = Stopwatch.createStarted();
        return PacedReads.p99(
                QUIET_READS,
                () -> clock.elapsed().compareTo(MEASURED) < 0,
                () -> random.nextInt(keys),
                id -> client.get("quiet:" + id),
                (id, value) -> valueOf(id).equals(value));
    }

    private static String valueOf(int id) {
        return Strings.padEnd("value " + id, 200, '.');
    }
}
