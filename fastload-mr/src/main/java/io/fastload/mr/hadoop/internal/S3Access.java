package io.fastload.mr.hadoop.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * How a site reaches S3. It has no default endpoint and no default credentials.
 *
 * @param keys null for the role of the machine
 */
public record S3Access(
        URI endpoint,
        String region,
        boolean pathStyle,
        @Nullable Keys keys) {
    private static final String CONNECTOR = "org.apache.hadoop.fs.s3a.S3AFileSystem";
    private static final String ACCESS_KEY = "fs.s3a.access.key";
    private static final String SECRET_KEY = "fs.s3a.secret.key";
    private static final List<String> IMPLEMENTATIONS = List.of("fs.s3a.impl", "fs.s3.impl");

    public record Keys(String access, String secret) {
        @Override
        public String toString() {
            return "keys";
        }
    }

    /** The keys become secrets of the login, which Hadoop hands to a job's tasks apart from its settings. */
    public void applyTo(Configuration configuration) {
        address(configuration);
        if (keys != null) {
            Credentials secrets = new Credentials();
            secrets.addSecretKey(new Text(ACCESS_KEY), keys.access.getBytes(UTF_8));
            secrets.addSecretKey(new Text(SECRET_KEY), keys.secret.getBytes(UTF_8));
            try {
                UserGroupInformation.getCurrentUser().addCredentials(secrets);
            } catch (IOException e) {
                throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot log in", e);
            }
            Choices.choose(configuration, "fs.s3a.security.credential.provider.path", "user:///");
        }
    }

    /** For settings that no job gets, of a process whose login may have other keys. */
    public void applyApart(Configuration configuration) {
        address(configuration);
        configuration.setBoolean("fs.s3a.impl.disable.cache", true);
        configuration.unset("fs.s3a.security.credential.provider.path");
        configuration.unset("hadoop.security.credential.provider.path");
        if (keys != null) {
            configuration.set(ACCESS_KEY, keys.access);
            configuration.set(SECRET_KEY, keys.secret);
        }
    }

    /** Makes a path in S3 a mistake, unless Hadoop's settings or a connector of the user's own say how to get there. */
    public static void refuseUnlessConfigured(Configuration configuration) {
        boolean configured = isGiven(configuration, "endpoint|endpoint\\.region")
                && isGiven(
                        configuration,
                        "access\\.key|aws\\.credentials\\.provider|security\\.credential\\.provider\\.path");
        if (!configured && !hasOwnConnector()) {
            IMPLEMENTATIONS.forEach(name -> Choices.chooseForClient(configuration, name, Unconfigured.class.getName()));
        }
    }

    public static boolean isNeededBy(List<String> paths) {
        return paths.stream().anyMatch(path -> path.startsWith("s3a:") || path.startsWith("s3:"));
    }

    private void address(Configuration configuration) {
        // Iceberg's own writer names its files with s3://.
        IMPLEMENTATIONS.forEach(name -> Choices.choose(configuration, name, CONNECTOR));
        Choices.choose(configuration, "fs.s3a.endpoint", endpoint);
        Choices.choose(configuration, "fs.s3a.endpoint.region", region);
        Choices.choose(configuration, "fs.s3a.path.style.access", pathStyle);
        Choices.choose(configuration, "fs.s3a.cross.region.access.enabled", false);
        Choices.choose(
                configuration,
                "fs.s3a.aws.credentials.provider",
                keys == null
                        ? "org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider"
                        : "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
        Choices.choose(configuration, "fs.s3a.input.stream.type", "classic");
        Choices.choose(configuration, "fs.s3a.audit.enabled", false);
        // After a Parquet footer each request would otherwise be for 64 KiB.
        Choices.choose(configuration, "fs.s3a.readahead.range", 4 << 20);
        // These tries come on top of the client's own, and by default last for minutes.
        Choices.choose(configuration, "fs.s3a.retry.limit", 3);
        Choices.choose(configuration, "fs.s3a.retry.throttle.limit", 7);
    }

    private static boolean isGiven(Configuration configuration, String names) {
        return configuration.getValByRegex("^fs\\.s3a\\.(bucket\\..+\\.)?(" + names + ")$").keySet().stream()
                .anyMatch(name -> !JobXml.isTheClients(name, configuration));
    }

    private static boolean hasOwnConnector() {
        return System.getenv("FASTLOAD_CLASSPATH") != null
                && S3Access.class
                                .getClassLoader()
                                .resources(CONNECTOR.replace('.', '/') + ".class")
                                .count()
                        > 1;
    }

    /** Stands in for the connector where nothing says how to reach S3. */
    public static final class Unconfigured extends RawLocalFileSystem {
        @Override
        public void initialize(URI bucket, Configuration configuration) {
            throw new FastLoadException(
                    ErrorCode.WRONG_SITE,
                    "FastLoad does not know how to reach " + bucket.getScheme() + "://" + bucket.getHost()
                            + ". Pass --conf with a site file that has, for example:\n"
                            + "  s3: {endpoint: \"https://HOST\", region: REGION, access_key_file: FILE, secret_key_file: FILE}");
        }
    }
}
