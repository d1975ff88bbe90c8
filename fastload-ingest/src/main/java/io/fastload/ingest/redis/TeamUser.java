package io.fastload.ingest.redis;

import io.fastload.ingest.access.internal.Team;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A team as a Redis user of one node: its rights as they are now, and its share of the reads. */
final class TeamUser {
    /** A team that has been quiet may read so far ahead of its rate. */
    private static final long BURST_NANOS = 100_000_000;

    /** A shorter pause would cost more than the reads that it holds back. */
    private static final long SHORTEST_PAUSE_NANOS = 2_000_000;

    private final String name;
    private final Supplier<Map<String, Team>> teams;
    private final AtomicLong paidUntil = new AtomicLong(System.nanoTime() - BURST_NANOS);
    private final LongAdder reads = new LongAdder();
    private final LongAdder pauses = new LongAdder();

    TeamUser(String name, Supplier<Map<String, Team>> teams) {
        this.name = name;
        this.teams = teams;
    }

    String name() {
        return name;
    }

    /** Null once the site file no longer has it. */
    @Nullable
    Team team() {
        return teams.get().get(name);
    }

    long reads() {
        return reads.sum();
    }

    long pauses() {
        return pauses.sum();
    }

    /** Counts reads that have been made, and returns how long their connection must now wait, in nanoseconds. */
    long charge(int count) {
        reads.add(count);
        Team team = team();
        if (team == null || team.quota().reads() == Team.Quota.UNLIMITED) {
            return 0;
        }
        long now = System.nanoTime();
        long cost = count * 1_000_000_000L / team.quota().reads();
        long owed = paidUntil.updateAndGet(until -> now + Math.max(until - now, -BURST_NANOS) + cost) - now;
        if (owed < SHORTEST_PAUSE_NANOS) {
            return 0;
        }
        pauses.increment();
        return owed;
    }
}
