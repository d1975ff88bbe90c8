package io.fastload.collect.watch;

import static java.util.Objects.requireNonNullElse;

import io.fastload.collect.topic.TopicSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Watches one topic's counts for a jump in its share of errors, and for silence. It is to look about once a second. */
public final class Vigil {
    private static final Duration RECENT = Duration.ofSeconds(30);
    private static final Duration USUAL = Duration.ofMinutes(10);
    private static final int FEWEST_ERRORS = 3;

    /** A topic's packets, and how many of them did not fit. */
    public record Recent(long packets, long rejected) {}

    private record Counts(long packets, long errors) {
        Counts since(Counts earlier) {
            return new Counts(packets - earlier.packets, errors - earlier.errors);
        }

        double share() {
            return packets == 0 ? 0 : (double) errors / packets;
        }
    }

    private final NavigableMap<Instant, Counts> history = new TreeMap<>(Map.of(Instant.MIN, new Counts(0, 0)));
    private @Nullable Instant lastHeard;
    private boolean silent;
    /** The usual share before the jump, while that lasts. */
    private @Nullable Double jumpedFrom;

    /** @param packets all so far, of which {@code errors} did not fit */
    public List<Alarm> look(TopicSpec topic, Instant now, long packets, long errors) {
        List<Alarm> alarms = new ArrayList<>();
        Counts counts = new Counts(packets, errors);
        if (packets > history.lastEntry().getValue().packets()) {
            lastHeard = now;
        }
        history.put(now, counts);
        Map.Entry<Instant, Counts> oldest = at(now.minus(USUAL));
        history.headMap(oldest.getKey(), false).clear();
        Counts then = at(now.minus(RECENT)).getValue();
        Counts recent = counts.since(then);
        double usual =
                jumpedFrom != null ? jumpedFrom : then.since(oldest.getValue()).share();
        boolean high =
                recent.errors() > 0 && recent.share() >= usual + topic.alerts().errorRate();
        if (jumpedFrom == null && high && recent.errors() >= FEWEST_ERRORS) {
            jumpedFrom = usual;
            alarms.add(new Alarm(
                    "error_rate",
                    topic,
                    recent.errors() + " of its last " + recent.packets() + " packets did not fit, where "
                            + Math.round(100 * usual) + "% is usual"));
        } else if (jumpedFrom != null && !high && recent.packets() > 0) {
            jumpedFrom = null;
            alarms.add(new Alarm("recovery", topic, "its packets fit again"));
        }
        long limit = topic.alerts().silentSeconds();
        if (silent != (limit > 0 && lastHeard != null && !now.isBefore(lastHeard.plusSeconds(limit)))) {
            silent = !silent;
            alarms.add(
                    silent
                            ? new Alarm("silence", topic, "no packet has come for " + limit + " s")
                            : new Alarm("recovery", topic, "packets are coming again"));
        }
        return alarms;
    }

    /** Over the last ten minutes, or since the first look. */
    public Recent recent() {
        Counts counts =
                history.lastEntry().getValue().since(history.firstEntry().getValue());
        return new Recent(counts.packets(), counts.errors());
    }

    private Map.Entry<Instant, Counts> at(Instant time) {
        return requireNonNullElse(history.floorEntry(time), history.firstEntry());
    }
}
