package io.fastload.it.harness;

import io.fastload.mr.hadoop.internal.S3Access;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** A real S3 server on loopback, with the bucket "lake". It ends with its user's test. */
public record S3(Path folder, int port) {
    public static S3 start(User user) {
        Servers.need("minio");
        S3 server = new S3(user.folder().resolve("s3"), User.freePort());
        user.startProgram(List.of(
                        User.CHECKOUT.resolve("scripts/clusters/s3").toString(),
                        server.folder.toString(),
                        String.valueOf(server.port)))
                .until(server::isReady);
        return server;
    }

    /** The same server, behind something that listens on another port. */
    public S3 through(int front) {
        return new S3(folder, front);
    }

    public String endpoint() {
        return "http://127.0.0.1:" + port;
    }

    public S3Access.Keys keys() throws IOException {
        return new S3Access.Keys(
                Files.readString(folder.resolve("access")).strip(),
                Files.readString(folder.resolve("secret")).strip());
    }

    public String siteSection() {
        return "s3: {endpoint: \"%s\", region: us-east-1, access_key_file: \"%s\", secret_key_file: \"%s\"}\n"
                .formatted(endpoint(), folder.resolve("access"), folder.resolve("secret"));
    }

    /** For a client that is not FastLoad's. */
    public Map<String, String> settings() throws IOException {
        return Map.of(
                "fs.s3a.endpoint",
                endpoint(),
                "fs.s3a.endpoint.region",
                "us-east-1",
                "fs.s3a.path.style.access",
                "true",
                "fs.s3a.access.key",
                keys().access(),
                "fs.s3a.secret.key",
                keys().secret(),
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "fs.s3a.input.stream.type",
                "classic",
                "fs.s3a.impl.disable.cache",
                "true",
                "fs.s3a.audit.enabled",
                "false");
    }

    public Configuration hadoop() throws IOException {
        Configuration configuration = new Configuration();
        settings().forEach(configuration::set);
        return configuration;
    }

    private boolean isReady() {
        try {
            return ((HttpURLConnection) URI.create(endpoint() + "/minio/health/cluster")
                                    .toURL()
                                    .openConnection())
                            .getResponseCode()
                    == 200;
        } catch (IOException e) {
            return false;
        }
    }
}
