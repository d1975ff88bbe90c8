package io.fastload.cli.internal.sinks;

import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Shelf;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a sink is from its table's live version.
 *
 * @param version the last that it had whole; null if none, or if that is no longer known
 * @param lagSeconds 0 while it is current
 * @param problem why the last try failed, while it is behind
 */
public record SinkLag(
        String name,
        String place,
        boolean current,
        @Nullable VersionId version,
        long lagSeconds,
        @Nullable String problem) {
    /** The last failure of a sink. Nothing but messages depends on it. */
    record Trouble(String problem, VersionId version) {}

    static final String TROUBLE = "trouble";

    public static List<SinkLag> of(Repository repository, TableState table) {
        return table.sinks().list().stream()
                .map(sink -> {
                    boolean current = sink.isAt(table.live());
                    return new SinkLag(
                            sink.name(),
                            sink.place(),
                            current,
                            sink.position(),
                            sink.behindSince() == null
                                    ? 0
                                    : Math.max(
                                            0,
                                            Duration.between(
                                                            sink.behindSince(),
                                                            repository.clock().instant())
                                                    .toSeconds()),
                            current
                                    ? null
                                    : shelf(repository, table.name(), sink.name())
                                            .readIfSound(TROUBLE)
                                            .map(Trouble::problem)
                                            .orElse(null));
                })
                .toList();
    }

    static Shelf<Trouble> shelf(Repository repository, TableName table, String sink) {
        return repository.shelf("sinks/" + table + "/" + sink, Trouble.class);
    }

    /** Its name, with its topic or index. */
    public String label() {
        return name + (place.isEmpty() ? "" : " (" + place + ")");
    }
}
