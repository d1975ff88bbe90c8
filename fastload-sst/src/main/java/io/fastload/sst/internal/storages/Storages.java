package io.fastload.sst.internal.storages;

import io.fastload.sst.storage.HdfsStorage;
import io.fastload.sst.storage.LocalStorage;
import io.fastload.sst.storage.Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Where storages are registered, by the scheme of a repository's location. A location with none is a local folder. */
public final class Storages {
    private static final String LOCAL = "file";
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][\\w+.-]*):/.*", Pattern.DOTALL);

    /** Opens a location. Hadoop's settings take long to load, so only a storage that needs them asks. */
    private interface Factory {
        Storage open(String location, Supplier<Configuration> hadoop);
    }

    private static final Map<String, Factory> BY_SCHEME = Map.of(
            LOCAL,
            (location, hadoop) -> new LocalStorage(Path.of(location.replaceFirst("^file:", ""))),
            "hdfs",
            (location, hadoop) -> HdfsStorage.connect(location, hadoop.get()));

    private Storages() {}

    public static Storage open(String location, Supplier<Configuration> hadoop) {
        Factory factory = BY_SCHEME.get(schemeOf(location));
        return factory != null
                ? factory.open(location, hadoop)
                : plugIn(location).orElseThrow().open(location, hadoop.get());
    }

    /** Whether a location is in a registered storage other than a local folder. */
    public static boolean isRemote(String location) {
        return !schemeOf(location).equals(LOCAL)
                && (BY_SCHEME.containsKey(schemeOf(location))
                        || plugIn(location).isPresent());
    }

    /** Whether a file at a location gets a new name without being copied. */
    public static boolean renames(String location) {
        return BY_SCHEME.containsKey(schemeOf(location))
                || plugIn(location).map(StorageType::renames).orElse(true);
    }

    private static Optional<StorageType> plugIn(String location) {
        return ServiceLoader.load(StorageType.class, Storages.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(type -> type.scheme().equals(schemeOf(location)))
                .findFirst();
    }

    private static String schemeOf(String location) {
        Matcher scheme = SCHEME.matcher(location);
        return scheme.matches() ? scheme.group(1) : LOCAL;
    }
}
