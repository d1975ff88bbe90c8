package io.fastload.ingest.redis;

import com.google.common.base.Throwables;
import io.fastload.ingest.store.Catalog;
import io.fastload.ingest.store.Snapshot;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers one client's requests in order, a short turn at a time. While the client is not reading, its requests wait unanswered, so
 * replies cannot pile up. They are still taken in, because some clients send a whole pipeline before they read.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write comes back through exceptionCaught.
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int SEND_AT = 64 << 10;
    /** A request with more is not even looked at on the event loop. */
    private static final int MANY_WORDS = 1000;
    /** A turn that overran by this much has waited for the disk, or for a large value. */
    private static final long SLOW_NANOS = 3_000_000;
    /** So many requests in a row must then be quick before the event loop answers one again. */
    private static final int PROBATION = 8;

    private static final long LONGEST_KEPT_NANOS = 50_000_000;
    private static final int CHARGED_EVERY = 1 << 20;
    /** What any connection may hold without its being counted. */
    private static final int SMALL = 16 << 10;

    private final Channel channel;
    private final Catalog catalog;
    private final Commands commands;
    private final Clients clients;
    private final Client client;
    private final Executor workers;
    private final RequestParser parser = new RequestParser();

    private ByteBuf input = Unpooled.EMPTY_BUFFER;
    private boolean inputEnded;
    private boolean busy;
    private int probation;

    /** How long it must wait after this turn, since its team is over its rate. */
    private long pauseNanos;
    /** How long its replies have waited for the rest of their pipeline. */
    private long keptNanos;
    /** While it is set, the client's reply and turn are a worker's. */
    private boolean aside;
    /** The length of the reply that a worker is writing, when it last said. */
    private volatile int building;

    private long unsent;
    private volatile long held;

    Connection(Channel channel, Catalog catalog, Commands commands, Clients clients, Client client, Executor workers) {
        this.workers = workers;
        this.channel = channel;
        this.catalog = catalog;
        this.commands = commands;
        this.clients = clients;
        this.client = client;
    }

    /** The bytes that are charged to it. */
    long held() {
        return held;
    }

    Client client() {
        return client;
    }

    void abort() {
        Optional.ofNullable(channel.pipeline().firstContext()).ifPresent(ChannelHandlerContext::close);
    }

    /** Closes it once the requests that have arrived are answered. */
    void drain() {
        channel.eventLoop().execute(() -> {
            inputEnded = true;
            serve();
        });
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        if (!clients.admit(this)) {
            client.reply().error("ERR max number of clients reached");
            client.leave();
            send();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        if (client.isLeaving() || inputEnded) {
            ((ByteBuf) bytes).release();
            return;
        }
        client.activity().heard();
        ByteBuf earlier = input;
        input = Unpooled.EMPTY_BUFFER;
        input = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), earlier, (ByteBuf) bytes);
        serve();
        account();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        serve();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            serve();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        client.leave();
        input.release();
        input = Unpooled.EMPTY_BUFFER;
        if (!aside) {
            client.reply().take().release();
        }
        clients.remove(this);
        account();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(Throwables.getRootCause(cause) instanceof IOException)) {
            LOG.error("Closing a connection", cause);
        }
        context.close();
    }

    private void serve() {
        // Sending can change writability, which calls this again.
        if (busy || client.isLeaving() || !channel.isWritable()) {
            return;
        }
        busy = true;
        boolean more = answerSome();
        if (!aside) {
            endTurn(more);
        }
    }

    /** @param more whether requests may be left */
    private void endTurn(boolean more) {
        if (inputEnded && !more) {
            client.leave();
        }
        if (!keepsReplies()) {
            send();
        }
        if (input.isReadable()) {
            input.discardSomeReadBytes();
        } else {
            input.release();
            input = Unpooled.EMPTY_BUFFER;
        }
        account();
        long pause = pauseNanos;
        pauseNanos = 0;
        busy = more || pause > 0;
        // What a slowed client goes on sending waits in its own socket.
        channel.config().setAutoRead(pause == 0 || input.readableBytes() < SMALL);
        if (busy) {
            // Scheduled, since a plain task would run before the other connections' reads.
            channel.eventLoop()
                    .schedule(
                            () -> {
                                busy = false;
                                serve();
                            },
                            pause,
                            TimeUnit.NANOSECONDS);
        }
    }

    /** A slowed pipeline is answered a few requests at a time, and a write for each few would cost other teams more than the reads do. */
    private boolean keepsReplies() {
        boolean keeps = pauseNanos > 0
                && input.isReadable()
                && !client.isLeaving()
                && client.reply().length() <= SMALL
                && keptNanos + pauseNanos < LONGEST_KEPT_NANOS;
        keptNanos = keeps ? keptNanos + pauseNanos : 0;
        return keeps;
    }

    /** Returns whether requests may be left. */
    private boolean answerSome() {
        Turn turn = client.turn();
        turn.begin();
        Snapshot data = catalog.snapshot();
        try {
            while (client.reply().length() < SEND_AT && !client.isLeaving() && !turn.isOver() && pauseNanos == 0) {
                Request request = parser.next(input, commands.trusts(client));
                if (request == null) {
                    return parser.isPaused();
                }
                if (probation > 0 || request.size() > MANY_WORDS) {
                    turn.aside(() -> commands.answer(request, data, client));
                } else {
                    commands.answer(request, data, client);
                }
                TeamUser user = client.teamUser();
                pauseNanos = user == null ? 0 : user.charge(commands.costOf(request));
                if (turn.hasRest()) {
                    workers.execute(() -> finishAside(data));
                    aside = true;
                    return true;
                }
            }
            probation = turn.overrunNanos() > SLOW_NANOS ? PROBATION : probation;
        } catch (RedisError violation) {
            client.reply().error(violation.text());
            client.leave();
        } finally {
            if (!aside) {
                data.close();
            }
        }
        return true;
    }

    /** Runs on a worker, with the snapshot that the reply was begun with. */
    private void finishAside(Snapshot data) {
        long start = System.nanoTime();
        try (data) {
            client.turn().finishRest(this::watchReply);
        } catch (RuntimeException | Error e) {
            LOG.error("Closing a connection", e);
            abort();
        }
        boolean slow = System.nanoTime() - start > SLOW_NANOS;
        channel.eventLoop().execute(() -> {
            aside = false;
            building = 0;
            probation = slow && probation > 0 ? PROBATION : Math.max(0, probation - 1);
            if (channel.isOpen()) {
                endTurn(input.isReadable());
            } else {
                client.reply().take().release();
            }
        });
    }

    /** A reply counts against the clients' memory while it grows, and nobody finishes one that has no reader. */
    private void watchReply() {
        if (!channel.isOpen()) {
            throw new RedisError("ERR the connection is closed");
        }
        if (client.reply().length() - building > CHARGED_EVERY) {
            building = client.reply().length();
            channel.eventLoop().execute(this::account);
        }
    }

    private void send() {
        int length = client.reply().length();
        if (client.isLeaving() || length > SMALL) {
            unsent += length;
            channel.writeAndFlush(client.reply().take()).addListener(sent -> {
                unsent -= length;
                account();
                if (!sent.isSuccess() || (client.isLeaving() && unsent == 0)) {
                    channel.close();
                }
            });
        } else if (length > 0) {
            channel.writeAndFlush(client.reply().take(), channel.voidPromise());
        }
    }

    private void account() {
        long bytes = channel.isOpen()
                ? input.capacity() + parser.held() + client.transaction().held() + unsent + building
                : 0;
        client.activity().holds(input.readableBytes(), unsent, bytes);
        long charged = bytes > SMALL ? bytes : 0;
        long change = charged - held;
        if (change != 0) {
            held = charged;
            clients.charge(change);
        }
    }
}
