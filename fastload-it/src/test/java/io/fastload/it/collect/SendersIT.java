package io.fastload.it.collect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.fastload.it.harness.Certificate;
import io.fastload.it.harness.Collecting;
import io.fastload.it.harness.Result;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.HostAndPort;

/** A collector that asks its senders for a token and TLS. */
class SendersIT {
    @RegisterExtension
    final User user = new User();

    private final Certificate certificate = new Certificate(user, "c");

    @Test
    void onlyASenderWithTheTokenIsHeardAndACertificateIsRenewed() throws Exception {
        certificate.renew();
        user.write("senders.token", "s3nder\n");
        user.useSite("collect: {senders: {token_file: senders.token, tls: {certificate: c.pem, key: c.key}}}\n");
        Running collector = user.start("collect", "--port", "0", "--json");
        collector.untilOutputHas("}\n");
        JsonNode at = Result.parse(Files.readString(collector.out()));
        int port = HostAndPort.from(at.path("tcp").asText()).getPort();
        assertThat(at.has("udp")).isFalse();
        assertThat(send(port, "s3nder")).isEqualTo(1);
        assertThatIOException().isThrownBy(() -> send(port, "guess"));
        assertThat(List.of(
                        post("https://" + at.path("https").asText(), "s3nder"),
                        post("https://" + at.path("https").asText(), "guess")))
                .containsExactly(200, 401);
        assertThat(post("http://" + at.path("http").asText(), "s3nder")).isBetween(400, 499);

        certificate.renew();
        await().atMost(Running.PATIENCE).ignoreExceptions().until(() -> send(port, "s3nder") == 1);
    }

    /** Returns how many packets are acknowledged. */
    private long send(int port, String token) throws Exception {
        try (Socket socket =
                certificate.trusted().getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write(Bytes.concat(
                            Ints.toByteArray(token.length()), token.getBytes(UTF_8), Collecting.login(1, 1)));
            return new DataInputStream(socket.getInputStream()).readLong();
        }
    }

    private int post(String url, String token) throws Exception {
        return HttpClient.newBuilder()
                .sslContext(certificate.trusted())
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(url + "/packets"))
                                .header("Authorization", "Bearer " + token)
                                .POST(HttpRequest.BodyPublishers.ofByteArray(Collecting.login(1, 1)))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }
}
