package io.fastload.tools.benchmark;

import io.fastload.tools.benchmark.data.Content;
import io.fastload.tools.benchmark.data.FeatureTable;
import io.fastload.tools.benchmark.data.Formats;
import io.fastload.tools.benchmark.data.Workload;
import io.fastload.tools.benchmark.peer.BulkRecipe;
import io.fastload.tools.benchmark.peer.TextbookJob;
import io.fastload.tools.benchmark.peer.WriterAlone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The races of loads. Each writes its input under a folder that the caller removes. */
record Loading(Path launcher, Path inputs, Race race) {
    private static final String VALUE = "value: {text: \"${features}\"}\n";

    /** So that no contender pays for its first start on this machine. */
    void warmUp() throws IOException, InterruptedException {
        Workload tiny = Workload.ALL.get(0).scaled(0.001);
        Path text = tiny.write(inputs.resolve("txt"), Formats::text, false);
        race.once(fastLoad("FastLoad", text, tiny.content(Workload.PREFIX), ""), true);
        race.once(
                new Peer(
                        "Textbook MapReduce",
                        TextbookJob.class,
                        List.of("text", text.toString()),
                        tiny.content(Workload.PREFIX)),
                true);
    }

    void peers(Workload workload, boolean kvrocks) throws IOException, InterruptedException {
        Path text = workload.write(inputs.resolve("txt"), Formats::text, false);
        Content content = workload.content(Workload.PREFIX);
        List<Contender> contenders = new ArrayList<>(List.of(
                fastLoad("FastLoad", text, content, ""),
                new Peer("Textbook MapReduce", TextbookJob.class, List.of("text", text.toString()), content),
                new Peer("RocksDB's bulk recipe", BulkRecipe.class, List.of(text.toString()), content)));
        if (kvrocks) {
            contenders.add(
                    new KvrocksPipe(workload.write(inputs.resolve("resp"), Formats::commands, false), content, false));
        }
        race.run(title(workload), contenders);
    }

    void intoKvrocks(Workload workload) throws IOException, InterruptedException {
        Content content = workload.content(Workload.PREFIX);
        String job = FastLoad.source(workload.write(inputs.resolve("txt"), Formats::text, false))
                + "mode: merge\nkey: \"${id}\"\n" + VALUE;
        race.caching(inputs.resolve("txt"), inputs.resolve("resp"))
                .run(
                        title(workload) + ", into Kvrocks with its write-ahead log",
                        List.of(
                                new KvrocksLoad(new FastLoad("FastLoad", launcher, job, content, "")),
                                new KvrocksPipe(
                                        workload.write(inputs.resolve("resp"), Formats::commands, false),
                                        content,
                                        true)));
    }

    void floor(Workload unit) throws IOException, InterruptedException {
        Workload workload = unit.scaled(4);
        Content content = workload.content(Workload.PREFIX);
        race.run(
                title(workload),
                List.of(
                        new Peer(
                                "SstFileWriter alone",
                                WriterAlone.class,
                                List.of(String.valueOf(workload.rows()), String.valueOf(workload.valueBytes())),
                                content),
                        fastLoad(
                                "FastLoad", workload.write(inputs.resolve("txt"), Formats::text, false), content, "")));
    }

    void inputs(Workload workload) throws IOException, InterruptedException {
        Content content = workload.content(Workload.PREFIX);
        Path text = workload.write(inputs.resolve("txt"), Formats::text, false);
        race.run(
                title(workload) + ", FastLoad by input",
                List.of(
                        fastLoad("Text, random keys", text, content, ""),
                        fastLoad("ORC", workload.write(inputs.resolve("orc"), Formats::orc, false), content, ""),
                        fastLoad(
                                "Parquet",
                                workload.write(inputs.resolve("parquet"), Formats::parquet, false),
                                content,
                                ""),
                        new FastLoad(
                                "One hash tag",
                                launcher,
                                FastLoad.source(text) + "key: \"{all}${id}\"\n" + VALUE,
                                workload.content(Workload.PREFIX + "{all}"),
                                ""),
                        fastLoad(
                                "Already sorted",
                                workload.write(inputs.resolve("sorted/txt"), Formats::text, true),
                                content,
                                "")));
    }

    void scale(Workload workload) throws IOException, InterruptedException {
        Workload large = workload.scaled(10);
        race.run(
                title(workload) + ", with a 2 GB heap",
                List.of(
                        fastLoad(
                                "FastLoad",
                                workload.write(inputs.resolve("txt"), Formats::text, false),
                                workload.content(Workload.PREFIX),
                                "-Xmx2g"),
                        fastLoad(
                                "Ten times the rows",
                                large.write(inputs.resolve("large/txt"), Formats::text, false),
                                large.content(Workload.PREFIX),
                                "-Xmx2g")));
    }

    void columns(FeatureTable table) throws IOException, InterruptedException {
        Path orc = table.writeOrc(inputs.resolve("orc"));
        for (String shape : List.of("json", "hash")) {
            Content content = table.content(new Content(), shape.equals("hash") ? table::hashText : table::json);
            race.run(
                    String.format(Locale.ROOT, "%,d rows of 60 columns, from ORC to %s", table.rows(), shape),
                    List.of(
                            new FastLoad("FastLoad", launcher, Features.job(orc, shape), content, ""),
                            new Peer(
                                    "Textbook MapReduce", TextbookJob.class, List.of(shape, orc.toString()), content)));
        }
    }

    void small() throws IOException, InterruptedException {
        Workload workload = new Workload("small", 1000, 512);
        Path home = Files.createDirectories(inputs.resolve("home"));
        List<String> submit = fastLoad(
                        "submit",
                        workload.write(inputs.resolve("txt"), Formats::text, false),
                        workload.content(Workload.PREFIX),
                        "")
                .prepare(home);
        System.out.println("\n1,000 rows");
        for (List<String> command : List.of(
                Stream.concat(submit.stream(), Stream.of("--rebuild")).toList(),
                List.of(launcher.toString(), "get", Workload.PREFIX + Workload.id(0), "--home", home.toString()),
                List.of(launcher.toString(), "status", "--home", home.toString()))) {
            List<Double> seconds = new ArrayList<>();
            for (int round = 0; round < race.rounds(); round++) {
                seconds.add(Measurement.of(command, Optional.empty(), inputs).seconds());
            }
            System.out.printf(
                    Locale.ROOT,
                    "  %-28s %6.2f s%n",
                    command.get(command.indexOf(launcher.toString()) + 1),
                    Measurement.median(seconds));
        }
    }

    private Contender fastLoad(String name, Path input, Content content, String javaOptions) {
        return new FastLoad(name, launcher, FastLoad.source(input) + "key: \"${id}\"\n" + VALUE, content, javaOptions);
    }

    private static String title(Workload workload) {
        return String.format(
                Locale.ROOT, "%s: %,d rows of %d bytes", workload.name(), workload.rows(), workload.valueBytes());
    }
}
