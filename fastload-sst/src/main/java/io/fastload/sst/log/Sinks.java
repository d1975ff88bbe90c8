package io.fastload.sst.log;

import io.fastload.sst.VersionId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Where a table is sent, besides its nodes.
 *
 * @param webhooks those to tell when a sink fails
 */
public record Sinks(List<SinkState> list, List<String> webhooks) {
    public static final Sinks NONE = new Sinks(List.of(), List.of());

    public Sinks {
        list = List.copyOf(list);
        webhooks = List.copyOf(webhooks);
    }

    public Optional<SinkState> named(String name) {
        return list.stream().filter(sink -> sink.name().equals(name)).findFirst();
    }

    /** Whether a sink may hold values of a version, which must then be kept to tell them from the live ones. */
    public boolean need(VersionId version) {
        return list.stream().anyMatch(sink -> sink.versions().contains(version));
    }

    Sinks map(UnaryOperator<SinkState> change) {
        return new Sinks(list.stream().map(change).toList(), webhooks);
    }
}
