package io.fastload.it.harness;

import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for 127.0.0.1, in the files NAME.pem and NAME.key of a user's folder. */
public record Certificate(User user, String name) {
    public static Certificate make(User user, String name) {
        Certificate made = new Certificate(user, name);
        made.renew();
        return made;
    }

    /** Replaces it with one of another key. */
    public void renew() {
        user.shell(
                        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=%1$s -addext subjectAltName=IP:127.0.0.1 -keyout %1$s.key -out %1$s.pem"
                                .formatted(name))
                .succeeds();
    }

    /** Trusts only the certificate that is in the file now. */
    public SSLContext trusted() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        store.setCertificateEntry(
                name,
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(
                                Files.readAllBytes(user.folder().resolve(name + ".pem")))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    /** Waits until a new connection to a port is shown the certificate that is in the file now. */
    public void awaitAt(int port) {
        await().atMost(Running.PATIENCE).ignoreExceptions().until(() -> {
            try (SSLSocket socket =
                    (SSLSocket) trusted().getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
                socket.startHandshake();
                return true;
            }
        });
    }
}
