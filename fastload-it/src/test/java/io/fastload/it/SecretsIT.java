package io.fastload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fastload.it.harness.Certificate;
import io.fastload.it.harness.Jobs;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** A node with a token, a password and TLS. */
class SecretsIT {
    private static final String TOKEN = "token-7f3a9c";
    private static final String PASSWORD = "password-41be07";

    @RegisterExtension
    final User user = new User();

    @Test
    void bothPortsNeedTlsAndTheirSecretsWhichShowNowhere() throws Exception {
        int port = User.freePort();
        int adminPort = User.freePort();
        Certificate certificate = Certificate.make(user, "node");
        Certificate.make(user, "other");
        user.write("token", TOKEN + "\n");
        user.write("password", PASSWORD + "\n");
        String site = """
        token_file: token
        redis: {password_file: password}
        tls: {certificate: node.pem, key: node.key, ca: node.pem}
        nodes: [{id: a, address: "127.0.0.1:%d", admin: "127.0.0.1:%d", dir: a, slots: 0-16383}]
        """.formatted(port, adminPort);
        user.useSite(site);
        Running agent = user.start("agent");
        agent.untilOutputHas("listening");
        Jobs.load(user, "a");

        RedisURI address = RedisURI.Builder.redis("127.0.0.1", port)
                .withSsl(true)
                .withPassword(PASSWORD.toCharArray())
                .build();
        try (io.lettuce.core.RedisClient client = io.lettuce.core.RedisClient.create();
                Jedis plain = new Jedis("127.0.0.1", port)) {
            client.setOptions(ClientOptions.builder()
                    .sslOptions(SslOptions.builder()
                            .trustManager(user.folder().resolve("node.pem").toFile())
                            .build())
                    .build());
            assertThat(client.connect(address).sync().get("t:1")).isEqualTo("a-1");
            assertThatThrownBy(() -> client.connect(RedisURI.builder(address)
                            .withPassword("guess".toCharArray())
                            .build()))
                    .rootCause()
                    .hasMessageStartingWith("WRONGPASS");
            assertThatThrownBy(() -> plain.auth(PASSWORD)).isInstanceOf(JedisConnectionException.class);
        }
        user.run(
                        "get",
                        "t:1",
                        "--conf",
                        user.write("other.yaml", site.replace("ca: node", "ca: other"))
                                .toString())
                .exits(5, "no answer");

        certificate.renew();
        certificate.awaitAt(port);
        certificate.awaitAt(adminPort);
        assertThat(user.run("get", "t:1").succeeds().out()).contains("a-1");

        assertThat(agent.process().info().commandLine().orElseThrow()).doesNotContain(TOKEN, PASSWORD);
        assertThat(agent.stop().succeeds().err()).doesNotContain(TOKEN, PASSWORD);
        assertThat(user.shell("grep -rlF -e " + TOKEN + " -e " + PASSWORD + " .")
                        .out()
                        .lines())
                .containsExactlyInAnyOrder("./token", "./password");
    }
}
