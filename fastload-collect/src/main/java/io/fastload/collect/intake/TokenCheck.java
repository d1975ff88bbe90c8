package io.fastload.collect.intake;

import io.fastload.collect.watch.Meters;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Takes a TCP connection's first packet as its token, and closes it unless that is right and comes soon. */
@SuppressWarnings("FutureReturnValueIgnored") // There is nobody to tell.
final class TokenCheck extends ByteToMessageDecoder {
    private static final int LONGEST = 4096;
    private static final int SECONDS = 10;

    private final Predicate<byte[]> isRight;
    private final Meters meters;

    TokenCheck(Predicate<byte[]> isRight, Meters meters) {
        this.isRight = isRight;
        this.meters = meters;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.executor()
                .schedule(
                        () -> {
                            if (!context.isRemoved()) {
                                refuse(context);
                            }
                        },
                        SECONDS,
                        TimeUnit.SECONDS);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        long length = in.readableBytes() < Integer.BYTES ? 0 : in.getUnsignedInt(in.readerIndex());
        if (!context.channel().isOpen() || length > LONGEST) {
            in.skipBytes(in.readableBytes());
            refuse(context);
        } else if (in.readableBytes() >= Integer.BYTES + length) {
            byte[] token = new byte[(int) length];
            in.skipBytes(Integer.BYTES).readBytes(token);
            if (isRight.test(token)) {
                context.pipeline().remove(this);
            } else {
                // What is left would be passed on as this is removed from the closed connection.
                in.skipBytes(in.readableBytes());
                refuse(context);
            }
        }
    }

    /** Part of a token is no packet. */
    @Override
    protected void decodeLast(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        in.skipBytes(in.readableBytes());
    }

    private void refuse(ChannelHandlerContext context) {
        if (context.channel().isOpen()) {
            meters.closed("wrong_token").inc();
            context.close();
        }
    }
}
