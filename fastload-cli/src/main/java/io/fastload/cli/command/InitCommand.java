package io.fastload.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.cli.config.JobDraft;
import io.fastload.cli.site.Site;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.files.FilesDraft;
import io.fastload.mr.source.hive.HiveCatalog;
import io.fastload.mr.source.hive.HiveSource;
import io.fastload.rules.RuleException;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

final class InitCommand implements Command {
    private static final Pattern HIVE_NAME =
            Pattern.compile("\\w+(\\.(?!(?i:csv|tsv|jsonl?|ndjson|orc|parquet|avro|txt|gz|zst|bz2|xz|lz4)$)\\w+)?");

    @Override
    public Help help() {
        return new Help(
                "init",
                List.of("FILE|db.table"),
                "Write a commented job file from the real columns",
                "dw.passenger_features --conf site.yaml --output passenger.yaml",
                List.of(
                        Command.valued(
                                "output",
                                "FILE",
                                "Where to write it. It is never overwritten. Default: standard output"),
                        Command.valued("encoding", "NAME", "The encoding of a text file. Default: UTF-8")));
    }

    @Override
    public void run(Invocation call) throws IOException {
        String name = call.argument(0);
        String job;
        try {
            job = draft(name, call);
        } catch (RuleException e) {
            throw new FastLoadException(Fault.USAGE, e.problem());
        } catch (DetourException e) {
            throw new FastLoadException(Fault.DATA, e.reason());
        }
        Optional<String> output = call.value("output");
        if (output.isEmpty()) {
            call.report(Map.of("job", job), job.lines().toList());
            return;
        }
        try {
            Files.writeString(Path.of(output.get()), job, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw call.wrong("output", output.get() + " exists, and is left as it is");
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.USAGE, "cannot write " + output.get(), e);
        }
        call.report(
                Map.of("job", job, "file", output.get()),
                List.of(
                        "Wrote " + output.get() + ". Check its key, then:",
                        "  " + call.suggest("preview", output.get())));
    }

    private static String draft(String name, Invocation call) {
        Site site = call.site();
        boolean isUri = name.matches("[a-zA-Z][\\w+.-]*:/.*");
        boolean isName = !name.contains("/") && !Files.exists(Path.of(name));
        if (isName && HIVE_NAME.matcher(name).matches()) {
            return JobDraft.forHive(
                    name,
                    HiveSource.outline(name, site.hive(), site.hadoop()),
                    new HiveCatalog(site.hive()).partitions(name));
        }
        String location =
                isUri ? name : "file:" + Path.of(name).toAbsolutePath().normalize();
        return site.draftOfLake(isName ? name : location).orElseGet(() -> draftForFiles(location, call));
    }

    private static String draftForFiles(String location, Invocation call) {
        String encoding = call.value("encoding").orElse(UTF_8.name());
        if (!Charset.availableCharsets().values().stream()
                .anyMatch(known -> known.name().equalsIgnoreCase(encoding)
                        || known.aliases().contains(encoding))) {
            throw call.wrong("encoding", "takes a name such as windows-1252, GBK or UTF-16");
        }
        FilesDraft files = FilesDraft.of(location, encoding, call.site().hadoop());
        return JobDraft.forFiles(files.spec(), files.input());
    }
}
