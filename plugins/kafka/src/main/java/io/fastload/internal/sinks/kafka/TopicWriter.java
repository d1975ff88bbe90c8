package io.fastload.internal.sinks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.rules.BadRowException;
import io.fastload.rules.Limits;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.sink.Rejections;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.ValueJson;
import io.fastload.sst.layout.StoredValue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Sends a record for each key, and a tombstone for one that is removed. */
final class TopicWriter implements Sink.Writer {
    static final String VERSION_HEADER = "fastload-version";

    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final List<Header> headers;
    private final Rejections rejections;
    private final ValueJson json = new ValueJson();
    private final ByteBuilder text = new ByteBuilder();
    private volatile @Nullable Exception failure;

    TopicWriter(Map<String, Object> settings, String topic, VersionId version, Rejections rejections) {
        this.topic = topic;
        this.rejections = rejections;
        headers = List.of(new RecordHeader(VERSION_HEADER, version.name().getBytes(UTF_8)));
        int patience = KafkaSink.millis(Timeouts.step().multipliedBy(3));
        settings.putAll(Map.of(
                "acks",
                "all",
                "enable.idempotence",
                true,
                "compression.type",
                "lz4",
                "batch.size",
                256 << 10,
                "linger.ms",
                20,
                "delivery.timeout.ms",
                patience,
                "max.block.ms",
                patience,
                // So that the topic's own limit decides.
                "max.request.size",
                Limits.LINE_BYTES));
        producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public void put(byte[] key, StoredValue value) throws IOException {
        if (value.type() == StoredValue.STRING) {
            send(key, value.string());
            return;
        }
        try {
            text.setLength(0);
            json.append(value, text);
        } catch (BadRowException e) {
            rejections.add(key, e.reason());
            return;
        }
        send(key, text.toBytes());
    }

    @Override
    public void remove(byte[] key) throws IOException {
        send(key, null);
    }

    @Override
    public void flush() throws IOException {
        producer.flush();
        requireNoFailure();
    }

    /** What is still unsent is dropped, since another sender may come next. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
    private void send(byte[] key, byte @Nullable [] value) throws IOException {
        requireNoFailure();
        producer.send(new ProducerRecord<>(topic, null, key, value, headers), (where, error) -> {
            if (error instanceof RecordTooLargeException || error instanceof InvalidRecordException) {
                rejections.add(key, FastLoadException.describe(error));
            } else if (error != null && failure == null) {
                failure = error;
            }
        });
    }

    private void requireNoFailure() throws IOException {
        if (failure != null) {
            throw new IOException(failure);
        }
    }
}
