package io.fastload.it.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fastload.it.harness.Hadoop;
import io.fastload.it.harness.Hive;
import io.fastload.it.harness.Jobs;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.v2.api.HSClientProtocol;
import org.apache.hadoop.mapreduce.v2.api.protocolrecords.GetDelegationTokenRequest;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hive.jdbc.HiveConnection;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** HDFS, YARN and Hive that all demand Kerberos. */
@Order(1)
@ResourceLock("the Hadoop login")
@Tag("long")
class KerberosIT {
    private static final String REALM = "@EXAMPLE.COM";
    /** The daemons go by this user's name, since their containers run as this user. */
    private static final String SERVICE = System.getProperty("user.name") + "/localhost";

    @TempDir
    static Path folder;

    private static MiniKdc kdc;
    private static Hadoop hadoop;
    private static Hive.Server hive;
    private static String hiveUrl;

    @RegisterExtension
    final User user = new User();

    @BeforeAll
    static void start() throws Exception {
        Properties realm = MiniKdc.createConf();
        realm.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        kdc = new MiniKdc(realm, folder.toFile());
        kdc.start();
        kdc.createPrincipal(keytab().toFile(), SERVICE, "HTTP/localhost", "etl");
        Map<String, String> settings = secureSettings();
        Configuration login = new Configuration();
        settings.forEach(login::set);
        UserGroupInformation.setConfiguration(login);
        UserGroupInformation.loginUserFromKeytab(SERVICE + REALM, keytab().toString());
        hadoop = new Hadoop(folder, settings);
        hadoop.files().setOwner(new org.apache.hadoop.fs.Path("/"), "etl", null);

        hive = new Hive.Server(settings, settings.get("test.java.options"));
        hiveUrl = "jdbc:hive2://localhost:" + hive.port + "/;principal=" + SERVICE + REALM;
        hadoop.upload(Files.writeString(folder.resolve("rows"), "0\u0001a-0\n1\u0001a-1\n"), "/warehouse/t/rows");
        try (HiveConnection connection = new HiveConnection(hiveUrl, new Properties());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE EXTERNAL TABLE t (id int, v string) LOCATION '"
                    + hadoop.files().getUri() + "/warehouse/t'");
        }
    }

    @AfterAll
    static void stop() throws IOException {
        try (Hive.Server first = hive;
                Hadoop second = hadoop) {
            UserGroupInformation.reset();
        } finally {
            kdc.stop();
            System.clearProperty(MiniKdc.JAVA_SECURITY_KRB5_CONF);
        }
    }

    @BeforeEach
    void useCluster() throws IOException {
        user.setEnvironment("HADOOP_CONF_DIR", hadoop.settingsFolder());
        user.setEnvironment("KRB5_CONFIG", kdc.getKrb5conf());
        user.setEnvironment("KRB5CCNAME", user.folder().resolve("no ticket"));
        user.write(Jobs.FILE, "table: t\nsource: {hive: t}\nkey: \"${id}\"\nvalue: {text: \"${v}\"}\n");
    }

    @Test
    void aTicketCacheServesForAll() throws Exception {
        useSite("");
        user.run("submit", Jobs.FILE).exits(5, "kinit");

        KrbClient kinit = new KrbClient(kdc.getKrb5conf().getParentFile());
        kinit.init();
        kinit.storeTicket(
                kinit.requestTgt("etl" + REALM, keytab().toFile()),
                folder.resolve("tickets").toFile());
        user.setEnvironment("KRB5CCNAME", folder.resolve("tickets"));
        user.submit(Jobs.FILE);

        Jobs.assertWhole(user, 2, "a");
    }

    @Test
    void soDoTheDelegationTokensThatOozieHandsOver() throws Exception {
        Credentials tokens = new Credentials();
        Token<?> hiveToken = new Token<>();
        try (HiveConnection connection = new HiveConnection(hiveUrl, new Properties())) {
            hiveToken.decodeFromUrlString(
                    connection.getDelegationToken(System.getProperty("user.name"), SERVICE + REALM));
        }
        Token<?> yarnToken = new Cluster(hadoop.configuration()).getDelegationToken(new Text(SERVICE + REALM));
        tokens.addToken(new Text("HIVE_DELEGATION_TOKEN_hiveserver2ClientToken"), hiveToken);
        tokens.addToken(yarnToken.getService(), yarnToken);
        Token<?> historyToken = historyToken();
        tokens.addToken(historyToken.getService(), historyToken);
        hadoop.files().addDelegationTokens(SERVICE + REALM, tokens);
        tokens.writeTokenStorageFile(
                new org.apache.hadoop.fs.Path(folder.resolve("tokens").toUri()), hadoop.configuration());
        user.setEnvironment("HADOOP_TOKEN_FILE_LOCATION", folder.resolve("tokens"));
        useSite("");

        user.submit(Jobs.FILE);

        Jobs.assertWhole(user, 2, "a");
    }

    @Test
    void anAgentWithAKeytabOutlivesItsTickets() throws Exception {
        useSite("kerberos: {principal: etl" + REALM + ", keytab: " + keytab() + "}");
        user.setEnvironment(
                "KRB5_CONFIG",
                user.write(
                        "krb5.conf",
                        Files.readString(kdc.getKrb5conf().toPath())
                                .replace("[libdefaults]", "[libdefaults]\nticket_lifetime = 5")));
        // Each look at the log then needs a new connection, and so a ticket.
        Running agent = user.start(
                "agent",
                "--port",
                "0",
                "-Dipc.client.connection.maxidletime=100",
                "-Dhadoop.kerberos.min.seconds.before.relogin=1");
        String address = agent.untilOutputHas("with its data").replaceFirst("(?s).*listening on ([\\d.:]+).*", "$1");
        await().pollDelay(Duration.ofSeconds(6)).until(agent.process()::isAlive);

        user.setEnvironment("KRB5_CONFIG", kdc.getKrb5conf());
        user.submit(Jobs.FILE, "-Dmapreduce.framework.name=local");

        try (Jedis client = new Jedis(HostAndPort.from(address))) {
            assertThat(client.get("t:1")).isEqualTo("a-1");
        }
    }

    @Test
    void theMetastoreTakesTheSameLogin() {
        String site = "kerberos: {principal: etl" + REALM + ", keytab: " + keytab()
                + "}\nhive:\n  metastore: thrift://localhost:" + hive.metastorePort;
        user.useSite(site);
        user.run("preview", Jobs.FILE).exits(5, "hive.metastore_principal");

        user.useSite(site + "\n  metastore_principal: " + SERVICE + REALM);

        assertThat(user.run("preview", Jobs.FILE).exits(0, "directly").out()).contains("a-1");
    }

    private static Token<?> historyToken() throws IOException {
        Configuration configuration = hadoop.configuration();
        InetSocketAddress address = configuration.getSocketAddr("mapreduce.jobhistory.address", "", 0);
        HSClientProtocol server = (HSClientProtocol)
                YarnRPC.create(configuration).getProxy(HSClientProtocol.class, address, configuration);
        GetDelegationTokenRequest request = Records.newRecord(GetDelegationTokenRequest.class);
        request.setRenewer(SERVICE + REALM);
        return ConverterUtils.convertFromYarn(server.getDelegationToken(request).getDelegationToken(), address);
    }

    private void useSite(String more) throws IOException {
        user.useSite("repository: " + hadoop.files().getUri() + "/" + UUID.randomUUID() + "\nhive: {url: \"" + hiveUrl
                + "\"}\n" + more);
    }

    private static Path keytab() {
        return folder.resolve("keytab");
    }

    private static Map<String, String> secureSettings() {
        Map<String, String> settings =
                new HashMap<>(Hadoop.properties("""
                hadoop.security.authentication=kerberos
                hadoop.proxyuser.%1$s.hosts=*
                hadoop.proxyuser.%1$s.groups=*
                dfs.block.access.token.enable=true
                ignore.secure.ports.for.testing=true
                dfs.permissions.enabled=false
                dfs.web.authentication.kerberos.principal=HTTP/localhost@EXAMPLE.COM
                hive.server2.authentication=KERBEROS
                hive.metastore.sasl.enabled=true
                test.java.options=-Djava.security.krb5.conf=%2$s
                """.formatted(System.getProperty("user.name"), kdc.getKrb5conf())));
        for (String daemon : List.of(
                "dfs.namenode.kerberos",
                "dfs.datanode.kerberos",
                "yarn.resourcemanager",
                "yarn.nodemanager",
                "mapreduce.jobhistory",
                "hive.server2.authentication.kerberos")) {
            settings.put(daemon + ".principal", SERVICE + REALM);
            settings.put(
                    daemon.startsWith("dfs") ? daemon.replace("kerberos", "keytab.file") : daemon + ".keytab",
                    keytab().toString());
        }
        settings.put("hive.metastore.kerberos.principal", SERVICE + REALM);
        settings.put("hive.metastore.kerberos.keytab.file", keytab().toString());
        return settings;
    }
}
