package io.fastload.ingest.access;

import io.fastload.ingest.access.internal.FromFiles;
import io.fastload.ingest.access.internal.RenewedContext;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** A site's TLS files, in PEM. Each is read when it is first needed, so only nodes need the key, and again when it changes. */
public final class Tls {
    private final Supplier<JdkSslContext> server;
    private final Supplier<SSLSocketFactory> client;

    /** @param authority the certificates that vouch for nodes; null for those that Java trusts */
    public Tls(Path certificate, Path key, @Nullable Path authority) {
        server = new FromFiles<>(
                List.of(certificate, key),
                () -> build(
                        certificate + " and " + key,
                        () -> SslContextBuilder.forServer(certificate.toFile(), key.toFile())));
        client = new FromFiles<>(
                Stream.ofNullable(authority).toList(),
                () -> build(
                                String.valueOf(authority),
                                () -> SslContextBuilder.forClient()
                                        .trustManager(authority == null ? null : authority.toFile()))
                        .context()
                        .getSocketFactory());
    }

    public JdkSslContext server() {
        return server.get();
    }

    /** As {@link #server}, for a server that asks only once. */
    public SSLContext renewing() {
        return new RenewedContext(() -> server().context());
    }

    /** The same one while its files are, so that connections are used again. */
    public SSLSocketFactory client() {
        return client.get();
    }

    private static JdkSslContext build(String files, Supplier<SslContextBuilder> builder) {
        try {
            return (JdkSslContext) builder.get().sslProvider(SslProvider.JDK).build();
        } catch (SSLException | IllegalArgumentException e) {
            throw FastLoadException.wrap(Fault.USAGE, "cannot use " + files + " for TLS", e);
        }
    }
}
