package io.fastload.it.harness;

import static java.util.Comparator.comparing;

import com.google.common.base.Splitter;
import io.fastload.sst.storage.DurableFiles;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.io.SecureIOUtils;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Real HDFS and YARN. Containers have Hadoop's jars and an old Guava, and get all else from the job. */
public final class Hadoop implements AutoCloseable {
    private static final Pattern NOT_HADOOPS = Pattern.compile(
            "(fastload|hadoop-aws|s3-|sdk-core|rocksdb|orc-|parquet|hive|fastcsv|jackson-datatype|jspecify|guava|aircompressor|threeten|joda|protobuf-java).*");

    private final Path folder;
    private final MiniDFSCluster hdfs;
    private final MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn" + User.freePort(), 1);

    public Hadoop(Path folder, Map<String, String> settings) throws Exception {
        this.folder = folder;
        String jvm = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC " + settings.getOrDefault("test.java.options", "");
        String loopback = Loopback.install();
        // The history server has FastLoad's Avro here, which reads only the classes that it is told to trust.
        ClassSecurityValidator.setGlobal(type ->
                type.getName().startsWith("org.apache.hadoop.") || ClassSecurityValidator.DEFAULT.isTrusted(type));
        Configuration configuration = new YarnConfiguration();
        properties("""
                dfs.replication=1
                mapreduce.client.submit.file.replication=1
                dfs.client.block.write.locateFollowingBlock.initial.delay.ms=10
                dfs.client.block.write.locateFollowingBlock.retries=13
                yarn.minicluster.fixed.ports=false
                yarn.nodemanager.resource.cpu-vcores=16
                yarn.nodemanager.disk-health-checker.enable=false
                yarn.nodemanager.resource.memory-mb=16384
                yarn.minicluster.yarn.nodemanager.resource.memory-mb=16384
                yarn.resourcemanager.nodemanagers.heartbeat-interval-ms=100
                yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms=100
                yarn.scheduler.capacity.root.queues=default,nightly
                yarn.scheduler.capacity.root.default.capacity=50
                yarn.scheduler.capacity.root.nightly.capacity=50
                yarn.scheduler.capacity.root.nightly.user-limit-factor=2
                yarn.scheduler.capacity.maximum-am-resource-percent=1
                yarn.app.mapreduce.am.staging-dir=/staging
                mapreduce.job.speculative.retry-after-no-speculate=500
                mapreduce.task.progress-report.interval=200
                """).forEach(configuration::set);
        settings.forEach(configuration::set);
        hdfs = new MiniDFSCluster.Builder(configuration, folder.resolve("hdfs").toFile()).build();
        configuration.set("fs.defaultFS", hdfs.getURI().toString());
        yarn.init(configuration);
        yarn.start();
        writeClientSettings(jvm, jvm + " " + loopback);
    }

    /** For HADOOP_CONF_DIR. */
    public Path settingsFolder() {
        return folder.resolve("conf");
    }

    public FileSystem files() throws IOException {
        return hdfs.getFileSystem();
    }

    public Configuration configuration() {
        return yarn.getConfig();
    }

    public void upload(Path file, String to) throws IOException {
        try (OutputStream out = files().create(new org.apache.hadoop.fs.Path(to))) {
            Files.copy(file, out);
        }
    }

    public List<String> list(String path) throws IOException {
        return Stream.of(files().listStatus(new org.apache.hadoop.fs.Path(path)))
                .map(file -> file.getPath().getName())
                .toList();
    }

    public ApplicationReport latestApplication() throws Exception {
        try (YarnClient client = YarnClient.createYarnClient()) {
            client.init(configuration());
            client.start();
            return Collections.max(client.getApplications(), comparing(ApplicationReport::getApplicationId));
        }
    }

    @Override
    public void close() {
        yarn.stop();
        hdfs.shutdown();
    }

    public static Map<String, String> properties(String lines) {
        return Splitter.on('\n')
                .omitEmptyStrings()
                .withKeyValueSeparator(Splitter.on('=').limit(2))
                .split(lines);
    }

    private void writeClientSettings(String jvm, String masterJvm) throws IOException {
        Configuration client = new Configuration(yarn.getConfig());
        // Or containers would inherit the client's class path, which would hide a jar that the job forgot.
        client.setBoolean(YarnConfiguration.IS_MINI_YARN_CLUSTER, false);
        client.set(
                "mapreduce.application.classpath",
                Jars.of("secure-io", SecureIOUtils.class) + "," + clusterJars() + "/*");
        client.set("yarn.app.mapreduce.am.admin-command-opts", masterJvm);
        client.set("mapreduce.admin.map.child.java.opts", jvm);
        client.set("mapreduce.admin.reduce.child.java.opts", jvm);
        try (OutputStream out =
                Files.newOutputStream(Files.createDirectories(settingsFolder()).resolve("core-site.xml"))) {
            client.writeXml(out);
        }
        for (String other : List.of("hdfs-site.xml", "yarn-site.xml", "mapred-site.xml")) {
            Files.copy(
                    settingsFolder().resolve("core-site.xml"), settingsFolder().resolve(other));
        }
    }

    private Path clusterJars() throws IOException {
        Path lib = Files.createDirectories(folder.resolve("lib"));
        List<Path> jars =
                new ArrayList<>(DurableFiles.children(Path.of("target/clashing").toAbsolutePath()));
        Splitter.on(File.pathSeparatorChar)
                .splitToStream(System.getProperty("java.class.path"))
                .map(Path::of)
                .filter(jar -> Files.isRegularFile(jar)
                        && !NOT_HADOOPS.matcher(jar.getFileName().toString()).matches())
                .forEach(jars::add);
        for (Path jar : jars) {
            Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
        }
        return lib;
    }
}
