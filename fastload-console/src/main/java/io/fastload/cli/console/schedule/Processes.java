package io.fastload.cli.console.schedule;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import io.fastload.cli.console.schedule.internal.Ranges;
import io.fastload.sst.Actor;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.repository.Ticket;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs FastLoad's own commands through the launcher, so that none can take the console down. */
public final class Processes {
    /** The variable that tells a submit which ticket it is for. */
    public static final String TICKET = "FASTLOAD_TICKET";

    /** How a submit's message starts if it could not read the site file. */
    public static final String BAD_SITE_FILE = "the site file cannot be used";

    private static final int MOST_AT_ONCE = 4;
    private static final Duration LONGEST = Duration.ofMinutes(30);

    /** @param output a file, since a pipe would break when the console stops */
    record Child(Process process, Path output) implements Closeable {
        JsonNode printed() throws IOException {
            byte[] json = Files.readAllBytes(output);
            return json.length == 0 ? Json.tree(Map.of()) : Json.read(json, JsonNode.class);
        }

        /** What the process, which has ended, gave as its reason. */
        Optional<FastLoadException> failure() {
            try {
                JsonNode json = printed();
                return json.has("error")
                        ? Optional.of(new FastLoadException(
                                ErrorCode.orGeneral(
                                        ErrorCode.named(json.path("code").asText()),
                                        Fault.of(json.path("exit_code").asInt())),
                                json.path("error").asText()))
                        : Optional.empty();
            } catch (IOException e) {
                return Optional.empty();
            }
        }

        @Override
        public void close() throws IOException {
            process.destroy();
            Files.deleteIfExists(output);
        }
    }

    private final List<String> siteOptions;
    private final Semaphore places = new Semaphore(MOST_AT_ONCE);

    public Processes(List<String> siteOptions) {
        this.siteOptions = siteOptions;
    }

    /**
     * Runs a command to its end. Its failure is thrown as it gave it.
     *
     * @deprecated the console calls every operation but a submit in its own process
     */
    @Deprecated
    public JsonNode run(String by, List<String> words) throws IOException, InterruptedException {
        if (!places.tryAcquire()) {
            throw new FastLoadException(
                    Fault.UNAVAILABLE,
                    "the console is busy with " + MOST_AT_ONCE + " other commands. Try again shortly");
        }
        try (Child child = start(words, Map.of(Actor.VARIABLE, by))) {
            if (!child.process().waitFor(LONGEST.toSeconds(), TimeUnit.SECONDS)) {
                throw new FastLoadException(
                        Fault.UNAVAILABLE,
                        words.get(0) + " took over " + LONGEST.toMinutes() + " minutes. Run it from the command line");
            }
            if (child.process().exitValue() != 0) {
                throw child.failure()
                        .orElse(new FastLoadException(
                                Fault.OTHER,
                                words.get(0) + " died with the code "
                                        + child.process().exitValue()));
            }
            return child.printed();
        } finally {
            places.release();
        }
    }

    Child submit(Ticket ticket) throws IOException {
        List<String> words = new ArrayList<>(List.of("submit", ticket.job()));
        Optional.ofNullable(ticket.date()).ifPresent(date -> words.add("--date=" + date));
        Optional.ofNullable(ticket.hour()).ifPresent(hour -> words.add("--hour=" + hour));
        ticket.flags().stream().filter(flag -> !Ranges.isFlag(flag)).forEach(flag -> words.add("--" + flag));
        return start(words, Map.of(Actor.VARIABLE, ticket.by(), TICKET, ticket.id()));
    }

    private Child start(List<String> words, Map<String, String> environment) throws IOException {
        Path output = Files.createTempFile("fastload-", ".json");
        ProcessBuilder builder = new ProcessBuilder(ImmutableList.<String>builder()
                        .add(System.getProperty("fastload.launcher", "fastload"))
                        .addAll(words)
                        .addAll(siteOptions)
                        .add("--json")
                        .build())
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            return new Child(process, output);
        } catch (IOException e) {
            Files.delete(output);
            throw e;
        }
    }
}
