package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** A Redis-protocol server that the benchmark has started on loopback. */
record Server(Process process, int port) implements AutoCloseable {
    /** With no write-ahead log, as suits a bulk load. */
    static Server kvrocks(Path folder) throws IOException, InterruptedException {
        return kvrocks(folder, false);
    }

    /**
     * A worker for each core, and LZ4 like the others.
     *
     * @param online whether it keeps its write-ahead log, as one that takes online writes must
     */
    static Server kvrocks(Path folder, boolean online) throws IOException, InterruptedException {
        int port = freePort();
        Path settings = Files.writeString(
                Files.createDirectories(folder).resolve("kvrocks.conf"),
                String.format(
                        Locale.ROOT,
                        """
        bind 127.0.0.1
        port %d
        dir "%s"
        workers %d
        rocksdb.compression lz4
        rocksdb.write_options.disable_wal %s
        """,
                        port,
                        folder,
                        Runtime.getRuntime().availableProcessors(),
                        online ? "no" : "yes"));
        return start(List.of("kvrocks", "-c", settings.toString()), port, folder.resolve("kvrocks.out"));
    }

    static Server start(List<String> command, int port, Path log) throws IOException, InterruptedException {
        Server server = new Server(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start(),
                port);
        Runtime.getRuntime().addShutdownHook(new Thread(server.process::destroyForcibly));
        while (true) {
            try (Jedis client = server.client()) {
                client.ping();
                return server;
            } catch (JedisException e) {
                if (String.valueOf(e.getMessage()).startsWith("NOAUTH")) {
                    return server;
                }
                checkState(
                        !server.process.waitFor(100, TimeUnit.MILLISECONDS),
                        "%s ended: %s",
                        command.get(0),
                        Files.readString(log));
            }
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    Jedis client() {
        return new Jedis("127.0.0.1", port, 600_000);
    }

    /** The command that sends files of commands, through a pipe for each core. */
    List<String> pipe(Path commands) {
        return List.of(
                "sh",
                "-c",
                "find \"$0\" -type f -print0 | xargs -0 -n 1 -P \"$1\" sh -c 'redis-cli -p \"$0\" --pipe --pipe-timeout 0 <\"$1\" >&2' \"$2\"",
                commands.toString(),
                String.valueOf(Runtime.getRuntime().availableProcessors()),
                String.valueOf(port));
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
