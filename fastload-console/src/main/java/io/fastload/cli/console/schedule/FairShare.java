package io.fastload.cli.console.schedule;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.TableName;
import io.fastload.sst.repository.Ticket;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Which waiting run goes next: one of the team with the fewest running, and of those, the team that has waited longest for a turn. */
final class FairShare {
    /** Tables that are no team's count as one more team. */
    private static final String NO_TEAM = "";

    private final Function<TableName, Optional<Team>> teamOf;
    private final Map<String, Long> lastTurn = new HashMap<>();
    private long turns;

    FairShare(Function<TableName, Optional<Team>> teamOf) {
        this.teamOf = teamOf;
    }

    /**
     * Empty if every team that waits is at its quota of runs.
     *
     * @param waiting oldest first
     * @param running the tables that have a run under way
     */
    Optional<Ticket> next(List<Ticket> waiting, Set<TableName> running) {
        Multiset<String> counts = running.stream().map(this::nameOf).collect(ImmutableMultiset.toImmutableMultiset());
        return waiting.stream()
                .filter(ticket -> teamOf.apply(ticket.table())
                        .filter(team ->
                                counts.count(team.name()) >= team.quota().runs())
                        .isEmpty())
                .min(Comparator.<Ticket>comparingInt(ticket -> counts.count(nameOf(ticket.table())))
                        .thenComparingLong(ticket -> lastTurn.getOrDefault(nameOf(ticket.table()), 0L)));
    }

    void started(Ticket ticket) {
        lastTurn.put(nameOf(ticket.table()), ++turns);
    }

    private String nameOf(TableName table) {
        return teamOf.apply(table).map(Team::name).orElse(NO_TEAM);
    }
}
