package io.fastload.it.sinks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/** Kafka with TLS and SASL, OpenSearch behind a {@link SearchFront}, and Redis with TLS and a password. Each keeps its data when it is killed. */
final class SinkServers implements AutoCloseable {
    static final List<String> NAMES = List.of("changes", "search", "cache");

    private static final String PASSWORD = "s3 \"cret";

    private final User user;
    private final Path folder = Files.createTempDirectory(
            "fastload-sinks", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
    private final List<Integer> ports = Stream.generate(User::freePort).limit(7).toList();
    private final Map<String, Running> running = new HashMap<>();
    final SearchFront front;

    SinkServers(User user) throws Exception {
        this.user = user;
        Optional.ofNullable(System.getenv("FASTLOAD_SERVERS"))
                .ifPresent(given -> user.setEnvironment("FASTLOAD_SERVERS", given));
        user.shell(
                        "cd " + folder
                                + " && openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=sink -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem && openssl pkcs12 -export -in ca.pem -inkey key.pem -passout pass:secret -out keys.p12")
                .succeeds();
        user.write("password", PASSWORD + "\n");
        front = new SearchFront(folder.resolve("keys.p12"), "admin:" + PASSWORD, ports.get(3));
        NAMES.forEach(this::start);
        NAMES.forEach(this::awaitReady);
    }

    String siteFile(String cacheRate) {
        return """
            nodes: none
            sinks:
              changes: {kafka: "127.0.0.1:%d", ca_file: %s, user: loader, password_file: password}
              search: {opensearch: "%s", ca_file: %2$s, password_file: password}
              cache: {redis: "rediss://127.0.0.1:%d", ca_file: %2$s, password_file: password, rate: %s}
            """.formatted(ports.get(2), folder.resolve("ca.pem"), front.url(), ports.get(6), cacheRate);
    }

    void kill(String name) {
        running.get(name).kill();
    }

    void restart(String name) {
        start(name);
        awaitReady(name);
    }

    Jedis redis() {
        Jedis client = new Jedis("127.0.0.1", ports.get(5));
        client.auth(PASSWORD);
        return client;
    }

    /** Every record, in the order of each partition. */
    List<ConsumerRecord<String, String>> records(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        "127.0.0.1:" + ports.get(0),
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false,
                        "fetch.max.wait.ms",
                        20),
                new StringDeserializer(),
                new StringDeserializer())) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.partitionsFor(topic).stream()
                    .map(each -> new TopicPartition(topic, each.partition()))
                    .toList());
            consumer.assign(ends.keySet());
            List<ConsumerRecord<String, String>> all = new ArrayList<>();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(200)).forEach(all::add);
            }
            return all;
        }
    }

    JsonNode search(String path) throws IOException {
        try (InputStream in =
                URI.create("http://127.0.0.1:" + ports.get(3) + path).toURL().openStream()) {
            return Result.parse(new String(in.readAllBytes(), UTF_8));
        }
    }

    @Override
    public void close() throws IOException {
        running.values().forEach(Running::kill);
        front.close();
        DurableFiles.deleteTree(folder);
    }

    private void start(String name) {
        String script = User.CHECKOUT.resolve("scripts/clusters/sink").toString();
        List<Object> command = switch (name) {
            case "changes" ->
                List.of(
                        script,
                        "kafka",
                        folder.resolve(name),
                        ports.get(0),
                        ports.get(1),
                        "listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d,SASL_SSL://127.0.0.1:%d"
                                .formatted(ports.subList(0, 3).toArray()),
                        "sasl.enabled.mechanisms=PLAIN",
                        "ssl.keystore.location=" + folder.resolve("keys.p12"),
                        "ssl.keystore.password=secret",
                        "log.cleaner.enable=false",
                        "listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_loader='"
                                + PASSWORD + "';");
            case "search" -> List.of(script, "opensearch", folder.resolve(name), ports.get(3), ports.get(4));
            default ->
                List.of(
                        "redis-server",
                        "--bind",
                        "127.0.0.1",
                        "--port",
                        ports.get(5),
                        "--tls-port",
                        ports.get(6),
                        "--tls-cert-file",
                        folder.resolve("ca.pem"),
                        "--tls-key-file",
                        folder.resolve("key.pem"),
                        "--tls-auth-clients",
                        "no",
                        "--requirepass",
                        PASSWORD,
                        "--dir",
                        folder,
                        "--save",
                        "",
                        "--appendonly",
                        "yes",
                        "--appendfsync",
                        "always");
        };
        running.put(
                name, user.startProgram(command.stream().map(String::valueOf).toList()));
    }

    private void awaitReady(String name) {
        running.get(name).until(() -> {
            try {
                switch (name) {
                    case "changes" -> {
                        new Socket("127.0.0.1", ports.get(2)).close();
                        records("none");
                    }
                    case "search" -> search("/_cluster/health?wait_for_status=yellow");
                    default -> {
                        try (Jedis client = redis()) {
                            client.dbSize();
                        }
                    }
                }
                return true;
            } catch (IOException | JedisException e) {
                return false;
            }
        });
    }
}
