package io.fastload.internal.engines.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fastload.internal.engines.spark.driver.Reporter;
import io.fastload.internal.engines.spark.driver.Tasks;
import io.fastload.internal.engines.spark.driver.Work;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.plan.TaskFailure;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.internal.RunStage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a driver to its end. If it fails, the real cause is thrown, and if this thread gives up, it is stopped. */
final class Application {
    private static final Logger LOG = LoggerFactory.getLogger(Application.class);
    private static final Duration WAIT_WORTH_A_NOTE = Duration.ofSeconds(45);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);
    private static final Pattern TROUBLE = Pattern.compile("^Error|^Exception in|^Caused by| ERROR |not found");
    private static final int TROUBLES_SHOWN = 3;

    private final Progress progress;
    private final BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();
    private final Set<String> troubles = new LinkedHashSet<>();
    private @Nullable TaskFailure lastFailure;
    private String name = "Spark";
    private String lastLoss = "";
    private boolean waitIsKnown;

    Application(Progress progress) {
        this.progress = progress;
    }

    /** Returns what each task of the last stage gave. */
    List<byte[]> run(List<String> command, Path home, Work work) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The launcher's class path is not for Spark.
        builder.environment().remove("CLASSPATH");
        builder.environment().put("SPARK_HOME", home.toString());
        Process driver = builder.start();
        try {
            inBackground(() -> {
                try (BufferedReader output = driver.inputReader(UTF_8)) {
                    output.lines().filter(line -> !line.isEmpty()).forEach(line -> lines.add(Optional.of(line)));
                } finally {
                    lines.add(Optional.empty());
                }
            });
            inBackground(() -> {
                ObjectOutputStream input = new ObjectOutputStream(driver.getOutputStream());
                input.writeObject(work);
                input.flush();
            });
            watch();
            if (driver.waitFor() != 0 || !Files.exists(Path.of(work.results()))) {
                throw failure(driver.exitValue());
            }
        } finally {
            stop(driver);
        }
        try (ObjectInputStream results = new ObjectInputStream(Files.newInputStream(Path.of(work.results())))) {
            return List.of((byte[][]) results.readObject());
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    private void watch() throws IOException, InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        while (true) {
            Optional<String> line = requireNonNullElse(lines.poll(1, TimeUnit.SECONDS), Optional.of(""));
            if (line.isEmpty()) {
                return;
            }
            hear(line.get());
            if (!waitIsKnown && waited.elapsed().compareTo(WAIT_WORTH_A_NOTE) > 0) {
                waitIsKnown = true;
                progress.waiting(
                        name
                                + " has started no task yet. Check that its master is up, and has workers with the cores and memory that it asks for.");
            }
        }
    }

    private void hear(String line) throws IOException {
        String rest = line.substring(line.indexOf(' ') + 1);
        if (line.startsWith(Reporter.STARTED)) {
            name = "Spark application " + rest.replaceFirst(":.*", "");
            progress.note("Spark application " + rest);
        } else if (line.startsWith(Reporter.RUNNING)) {
            waitIsKnown = true;
        } else if (line.startsWith(Reporter.DONE)) {
            progress.at(
                    rest.startsWith("0 ") ? RunStage.MAP : RunStage.REDUCE,
                    Math.min(1, Double.parseDouble(rest.substring(rest.indexOf(' ') + 1))));
        } else if (line.startsWith(Reporter.FAILED) && line.contains(Tasks.Failed.MARK)) {
            lastFailure = Json.read(
                    Base64.getDecoder()
                            .decode(line.substring(line.indexOf(Tasks.Failed.MARK) + Tasks.Failed.MARK.length())
                                    .strip()),
                    TaskFailure.class);
            if (lastFailure.isFinal()) {
                throw lastFailure.toException();
            }
        } else if (line.startsWith(Reporter.FAILED)) {
            lastLoss = rest;
        } else if (!line.isEmpty()) {
            LOG.info("spark-submit: {}", line);
            if (troubles.size() < TROUBLES_SHOWN && TROUBLE.matcher(line).find()) {
                troubles.add(line.strip());
            }
        }
    }

    private RuntimeException failure(int exit) {
        return lastFailure != null
                ? lastFailure.toException()
                : new FastLoadException(
                        Fault.UNAVAILABLE,
                        name + " failed: "
                                + (!lastLoss.isEmpty()
                                        ? lastLoss
                                        : troubles.isEmpty()
                                                ? "spark-submit ended with " + exit
                                                : String.join("\n", troubles))
                                + (name.equals("Spark") ? "\nCheck engine.spark in the site file" : ""));
    }

    /** Waits for it to end, so that its tasks do not write into a folder that is being removed. */
    @SuppressWarnings("FutureReturnValueIgnored") // Counting down cannot fail.
    private static void stop(Process driver) {
        CountDownLatch ended = new CountDownLatch(1);
        driver.onExit().thenRun(ended::countDown);
        // Unlike the process's own method, this one leaves its output open, which Spark writes to as it stops.
        driver.toHandle().destroy();
        if (!Uninterruptibles.awaitUninterruptibly(ended, TIME_TO_STOP)) {
            driver.descendants().forEach(ProcessHandle::destroyForcibly);
        }
        driver.destroyForcibly();
    }

    private interface Chore {
        void run() throws IOException;
    }

    /** A driver that does not start breaks its pipes, and its output says why. */
    private static void inBackground(Chore chore) {
        Thread thread = new Thread(
                () -> {
                    try {
                        chore.run();
                    } catch (IOException | UncheckedIOException e) {
                        LOG.info("A pipe to spark-submit has closed", e);
                    }
                },
                "spark-submit");
        thread.setDaemon(true);
        thread.start();
    }
}
