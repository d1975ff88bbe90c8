package io.fastload.tools.benchmark;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.fastload.tools.benchmark.data.Content;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.peer.TextbookJob;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/**
 * The feature table as ORC on HDFS, loaded on YARN by FastLoad and by the textbook job. scripts/clusters/yarn-benchmark has started the servers.
 *
 * @param servers has their jars in lib, and their settings in run/conf
 */
record OnYarn(Path launcher, Path inputs, Race race, FeatureTable table, Path servers) {
    private static final String HDFS = "hdfs://127.0.0.1:8020";
    private static final String OUTPUT = HDFS + "/output";
    /** What the textbook job needs, and the cluster lacks. */
    private static final Pattern SHIPPED = Pattern.compile(
            ".*/(fastload-tools|rocksdbjni|orc-|hive-storage-api|aircompressor|protobuf-java|threeten-extra|zstd-jni)[^/]*\\.jar");

    void run() throws IOException, InterruptedException {
        try (FileSystem hdfs = FileSystem.newInstance(URI.create(HDFS), new Configuration())) {
            hdfs.copyFromLocalFile(
                    new org.apache.hadoop.fs.Path(
                            table.writeOrc(inputs.resolve("orc")).toUri()),
                    new org.apache.hadoop.fs.Path("/orc"));
            Content content = table.content(new Content(), table::json);
            Path site = Files.writeString(
                    inputs.resolve("site.yaml"),
                    "repository: " + OUTPUT + "/repository\nyarn: {java_home: '" + System.getProperty("java.home")
                            + "'}\n");
            FastLoad fastLoad = new FastLoad(
                    "FastLoad",
                    launcher,
                    Features.job(Path.of("ORC"), "json").replace("'ORC'", HDFS + "/orc"),
                    content,
                    "");
            List<String> jars = Splitter.on(File.pathSeparator)
                    .splitToStream(System.getProperty("java.class.path"))
                    .filter(SHIPPED.asMatchPredicate())
                    .toList();
            Path settings = servers.resolve("run/conf");
            Peer textbook = new Peer(
                    "Textbook MapReduce",
                    List.of(
                            "-Dtextbook.jars=" + String.join(",", jars),
                            "-cp",
                            String.join(":", jars) + ":" + settings + ":" + servers.resolve("lib") + "/*"),
                    TextbookJob.class,
                    List.of("json", HDFS + "/orc", OUTPUT),
                    content);
            race.run(
                    String.format(
                            Locale.ROOT,
                            "features: %,d rows from ORC to json, on one machine's YARN. Processor time and memory are the client's",
                            table.rows()),
                    List.of(
                            new OnCluster(
                                    fastLoad, List.of("HADOOP_CONF_DIR=" + settings, "FASTLOAD_CONF=" + site), hdfs),
                            new OnCluster(textbook, List.of(), hdfs)));
        }
    }

    /** A contender that writes to HDFS, from where its output is copied to be checked. */
    private record OnCluster(Contender local, List<String> environment, FileSystem hdfs) implements Contender {
        @Override
        public String name() {
            return local.name();
        }

        @Override
        public List<String> prepare(Path output) throws IOException, InterruptedException {
            hdfs.delete(new org.apache.hadoop.fs.Path(OUTPUT), true);
            return ImmutableList.<String>builder()
                    .add("env")
                    .addAll(environment)
                    .addAll(local.prepare(output))
                    .build();
        }

        @Override
        public void check(Path output) throws IOException {
            for (FileStatus part : hdfs.listStatus(new org.apache.hadoop.fs.Path(OUTPUT))) {
                hdfs.copyToLocalFile(false, part.getPath(), new org.apache.hadoop.fs.Path(output.toUri()), true);
            }
            local.check(output);
        }
    }
}
