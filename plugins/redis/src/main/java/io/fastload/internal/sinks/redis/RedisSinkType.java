package io.fastload.internal.sinks.redis;

import static com.google.common.base.Preconditions.checkArgument;

import io.fastload.sst.TableName;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.internal.sink.SinkType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Redis, Valkey and Redis Cluster. */
public final class RedisSinkType implements SinkType {
    private static final long USUAL_RATE = 50_000;

    @Override
    public List<String> names() {
        return List.of("redis", "valkey");
    }

    @Override
    public Optional<String> placeSetting() {
        return Optional.empty();
    }

    @Override
    public boolean has(Feature feature) {
        return true;
    }

    @Override
    public long usualRate() {
        return USUAL_RATE;
    }

    @Override
    public void check(SinkSettings settings) {
        checkArgument(
                settings.address().matches("rediss?://([a-zA-Z\\d.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?(/\\d{0,5})?"),
                "%s takes one URL, such as \"redis://cache:6379\", or for TLS \"rediss://cache:6379\"",
                settings.kind());
        checkArgument(
                settings.address().startsWith("rediss") || !settings.options().containsKey("ca_file"),
                "ca_file has no use unless the URL starts with rediss");
    }

    @Override
    public String place(Optional<String> named, TableName table) {
        return "";
    }

    @Override
    public Sink open(SinkSettings settings, SinkAccess access, SinkTable table) throws IOException {
        return RedisSink.open(settings, access, table);
    }
}
