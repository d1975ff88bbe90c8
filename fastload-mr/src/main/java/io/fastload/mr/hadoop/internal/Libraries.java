package io.fastload.mr.hadoop.internal;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** FastLoad's jars, by which tasks need them. */
public enum Libraries {
    /** Those that no task calls. */
    UNUSED(
            "(jetty|websocket|jersey|hk2|netty|vertx|cron-utils|json-schema|itu-|chart\\.js|ace-builds|(java-)?diff-|curator|zookeeper|jline|nimbus|bcprov|guice|snakeyaml|jakarta|javassist|aopalliance|osgi|http(client|core)5|metrics-core|prometheus|libthrift|libfb303|commons-(cli|math3)|jackson-(jaxrs|module)|"
                    + "iceberg|delta|caffeine|fastload-(cli|compat|console|ingest|pipeline)|hive-(jdbc|service|standalone|shims)).*"),

    /** Hadoop itself. Its connectors, such as hadoop-aws, are not among these. */
    HADOOP("hadoop-(annotations|auth|client|common|hdfs|mapreduce|yarn)-.*"),

    /** Those that only Hadoop calls. */
    OF_HADOOP("(hadoop-shaded|kerb|dnsjava|commons-net).*"),

    /** Those that only the tasks which send to a sink call. */
    SINKS("(fastload-sink|kafka-clients|jedis|redis-authx)-.*"),

    /** The connector, and the parts of Amazon's SDK. */
    S3(
            "(hadoop-aws|analyticsaccelerator-s3|reactive-streams|httpclient|httpcore)-\\d.*|(annotations|apache-client|arns|auth|aws-[a-z-]+|checksums(-spi)?|crt-core|endpoints-spi|eventstream|http-[a-z-]+|identity-spi"
                    + "|json-utils|metrics-spi|profiles|protocol-core|regions|retries(-spi)?|s3(-transfer-manager)?|sdk-core|third-party-jackson-core|utils(-lite)?)-2\\.\\d+\\.\\d+\\.jar"),

    EVERY_TASK(".*");

    private final String names;

    Libraries(String names) {
        this.names = names;
    }

    public static Libraries of(Path jar) {
        return Arrays.stream(values())
                .filter(kind -> String.valueOf(jar.getFileName()).matches(kind.names))
                .findFirst()
                .orElseThrow();
    }

    public static List<Path> entriesOf(String classPath) {
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(classPath)
                .map(entry -> Path.of(entry).toAbsolutePath())
                .toList();
    }

    /** Whether the user's FASTLOAD_CLASSPATH has a jar, given its entries, which may end in "*". */
    public static boolean isAmong(Path jar, Collection<Path> added) {
        return added.contains(jar) || added.contains(jar.resolveSibling("*"));
    }
}
