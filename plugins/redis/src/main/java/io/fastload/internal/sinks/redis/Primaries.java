package io.fastload.internal.sinks.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.Timeouts;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.routing.Slots;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLParameters;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisException;

/** A connection to one Redis, or to each primary of the cluster that it is in. */
final class Primaries implements Closeable {
    private static final int USUAL_PORT = 6379;

    private final HostAndPort seed;
    private final JedisClientConfig config;
    private final Map<HostAndPort, Connection> connections = new ConcurrentHashMap<>();
    private final HostAndPort[] bySlot = new HostAndPort[Slots.COUNT];
    private final boolean cluster;

    Primaries(String address, SinkAccess access) throws IOException {
        URI url = URI.create(address);
        seed = new HostAndPort(url.getHost(), url.getPort() < 0 ? USUAL_PORT : url.getPort());
        DefaultJedisClientConfig.Builder builder = DefaultJedisClientConfig.builder()
                .resp2()
                .timeoutMillis(Ints.saturatedCast(Timeouts.step().toMillis()))
                .user(Strings.emptyToNull(access.user()))
                .password(Strings.emptyToNull(access.password()))
                .database(
                        url.getPath().length() > 1
                                ? Integer.parseInt(url.getPath().substring(1))
                                : 0);
        if (url.getScheme().equals("rediss")) {
            SSLParameters verified = new SSLParameters();
            verified.setEndpointIdentificationAlgorithm("HTTPS");
            builder.ssl(true).sslSocketFactory(access.tls().getSocketFactory()).sslParameters(verified);
        }
        config = builder.build();
        try {
            cluster = new Jedis(to(seed)).info("cluster").contains("cluster_enabled:1");
            refresh();
        } catch (JedisException e) {
            close();
            LoggerFactory.getLogger(Primaries.class).warn("Cannot connect to {}", address, e);
            throw new IOException(address + ": "
                    + FastLoadException.describe(e.getSuppressed().length > 0 ? e.getSuppressed()[0] : e));
        }
    }

    boolean isCluster() {
        return cluster;
    }

    Connection of(int slot) throws IOException {
        if (bySlot[slot] == null) {
            throw new IOException("no node of the cluster has slot " + slot);
        }
        return to(bySlot[slot]);
    }

    List<Connection> all() {
        return Arrays.stream(bySlot)
                .filter(Objects::nonNull)
                .distinct()
                .map(this::to)
                .toList();
    }

    /** Asks which node has each slot. */
    void refresh() {
        if (!cluster) {
            Arrays.fill(bySlot, seed);
            return;
        }
        for (Object each : (List<?>) new Jedis(to(seed)).sendCommand(Protocol.Command.CLUSTER, "SLOTS")) {
            List<?> range = (List<?>) each;
            List<?> primary = (List<?>) range.get(2);
            String host =
                    primary.get(0) instanceof byte[] name && name.length > 0 ? new String(name, UTF_8) : seed.getHost();
            Arrays.fill(
                    bySlot,
                    ((Long) range.get(0)).intValue(),
                    ((Long) range.get(1)).intValue() + 1,
                    new HostAndPort(host, ((Long) primary.get(1)).intValue()));
        }
    }

    /** Another thread may call it, which ends a write that hangs. */
    @Override
    public void close() {
        for (Connection connection : connections.values()) {
            try {
                connection.forceDisconnect();
            } catch (IOException e) {
                LoggerFactory.getLogger(Primaries.class).debug("Cannot close a connection", e);
            }
        }
    }

    private Connection to(HostAndPort node) {
        return connections.computeIfAbsent(node, address -> new Connection(address, config));
    }
}
