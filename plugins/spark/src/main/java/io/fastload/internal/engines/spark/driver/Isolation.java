package io.fastload.internal.engines.spark.driver;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.jspecify.annotations.Nullable;

/**
 * Loads FastLoad's tasks apart from Spark, which has other versions of Hadoop, RocksDB, ORC and Parquet. The two sides
 * share Java's classes and this package, and nothing else.
 */
final class Isolation {
    private static final String TASKS = "io.fastload.internal.engines.spark.task.SparkTasks";

    private static @Nullable Tasks loaded;

    private Isolation() {}

    interface Step<T> {
        T run(Tasks tasks, Path scratch);
    }

    /** Runs a step with a folder of its own, in which Spark's clean-up reaches it if the executor dies. */
    static <T> T run(List<String> jars, Step<T> step) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader sparks = thread.getContextClassLoader();
        Path scratch = Files.createTempDirectory(
                Path.of(SparkFiles.getRootDirectory()).toAbsolutePath().normalize(), "fastload-");
        try {
            Tasks tasks = load(jars);
            thread.setContextClassLoader(tasks.getClass().getClassLoader());
            return step.run(tasks, scratch);
        } finally {
            thread.setContextClassLoader(sparks);
            try (Stream<Path> left = Files.walk(scratch)) {
                left.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            }
        }
    }

    /** Once for each executor, since Java binds a native library to one class loader. */
    private static synchronized Tasks load(List<String> jars) throws IOException {
        if (loaded == null) {
            List<URL> urls = new ArrayList<>();
            for (String jar : jars) {
                urls.add(Path.of(SparkFiles.get(jar)).toUri().toURL());
            }
            ClassLoader own = new URLClassLoader("fastload", urls.toArray(URL[]::new), new SharedClasses());
            Thread.currentThread().setContextClassLoader(own);
            try {
                loaded = own.loadClass(TASKS)
                        .asSubclass(Tasks.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IOException("cannot load FastLoad's tasks", e);
            }
        }
        return loaded;
    }

    private static final class SharedClasses extends ClassLoader {
        SharedClasses() {
            super(getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return name.startsWith(Tasks.class.getPackageName() + ".")
                    ? Tasks.class.getClassLoader().loadClass(name)
                    : super.findClass(name);
        }
    }
}
