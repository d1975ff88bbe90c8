package io.fastload.internal.engines.spark;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Spark, as the site file's {@code engine} or -D gives it.
 *
 * @param master null for the one in Spark's own settings
 */
record SparkSettings(Path home, @Nullable String master, Map<String, String> conf) {
    private static final String PREFIX = "fastload.spark.";
    private static final int USUAL_TASKS = 8;
    private static final Pattern LOCAL = Pattern.compile("local(?:\\[\\s*(\\*|\\d{1,6}).*)?");

    /** The blocks are packed already, and an executor's Java does best with the options that a local load has. */
    private static final Map<String, String> DEFAULTS = ImmutableMap.of(
            "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
            "spark.shuffle.compress", "false",
            "spark.shuffle.spill.compress", "false",
            "spark.shuffle.file.buffer", "256k",
            "spark.ui.showConsoleProgress", "false",
            "spark.executor.defaultJavaOptions",
                    "-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=10000 -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=400000");

    static SparkSettings of(Configuration configuration) {
        String home = configuration.getTrimmed(PREFIX + "home", "");
        if (!Files.isExecutable(Path.of(home, "bin/spark-submit"))) {
            throw new FastLoadException(
                    ErrorCode.WRONG_SITE,
                    (home.isEmpty()
                                    ? "FastLoad does not know where Spark is"
                                    : "there is no bin/spark-submit in " + home)
                            + ". Set engine.spark.home in the site file");
        }
        return new SparkSettings(
                Path.of(home),
                configuration.getTrimmed(PREFIX + "master"),
                configuration.getPropsWithPrefix(PREFIX + "conf."));
    }

    /** How many tasks to plan for at a time. */
    int parallelism() {
        Matcher local = LOCAL.matcher(Strings.nullToEmpty(master));
        return Stream.of("spark.default.parallelism", "spark.cores.max")
                .map(name -> conf.getOrDefault(name, ""))
                .flatMap(text -> Stream.ofNullable(Ints.tryParse(text)))
                .filter(count -> count > 0)
                .findFirst()
                .orElse(
                        !local.matches()
                                ? USUAL_TASKS
                                : "*".equals(local.group(1))
                                        ? Runtime.getRuntime().availableProcessors()
                                        : Math.max(1, Integer.parseInt(requireNonNullElse(local.group(1), "1"))));
    }

    /** @param fixed settings that win over the user's */
    List<String> command(String name, Map<String, String> fixed, String mainClass, Path jar) {
        List<String> words = new ArrayList<>(List.of(
                home.resolve("bin/spark-submit").toString(),
                "--deploy-mode",
                "client",
                "--name",
                name,
                "--class",
                mainClass));
        Map<String, String> all = new LinkedHashMap<>(DEFAULTS);
        if (master != null) {
            words.addAll(List.of("--master", master));
            if (!LOCAL.matcher(master).matches()) {
                // The driver only hands out tasks.
                all.put("spark.driver.defaultJavaOptions", "-XX:TieredStopAtLevel=1");
            }
        }
        all.putAll(conf);
        all.putAll(fixed);
        all.forEach((setting, value) -> words.addAll(List.of("--conf", setting + "=" + value)));
        words.add(jar.toString());
        return words;
    }
}
