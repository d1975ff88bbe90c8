package io.fastload.tools.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of a process.
 *
 * @param processorSeconds its own and its children's
 * @param peakBytes its most resident memory, or 0 where the system has no /proc
 */
record Measurement(
        double seconds, double processorSeconds, long peakBytes, String printed, Map<String, Double> stages) {
    private static final Pattern WRITTEN = Pattern.compile("\"bytes_written\":(\\d+)");
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    /** A command may print JSON, with its {@code seconds} by stage, or with the part of its time that is to be {@code timed}. */
    @CanIgnoreReturnValue
    static Measurement of(List<String> command, Optional<Process> server, Path folder)
            throws IOException, InterruptedException {
        Path out = folder.resolve("stdout");
        Path messages = folder.resolve("stderr");
        ProcessBuilder builder =
                apartFromAnySite(command).redirectOutput(out.toFile()).redirectError(messages.toFile());

        // Or this run would pay for writing out what the last one left in the page cache.
        new ProcessBuilder("sync").start().waitFor();

        double spent = spentByChildren();
        Stopwatch clock = Stopwatch.createStarted();
        Process process = builder.start();
        long peak = 0;
        while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, peakOf(server.orElse(process)));
        }
        double seconds = clock.elapsed().toMillis() / 1e3;
        checkState(process.exitValue() == 0, "%s failed: %s", command, Files.readString(messages));

        String printed = Files.readString(out);
        JsonNode json = new ObjectMapper().readTree(printed.startsWith("{") ? printed : "{}");
        Map<String, Double> stages = new LinkedHashMap<>();
        json.path("seconds")
                .properties()
                .forEach(stage -> stages.put(stage.getKey(), stage.getValue().asDouble()));
        return new Measurement(json.path("timed").asDouble(seconds), spentByChildren() - spent, peak, printed, stages);
    }

    /** Without the site and the cluster that the caller's environment may name. */
    static ProcessBuilder apartFromAnySite(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeAll(Set.of("FASTLOAD_CONF", "HADOOP_CONF_DIR"));
        return builder;
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    private static long peakOf(Process process) {
        try {
            Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc", String.valueOf(process.pid()), "status")));
            return peak.find() ? Long.parseLong(peak.group(1)) * 1024 : 0;
        } catch (IOException e) {
            return 0;
        }
    }

    /** The processor seconds of the processes that this one has waited for, or 0 where the system has no /proc. */
    private static double spentByChildren() {
        try {
            String status = Files.readString(Path.of("/proc/self/stat"));
            // After the program's name, the 14th and 15th fields are those in user and in system mode, in hundredths.
            List<String> fields = Splitter.on(' ').splitToList(status.substring(status.lastIndexOf(')') + 2));
            return (Long.parseLong(fields.get(13)) + Long.parseLong(fields.get(14))) / 100.0;
        } catch (IOException e) {
            return 0;
        }
    }

    /** What a submit's JSON says that it wrote to the repository. */
    OptionalLong bytesWritten() {
        Matcher bytes = WRITTEN.matcher(printed);
        return bytes.find() ? OptionalLong.of(Long.parseLong(bytes.group(1))) : OptionalLong.empty();
    }
}
