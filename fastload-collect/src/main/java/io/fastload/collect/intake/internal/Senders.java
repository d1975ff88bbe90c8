package io.fastload.collect.intake.internal;

import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What a collector asks of those who send it packets.
 *
 * @param token null if they need none
 * @param tls null for plain connections
 */
public record Senders(@Nullable Token token, @Nullable SSLContext tls) {
    public static final Senders ANY = new Senders(null, null);

    /** The one token, as TCP and as HTTP carry it. */
    public record Token(Predicate<byte[]> packet, Predicate<String> header) {}

    /** A datagram can have neither. */
    public boolean mayUseUdp() {
        return token == null && tls == null;
    }
}
