package io.fastload.it.lake;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.fastload.it.harness.Running;
import io.fastload.it.harness.S3;
import io.fastload.it.harness.User;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Real Spark on loopback.
 *
 * @param home has a plain name, since Spark cannot start under one with a percent sign
 */
record Spark(User user, String release, Path home) {
    private static final Path SCRIPT = User.CHECKOUT.resolve("scripts/clusters/spark");

    /** @param release spark for 4, or spark3 */
    static Spark of(User user, String release) {
        Spark spark = new Spark(user, release, user.folder().resolveSibling(release));
        spark.start("home").finish().succeeds();
        return spark;
    }

    /** Starts a master, and returns its URL. */
    String startMaster() {
        String port = String.valueOf(User.freePort());
        start("master", port, String.valueOf(User.freePort())).untilOutputHas("ALIVE");
        return "spark://127.0.0.1:" + port;
    }

    /** @param host a loopback address. Spark speculates only on another host */
    Running startWorker(String master, int cores, String host) {
        Running worker = start(
                "worker",
                String.valueOf(URI.create(master).getPort()),
                String.valueOf(User.freePort()),
                String.valueOf(cores),
                host);
        worker.untilOutputHas("Successfully registered");
        return worker;
    }

    String siteSection(String master, String conf) {
        return "engine: {spark: {home: \"%s\", master: \"%s\", conf: {spark.ui.port: %d, spark.executor.extraJavaOptions: -XX:TieredStopAtLevel=1, spark.driver.extraJavaOptions: -XX:TieredStopAtLevel=1, %s}}}\n"
                .formatted(home, master, User.freePort(), conf);
    }

    /** The Iceberg catalog "lake" is in s3a://lake/iceberg. */
    void sql(String statements, S3 s3) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "sql",
                user.write("spark.sql", statements).toString(),
                "spark.sql.warehouse.dir=" + home.resolve("warehouse"),
                "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
                "spark.sql.catalog.lake.type=hadoop",
                "spark.sql.catalog.lake.warehouse=s3a://lake/iceberg"));
        Maps.filterKeys(s3.settings(), name -> !name.endsWith(".cache"))
                .forEach((name, value) -> words.add("spark.hadoop." + name + "=" + value));
        Running run = start(words.toArray(String[]::new));
        String log = run.finish().err();
        assertThat(run.process().exitValue()).as(log).isZero();
    }

    private Running start(String... words) {
        return user.startProgram(Stream.concat(
                        Stream.of(
                                "env",
                                "FASTLOAD_SERVERS=" + requireNonNullElse(System.getenv("FASTLOAD_SERVERS"), ""),
                                SCRIPT.toString(),
                                release,
                                home.toString()),
                        Stream.of(words))
                .toList());
    }
}
