package io.fastload.sst.log;

import static java.util.Objects.requireNonNullElse;

import io.fastload.sst.VersionId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Where a table is sent, besides its nodes.
 *
 * @param webhooks those to tell when a sink fails
 * @param former those that it was sent to once, latest first. One that comes back may have keys that have gone since
 */
public record Sinks(List<SinkState> list, List<String> webhooks, List<SinkState> former) {
    public static final Sinks NONE = new Sinks(List.of(), List.of(), List.of());

    private static final int MOST_FORMER = 32;

    public Sinks {
        list = List.copyOf(list);
        webhooks = List.copyOf(webhooks);
        former = List.copyOf(requireNonNullElse(former, List.of()));
    }

    public Optional<SinkState> named(String name) {
        return list.stream().filter(sink -> sink.name().equals(name)).findFirst();
    }

    /** Whether a sink may hold values of a version, which must then be kept to tell them from the live ones. */
    public boolean need(VersionId version) {
        return list.stream().anyMatch(sink -> sink.versions().contains(version));
    }

    Sinks map(UnaryOperator<SinkState> change) {
        return new Sinks(list.stream().map(change).toList(), webhooks, former);
    }

    Sinks choose(List<SinkChange.Choice> choices, List<String> told) {
        List<SinkState> known = Stream.concat(list.stream(), former.stream()).toList();
        List<SinkState> chosen = choices.stream()
                .map(choice -> known.stream()
                        .filter(choice::is)
                        .findFirst()
                        .orElse(SinkState.empty(choice.name(), choice.place())))
                .toList();
        return new Sinks(
                chosen,
                chosen.isEmpty() ? List.of() : told,
                known.stream()
                        .filter(sink -> !chosen.contains(sink)
                                && !sink.footprint().keys().isEmpty())
                        .map(SinkState::lose)
                        .limit(MOST_FORMER)
                        .toList());
    }
}
