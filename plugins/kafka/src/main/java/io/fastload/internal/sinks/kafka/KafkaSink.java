package io.fastload.internal.sinks.kafka;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.sink.Rejections;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.internal.sink.SinkTable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** One topic, which it makes compacted if there is none. */
final class KafkaSink implements Sink {
    private static final Duration POLL = Duration.ofMillis(500);

    private final Map<String, Object> connection;
    private final SinkTable table;
    private final Supplier<Admin> admin;
    private boolean asked;

    private KafkaSink(Map<String, Object> connection, SinkTable table) {
        this.connection = connection;
        this.table = table;
        admin = Suppliers.memoize(() -> {
            Admin made = Admin.create(with(Map.of("default.api.timeout.ms", millis(Timeouts.step()))));
            asked = true;
            return made;
        });
    }

    static Sink open(SinkSettings settings, SinkAccess access, SinkTable table) {
        boolean tls = KafkaSinkType.hasTls(settings);
        Map<String, Object> connection = new HashMap<>(Map.of(
                "bootstrap.servers",
                settings.address(),
                "client.id",
                "fastload-" + UUID.randomUUID(),
                "request.timeout.ms",
                millis(Timeouts.step()),
                "enable.metrics.push",
                false,
                "metric.reporters",
                "",
                "security.protocol",
                (access.password().isEmpty() ? "" : "SASL_") + (tls ? "SSL" : "PLAINTEXT")));
        if (!access.authority().isEmpty()) {
            connection.putAll(Map.of("ssl.truststore.type", "PEM", "ssl.truststore.certificates", access.authority()));
        }
        if (!access.password().isEmpty()) {
            String mechanism = KafkaSinkType.mechanismOf(settings);
            connection.put("sasl.mechanism", mechanism);
            connection.put(
                    "sasl.jaas.config",
                    (mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class).getName()
                            + " required username=" + quoted(access.user()) + " password=" + quoted(access.password())
                            + ";");
        }
        return new KafkaSink(connection, table);
    }

    /** The topic's id, which one that was deleted and made again does not keep. */
    @Override
    public String holder() throws IOException {
        return describe().map(topic -> topic.topicId().toString()).orElse("");
    }

    @Override
    public Opening begin(boolean whole) throws IOException {
        boolean missing = whole && describe().isEmpty();
        if (missing) {
            await(admin.get()
                    .createTopics(List.of(new NewTopic(table.place(), Optional.empty(), Optional.empty())
                            .configs(Map.of("cleanup.policy", "compact"))))
                    .all());
            // Brokers learn of a new topic a moment after it is made.
            Stopwatch waited = Stopwatch.createStarted();
            while (describe().isEmpty() && waited.elapsed().compareTo(Timeouts.step()) < 0) {
                Uninterruptibles.sleepUninterruptibly(POLL.dividedBy(10));
            }
        }
        return new Opening(table.place(), missing);
    }

    @Override
    public Writer writer(String target, Rejections rejections) {
        return new TopicWriter(with(Map.of()), target, table.version(), rejections);
    }

    @Override
    public void list(Listing keys) throws IOException {
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                with(Map.of(
                        "default.api.timeout.ms",
                        millis(Timeouts.step()),
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false,
                        "max.poll.records",
                        10_000)),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer())) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.partitionsFor(table.place()).stream()
                    .map(each -> new TopicPartition(each.topic(), each.partition()))
                    .toList());
            consumer.assign(ends.keySet());
            Stopwatch silence = Stopwatch.createStarted();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    silence.reset().start();
                    if (record.key() != null) {
                        keys.found(record.key(), record.value() != null);
                    }
                }
                if (silence.elapsed().compareTo(Timeouts.step()) > 0) {
                    throw new IOException("the brokers stopped giving the records of " + table.place());
                }
            }
        }
    }

    @Override
    public void close() {
        if (asked) {
            admin.get().close(Duration.ZERO);
        }
    }

    static int millis(Duration time) {
        return Ints.saturatedCast(time.toMillis());
    }

    private Optional<TopicDescription> describe() throws IOException {
        try {
            return Optional.ofNullable(
                    await(admin.get().describeTopics(List.of(table.place())).allTopicNames())
                            .get(table.place()));
        } catch (IOException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @CanIgnoreReturnValue
    private <T> T await(KafkaFuture<T> answer) throws IOException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException
                    ? new IOException("no broker at " + connection.get("bootstrap.servers") + " answered in "
                            + Timeouts.step().toSeconds() + " s. It may be down, or want TLS or SASL")
                    : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw FastLoadException.interrupted();
        }
    }

    private Map<String, Object> with(Map<String, Object> more) {
        Map<String, Object> all = new HashMap<>(connection);
        all.putAll(more);
        return all;
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
