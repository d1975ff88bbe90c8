package io.fastload.sst.log;

import static java.util.Objects.requireNonNullElse;

import io.fastload.sst.VersionId;
import io.fastload.sst.layout.KeyPattern;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sink holds of a table. Unless it is lost, each key there is as its position or one of its targets has it.
 *
 * @param place its topic or index; empty for a kind that has none
 * @param position the last version that was sent to its end; null if every key has yet to be sent
 * @param targets the versions of which a part may have been sent since
 * @param lost whether it may hold anything, so that it must be searched for keys to remove
 * @param holder what the server called the place when the position was reached, by which a new, empty one is noticed
 * @param sender the token of the one process that may send; empty if none may
 * @param behindSince null while it has the live version
 */
public record SinkState(
        String name,
        String place,
        @Nullable VersionId position,
        List<VersionId> targets,
        boolean lost,
        Footprint footprint,
        String holder,
        String sender,
        @Nullable Instant behindSince) {
    /** The most versions that are kept for one sink. Past that it is lost. */
    public static final int MOST_VERSIONS = 4;

    /** The keys and the hash fields that a table may have left in a sink. It outlasts the versions. */
    public record Footprint(List<KeyPattern> keys, List<String> fields) {
        public static final Footprint NONE = new Footprint(List.of(), List.of());

        Footprint plus(Footprint other) {
            return new Footprint(union(keys, other.keys), union(fields, other.fields));
        }
    }

    public SinkState {
        targets = List.copyOf(targets);
    }

    static SinkState empty(String name, String place) {
        return new SinkState(name, place, null, List.of(), false, Footprint.NONE, "", "", null);
    }

    /** Its position and its targets. */
    public List<VersionId> versions() {
        return union(Stream.ofNullable(position).toList(), targets);
    }

    public boolean isAt(Optional<VersionId> live) {
        return live.isEmpty() || (targets.isEmpty() && live.get().equals(position));
    }

    SinkState lose() {
        return new SinkState(name, place, null, List.of(), true, footprint, holder, sender, behindSince);
    }

    /** No key can be relied on to be there. */
    SinkState withoutPosition() {
        return new SinkState(name, place, null, versions(), lost, footprint, holder, sender, behindSince);
    }

    SinkState aimedAt(VersionId target, Footprint more, String token) {
        SinkState from = union(versions(), List.of(target)).size() > MOST_VERSIONS ? lose() : this;
        return new SinkState(
                name,
                place,
                from.position,
                union(from.lost ? List.of() : from.targets, List.of(target)),
                from.lost,
                footprint.plus(more),
                holder,
                token,
                behindSince);
    }

    SinkState reached(VersionId target, Footprint left, String heldBy) {
        return new SinkState(name, place, target, List.of(), false, left, heldBy, "", behindSince);
    }

    SinkState stamped(Optional<VersionId> live, Instant now) {
        return new SinkState(
                name,
                place,
                position,
                targets,
                lost,
                footprint,
                holder,
                sender,
                isAt(live) ? null : requireNonNullElse(behindSince, now));
    }

    private static <T> List<T> union(List<T> some, List<T> others) {
        return Stream.concat(some.stream(), others.stream()).distinct().toList();
    }
}
