package io.fastload.internal.sinks.kafka;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.internal.sink.SinkType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

public final class KafkaSinkType implements SinkType {
    private static final Pattern TOPIC = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");
    private static final List<String> MECHANISMS = List.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");

    @Override
    public List<String> names() {
        return List.of("kafka");
    }

    @Override
    public List<String> options() {
        return List.of("tls", "sasl");
    }

    @Override
    public Optional<String> placeSetting() {
        return Optional.of("topic");
    }

    @Override
    public boolean has(Feature feature) {
        return false;
    }

    @Override
    public void check(SinkSettings settings) {
        Map<String, String> options = settings.options();
        checkArgument(
                Splitter.on(',')
                        .trimResults()
                        .splitToStream(settings.address())
                        .allMatch(broker -> broker.matches("([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}")),
                "kafka takes one or more brokers, such as \"broker:9092\"");
        checkArgument(
                MECHANISMS.contains(mechanismOf(settings)),
                "sasl is one of: %s",
                Ascii.toLowerCase(String.join(", ", MECHANISMS)));
        checkArgument(
                options.containsKey("user") || !(options.containsKey("sasl") || options.containsKey("password_file")),
                "SASL needs user and password_file");
        checkArgument(!options.containsKey("ca_file") || hasTls(settings), "ca_file has no use with tls: false");
    }

    @Override
    public String place(Optional<String> named, TableName table) {
        String topic = named.orElse(table.name());
        checkArgument(
                TOPIC.matcher(topic).matches(),
                "a topic's name has up to 249 ASCII letters, digits, \".\", \"_\" and \"-\"");
        return topic;
    }

    @Override
    public Sink open(SinkSettings settings, SinkAccess access, SinkTable table) throws IOException {
        return KafkaSink.open(settings, access, table);
    }

    static String mechanismOf(SinkSettings settings) {
        return Ascii.toUpperCase(settings.options().getOrDefault("sasl", "plain"));
    }

    static boolean hasTls(SinkSettings settings) {
        return Boolean.parseBoolean(settings.options()
                .getOrDefault("tls", String.valueOf(settings.options().containsKey("ca_file"))));
    }
}
