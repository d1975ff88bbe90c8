package io.fastload.tools.benchmark;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Runs contenders in turn, checks what each wrote, and prints medians with their ratios to the first one's.
 *
 * @param cached folders that are read before each run, since a machine may drop one contender's input from its page cache while another runs
 */
record Race(Path folder, int rounds, List<Path> cached) {
    Race(Path folder, int rounds) {
        this(folder, rounds, List.of());
    }

    Race caching(Path... inputs) {
        return new Race(folder, rounds, List.of(inputs));
    }

    void run(String title, List<Contender> contenders) throws IOException, InterruptedException {
        Map<Contender, List<Measurement>> results = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            for (Contender contender : contenders) {
                if (round == 1 || !contender.runsOnce()) {
                    Measurement run = once(contender, round == 1);
                    results.computeIfAbsent(contender, first -> new ArrayList<>())
                            .add(run);
                    System.err.printf(
                            Locale.ROOT,
                            "%s, round %d, %s: %.1f s, %.1f processor seconds%n",
                            title,
                            round,
                            contender.name(),
                            run.seconds(),
                            run.processorSeconds());
                }
            }
        }
        System.out.println("\n" + title);
        double first = median(results.values().iterator().next()).seconds();
        results.forEach((contender, runs) -> {
            Measurement median = median(runs);
            System.out.printf(
                    Locale.ROOT,
                    "  %-28s %6.1f s  %5.2f times the first  %5.1f processor seconds  peak %.2f GB%s%n",
                    contender.name(),
                    median.seconds(),
                    median.seconds() / first,
                    Measurement.median(
                            runs.stream().map(Measurement::processorSeconds).toList()),
                    runs.stream().mapToLong(Measurement::peakBytes).max().orElseThrow() / 1e9,
                    median.bytesWritten().stream()
                            .mapToObj(bytes -> String.format(Locale.ROOT, "  wrote %.1f MB", bytes / 1e6))
                            .collect(joining()));
            if (!median.stages().isEmpty()) {
                System.out.println(median.stages().entrySet().stream()
                        .map(stage -> String.format(Locale.ROOT, "%s %.1f", stage.getKey(), stage.getValue()))
                        .collect(joining(", ", "      ", "")));
            }
        });
    }

    @CanIgnoreReturnValue
    Measurement once(Contender contender, boolean check) throws IOException, InterruptedException {
        Path output = Files.createDirectories(folder.resolve("output"));
        List<String> command = contender.prepare(output);
        for (Path input : cached) {
            for (Path file : MoreFiles.listFiles(input)) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
        Measurement run = Measurement.of(command, contender.server(), folder);
        contender.finish();
        if (check) {
            contender.check(output);
        }
        MoreFiles.deleteRecursively(output, RecursiveDeleteOption.ALLOW_INSECURE);
        return run;
    }

    private static Measurement median(List<Measurement> runs) {
        return runs.stream().sorted(comparing(Measurement::seconds)).toList().get(runs.size() / 2);
    }
}
