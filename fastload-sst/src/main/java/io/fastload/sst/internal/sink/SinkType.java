package io.fastload.sst.internal.sink;

import io.fastload.sst.TableName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** A kind of sink. Each is a plug-in that {@link ServiceLoader} finds, and loads its client's classes only in {@link #open}. */
public interface SinkType {
    enum Feature {
        EXPIRY,
        INDEXES
    }

    /** The settings that can give its address in a site file, such as {@code kafka}. */
    List<String> names();

    /** Its settings there, besides those that every sink has. */
    default List<String> options() {
        return List.of();
    }

    /** The job's setting that says where in it a table goes, such as {@code topic}. */
    Optional<String> placeSetting();

    /** Whether it keeps a key's expiry, or takes the keys of a table's indexes. */
    boolean has(Feature feature);

    /** Keys a second, unless the site file says otherwise; 0 for no limit. */
    default long usualRate() {
        return 0;
    }

    /** @throws IllegalArgumentException with what is wrong. It connects to nothing */
    void check(SinkSettings settings);

    /**
     * The place that a job names, or the usual one for its table.
     *
     * @throws IllegalArgumentException if there can be no such place
     */
    String place(Optional<String> named, TableName table);

    /** @throws IllegalArgumentException if it cannot hold values with fields of these names */
    default void checkFields(List<String> names) {}

    Sink open(SinkSettings settings, SinkAccess access, SinkTable table) throws IOException;

    /** By each of their names. */
    static Map<String, SinkType> all() {
        Map<String, SinkType> all = new TreeMap<>();
        ServiceLoader.load(SinkType.class, SinkType.class.getClassLoader())
                .forEach(type -> type.names().forEach(name -> all.put(name, type)));
        return all;
    }
}
