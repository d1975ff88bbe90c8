package io.fastload.tools.benchmark;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import io.fastload.tools.benchmark.data.Content;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.peer.DuckDbScript;
import io.fastload.tools.benchmark.peer.SparkJob;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The feature table, loaded by FastLoad in each shape and from each format, and by DuckDB and Spark.
 *
 * @param libraries has the folders duckdb/lib and spark/lib
 */
record Features(Path launcher, Path inputs, Race race, FeatureTable table, Path libraries) {
    /** Spark reaches into these packages of Java's. */
    private static final List<String> OPENED =
            List.of("java.lang", "java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar");

    void run() throws IOException, InterruptedException {
        Path parquet = table.writeParquet(inputs.resolve("parquet"));
        Path orc = table.writeOrc(inputs.resolve("orc"));
        FeatureTable changed = table.nextNight();
        Path next = changed.writeParquet(inputs.resolve("next/parquet"));
        Content json = table.content(new Content(), table::json);
        Content anyJson = table.content(Content.ofJson(), table::json);
        FastLoad first = fastLoad("FastLoad", parquet, "json", json);
        List<String> spark = new ArrayList<>(classPathWith("spark"));
        OPENED.forEach(name -> spark.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        race.caching(parquet, orc, next)
                .run(
                        String.format(
                                Locale.ROOT,
                                "features: %,d rows of 60 columns, from %.0f MB of Parquet to json",
                                table.rows(),
                                MoreFiles.listFiles(parquet).stream()
                                                .mapToLong(file -> file.toFile().length())
                                                .sum()
                                        / 1e6),
                        List.of(
                                first,
                                new Peer(
                                        "DuckDB",
                                        classPathWith("duckdb"),
                                        DuckDbScript.class,
                                        List.of(parquet.toString()),
                                        anyJson),
                                new Peer("Spark", spark, SparkJob.class, List.of(parquet.toString()), anyJson),
                                fastLoad(
                                        "FastLoad, to hash",
                                        parquet,
                                        "hash",
                                        table.content(new Content(), table::hashText)),
                                fastLoad("FastLoad, from ORC", orc, "json", json),
                                new NextNight(
                                        first,
                                        fastLoad(
                                                "FastLoad, 2% changed",
                                                next, "json", changed.content(new Content(), changed::json)))));
    }

    static String job(Path input, String shape) {
        return FastLoad.source(input) + "key: \"${id}\"\nvalue: {" + shape + ": \"*\"}\n";
    }

    private FastLoad fastLoad(String name, Path input, String shape, Content content) {
        return new FastLoad(name, launcher, job(input, shape), content, "");
    }

    /** The peer's own libraries win, but for RocksDB, of which every contender has the same. */
    private List<String> classPathWith(String peer) {
        return List.of(
                "-cp",
                Stream.concat(
                                Splitter.on(File.pathSeparator)
                                        .splitToStream(System.getProperty("java.class.path"))
                                        .filter(jar -> jar.contains("rocksdbjni") || jar.contains("fastload-tools")),
                                Stream.of(libraries.resolve(peer + "/lib") + "/*"))
                        .collect(Collectors.joining(File.pathSeparator)));
    }
}
