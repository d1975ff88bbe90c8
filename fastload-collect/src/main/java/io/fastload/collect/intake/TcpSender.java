package io.fastload.collect.intake;

import io.fastload.collect.format.Packets;
import io.fastload.collect.spool.Appender;
import io.fastload.collect.watch.Meters;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/**
 * One TCP connection. Whenever more of its packets are on disk, it is sent their number so far, as a big-endian u64. Nothing more is read from it
 * while too much of what it sent is waiting, which is how senders are slowed.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as the end of the connection.
final class TcpSender extends ChannelInboundHandlerAdapter {
    private static final int MOST_WAITING = 4 << 20;
    private static final byte[] NOTHING = {};

    private final Appender spool;
    private final Meters meters;
    /** What all connections have sent of packets that are not whole. Only the one event loop uses it. */
    private final AtomicLong unfinished;

    private final long mostUnfinished;
    private byte[] partial = NOTHING;
    private int partialLength;
    private long received;
    private long onDisk;
    private long told;
    private long waiting;
    private boolean ending;

    TcpSender(Appender spool, Meters meters, AtomicLong unfinished, long mostUnfinished) {
        this.spool = spool;
        this.meters = meters;
        this.unfinished = unfinished;
        this.mostUnfinished = mostUnfinished;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.read();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf fresh = (ByteBuf) message;
        try {
            if (!ending) {
                take(context, fresh);
            }
        } finally {
            fresh.release();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        proceed(context);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        proceed(context);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent) {
            ending = true;
            proceed(context);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        keep(NOTHING, 0);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LoggerFactory.getLogger(TcpSender.class).debug("A connection failed", cause);
        context.close();
    }

    private void take(ChannelHandlerContext context, ByteBuf fresh) {
        int length = partialLength + fresh.readableBytes();
        // A long packet's room grows with what has come of it, and not with what its length says.
        byte[] bytes = length <= partial.length ? partial : Arrays.copyOf(partial, Math.max(length, 2 * partialLength));
        fresh.readBytes(bytes, partialLength, fresh.readableBytes());
        int whole = 0;
        while (length - whole >= Integer.BYTES) {
            int packet = Packets.intAt(bytes, whole);
            if (packet < 0 || packet > Packets.MOST_BYTES) {
                refuse("packet_too_long");
                break;
            }
            if (packet > length - whole - Integer.BYTES) {
                break;
            }
            whole += Integer.BYTES + packet;
            received++;
        }
        keep(
                ending ? NOTHING : whole == 0 ? bytes : Arrays.copyOfRange(bytes, whole, length),
                ending ? 0 : length - whole);
        if (unfinished.get() > mostUnfinished) {
            keep(NOTHING, 0);
            refuse("out_of_memory");
        }
        if (whole > 0) {
            append(context, whole == bytes.length ? bytes : Arrays.copyOf(bytes, whole));
        }
    }

    private void append(ChannelHandlerContext context, byte[] packets) {
        long count = received;
        int length = packets.length;
        waiting += length;
        spool.append(packets)
                .thenAcceptAsync(
                        written -> {
                            waiting -= length;
                            if (!written) {
                                // A later number would vouch for these too.
                                meters.closed("spool_failed").inc();
                                context.close();
                            } else if (context.channel().isActive()) {
                                onDisk = count;
                                proceed(context);
                            }
                        },
                        context.executor());
    }

    private void proceed(ChannelHandlerContext context) {
        // A sender that reads no numbers gets only the latest, once it does.
        if (onDisk > told && context.channel().isWritable()) {
            told = onDisk;
            context.writeAndFlush(context.alloc().buffer(Long.BYTES).writeLong(told));
        }
        if (ending && waiting == 0) {
            context.close();
        } else if (!ending && (waiting == 0 || (waiting < MOST_WAITING && !spool.isBusy()))) {
            context.read();
        }
    }

    private void refuse(String cause) {
        meters.closed(cause).inc();
        ending = true;
    }

    private void keep(byte[] bytes, int length) {
        unfinished.addAndGet((long) bytes.length - partial.length);
        partial = bytes;
        partialLength = length;
    }
}
