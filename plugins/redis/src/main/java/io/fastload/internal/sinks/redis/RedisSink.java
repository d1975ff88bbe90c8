package io.fastload.internal.sinks.redis;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import io.fastload.sst.internal.sink.Rejections;
import io.fastload.sst.internal.sink.Sink;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.internal.sink.SinkTable;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.KeyPattern;
import java.io.IOException;
import java.util.List;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/** A server that other tables and programs write to as well. It touches only the table's keys, and in shared hashes only its fields. */
record RedisSink(Primaries servers, String address, SinkTable table) implements Sink {
    private static final int SCANNED_AT_ONCE = 1000;
    private static final Escaper GLOB = Escapers.builder()
            .addEscape('*', "\\*")
            .addEscape('?', "\\?")
            .addEscape('[', "\\[")
            .addEscape(']', "\\]")
            .addEscape('\\', "\\\\")
            .build();

    static Sink open(SinkSettings settings, SinkAccess access, SinkTable table) throws IOException {
        return new RedisSink(new Primaries(settings.address(), access), settings.address(), table);
    }

    /** A server that has no key at all has lost the table's, as after a restart without persistence. */
    @Override
    public String holder() {
        return servers.all().stream().anyMatch(server -> new Jedis(server).dbSize() > 0) ? address : "";
    }

    @Override
    public Opening begin(boolean whole) throws IOException {
        boolean ofFields = table.expires()
                && table.territory().own().stream().anyMatch(table.territory().shared()::contains);
        if (ofFields
                && ((List<?>) new Jedis(servers.of(0)).sendCommand(Protocol.Command.COMMAND, "INFO", "HPEXPIREAT"))
                                .get(0)
                        == null) {
            throw new IOException(
                    "ttl with share_keys needs fields that expire, which Redis has from 7.4 on, and Valkey from 9");
        }
        return new Opening("", false);
    }

    @Override
    public Writer writer(String target, Rejections rejections) {
        return new RedisWriter(servers, table.territory(), rejections);
    }

    @Override
    public void list(Listing keys) throws IOException {
        List<KeyLayout> foreign =
                table.territory().foreign().stream().map(KeyLayout::new).toList();
        for (Connection server : servers.all()) {
            // With no prefix and no suffix, nothing tells the table's keys from those of other programs.
            for (KeyPattern own : table.territory().own().stream()
                    .filter(pattern -> !pattern.isEveryKey())
                    .toList()) {
                ScanParams wanted = new ScanParams()
                        .match(GLOB.escape(own.prefix()) + "*" + GLOB.escape(own.suffix()))
                        .count(SCANNED_AT_ONCE);
                ScanResult<byte[]> page = null;
                do {
                    page = new Jedis(server)
                            .scan(
                                    page == null ? ScanParams.SCAN_POINTER_START_BINARY : page.getCursorAsBytes(),
                                    wanted);
                    for (byte[] key : page.getResult()) {
                        if (foreign.stream().noneMatch(layout -> layout.owns(key))) {
                            keys.found(key, true);
                        }
                    }
                } while (!page.isCompleteIteration());
            }
        }
    }

    @Override
    public void close() {
        servers.close();
    }
}
