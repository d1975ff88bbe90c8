package io.fastload.ingest.redis;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Tls;
import io.fastload.ingest.store.Catalog;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Serves a node's tables to Redis clients. */
public final class RedisServer implements AutoCloseable {
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(10);

    private final EventLoopGroup threads = new NioEventLoopGroup();
    /** A connection uses at most one at a time, so long commands do not queue behind each other. */
    private final ExecutorService workers = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("command-%d")
            .build());

    private final ChannelGroup channels = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final Clients clients;
    private final Users users;
    private final Channel listener;

    /** Clients together may hold a quarter of the heap's size. */
    public RedisServer(InetSocketAddress address, Access access, Catalog catalog) {
        this(address, access, catalog, Runtime.getRuntime().maxMemory() / 4);
    }

    RedisServer(InetSocketAddress address, Access access, Catalog catalog, long clientMemory) {
        clients = new Clients(clientMemory);
        AtomicLong ids = new AtomicLong();
        users = new Users(access);
        Commands commands = new Commands(clients, users);
        Tls tls = access.tls();
        // So that a certificate that cannot be used stops the start.
        Optional.ofNullable(tls).ifPresent(Tls::server);
        ChannelFuture bound = new ServerBootstrap()
                .group(threads)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        channels.add(channel);
                        if (tls != null) {
                            channel.pipeline().addLast(tls.server().newHandler(channel.alloc()));
                        }
                        Client client = new Client(
                                ids.incrementAndGet(),
                                addressOf(channel.remoteAddress()),
                                addressOf(channel.localAddress()),
                                new Reply(channel.alloc(), clients.budget() / 2));
                        channel.pipeline()
                                .addLast(new Connection(channel, catalog, commands, clients, client, workers));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        listener = bound.channel();
        if (!bound.isSuccess()) {
            stop();
            throw FastLoadException.wrap(
                    Fault.UNAVAILABLE,
                    "cannot listen on " + address.getHostString() + ":" + address.getPort(),
                    bound.cause());
        }
    }

    private static HostAndPort addressOf(InetSocketAddress socket) {
        return HostAndPort.fromParts(InetAddresses.toAddrString(socket.getAddress()), socket.getPort());
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /** What each team has read, by its name. */
    public Map<String, Long> teamReads() {
        return users.ofTeams().stream().collect(Collectors.toMap(TeamUser::name, TeamUser::reads));
    }

    /** How often a connection of each team has been held back for its rate. */
    public Map<String, Long> teamPauses() {
        return users.ofTeams().stream().collect(Collectors.toMap(TeamUser::name, TeamUser::pauses));
    }

    public int clients() {
        return clients.count();
    }

    /** Takes no more clients, and closes each connection once it has answered what has arrived. */
    @Override
    public void close() {
        listener.close().awaitUninterruptibly();
        clients.forEach(Connection::drain);
        channels.newCloseFuture().awaitUninterruptibly(LONGEST_DRAIN.toMillis());
        stop();
    }

    private void stop() {
        threads.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
        workers.shutdown();
    }
}
