package io.fastload.collect.intake;

import io.fastload.collect.intake.internal.Senders;
import io.fastload.collect.spool.Appender;
import io.fastload.collect.watch.Meters;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** A collector's TCP and UDP ports. */
public final class Sockets implements Closeable {
    private static final int MOST_CONNECTIONS = 4096;
    private static final int MOST_READ = 64 << 10;
    private static final int UDP_BUFFER = 8 << 20;
    private static final int DATAGRAMS_AT_ONCE = 64;

    private final io.netty.channel.EventLoopGroup loop =
            new io.netty.channel.nio.NioEventLoopGroup(1, new DefaultThreadFactory("intake", true));
    private final AtomicInteger connections = new AtomicInteger();
    private final Channel tcp;
    private final @Nullable Channel udp;

    public Sockets(InetSocketAddress address, Appender spool, Meters meters) {
        this(address, spool, meters, Senders.ANY);
    }

    public Sockets(InetSocketAddress address, Appender spool, Meters meters, Senders senders) {
        AtomicLong unfinished = new AtomicLong();
        meters.gauge("connections", "TCP connections that are open", connections::get);
        try {
            tcp = new io.netty.bootstrap.ServerBootstrap()
                    .group(loop)
                    .channel(io.netty.channel.socket.nio.NioServerSocketChannel.class)
                    .childOption(ChannelOption.AUTO_READ, false)
                    .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                    // What has come from a sender that left without its numbers is still worth reading.
                    .childOption(ChannelOption.AUTO_CLOSE, false)
                    .childOption(ChannelOption.SO_KEEPALIVE, true)
                    .childOption(
                            ChannelOption.RCVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(1024, 4096, MOST_READ))
                    .childHandler(new ChannelInitializer<Channel>() {
                        @Override
                        @SuppressWarnings("FutureReturnValueIgnored") // There is nobody to tell.
                        protected void initChannel(Channel channel) {
                            channel.closeFuture().addListener(closed -> connections.decrementAndGet());
                            if (connections.incrementAndGet() > MOST_CONNECTIONS) {
                                meters.closed("too_many").inc();
                                channel.close();
                            } else {
                                guard(channel, senders, meters);
                                channel.pipeline()
                                        .addLast(new TcpSender(
                                                spool,
                                                meters,
                                                unfinished,
                                                Runtime.getRuntime().maxMemory() / 8));
                            }
                        }
                    })
                    .bind(address)
                    .sync()
                    .channel();
            udp = !senders.mayUseUdp()
                    ? null
                    : new Bootstrap()
                            .group(loop)
                            .channel(NioDatagramChannel.class)
                            .option(ChannelOption.SO_RCVBUF, UDP_BUFFER)
                            .option(
                                    ChannelOption.RCVBUF_ALLOCATOR,
                                    new FixedRecvByteBufAllocator(MOST_READ).maxMessagesPerRead(DATAGRAMS_AT_ONCE))
                            .handler(new UdpSenders(spool, meters))
                            .bind(address)
                            .sync()
                            .channel();
        } catch (Exception e) {
            // Netty throws the checked failure of a bind undeclared.
            close();
            throw FastLoadException.wrap(
                    Fault.UNAVAILABLE, "cannot listen on " + address.getHostString() + ":" + address.getPort(), e);
        }
    }

    private static void guard(Channel channel, Senders senders, Meters meters) {
        if (senders.tls() != null) {
            SSLEngine engine = senders.tls().createSSLEngine();
            engine.setUseClientMode(false);
            channel.pipeline().addLast(new SslHandler(engine));
        }
        if (senders.token() != null) {
            channel.pipeline().addLast(new TokenCheck(senders.token().packet(), meters));
        }
    }

    public int tcpPort() {
        return ((InetSocketAddress) tcp.localAddress()).getPort();
    }

    /** 0 if it takes no datagrams. */
    public int udpPort() {
        return udp == null ? 0 : ((InetSocketAddress) udp.localAddress()).getPort();
    }

    /** What the spool has confirmed by now is acknowledged first. */
    @Override
    public void close() {
        loop.submit(() -> {}).awaitUninterruptibly();
        loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
