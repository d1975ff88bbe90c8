package io.fastload.cli.console.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.TableName;
import io.fastload.sst.repository.Ticket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FairShareTest {
    private static final List<Team> TEAMS = List.of(team("a", Team.Quota.UNLIMITED), team("b", 1));
    private final FairShare share = new FairShare(table -> Team.owning(table, TEAMS));

    @Test
    void teamsTakeTurnsHoweverManyRunsOneHasQueued() {
        List<Ticket> waiting = new ArrayList<>(tickets("a1", "a2", "a3", "b1", "b2", "other"));
        List<String> order = new ArrayList<>();
        while (!waiting.isEmpty()) {
            Ticket next = share.next(waiting, Set.of()).orElseThrow();
            share.started(next);
            waiting.remove(next);
            order.add(next.job());
        }
        assertThat(order).containsExactly("a1", "b1", "other", "a2", "b2", "a3");
    }

    @Test
    void aTeamAtItsQuotaWaitsAndOneWithFewerRunningGoesFirst() {
        assertThat(share.next(tickets("b2"), Set.of(new TableName("b1")))).isEmpty();
        assertThat(share.next(tickets("a2", "b1"), Set.of(new TableName("a1"))).map(Ticket::job))
                .contains("b1");
    }

    private static List<Ticket> tickets(String... tables) {
        return Stream.of(tables)
                .map(table -> new Ticket(
                        table,
                        new TableName(table),
                        table,
                        1,
                        "",
                        Instant.EPOCH,
                        null,
                        null,
                        null,
                        List.of(),
                        new Ticket.Turn(1, Instant.EPOCH, 0, List.of())))
                .toList();
    }

    private static Team team(String name, long runs) {
        return new Team(
                name,
                List.of(name + "*"),
                () -> Secret.NONE,
                () -> Secret.NONE,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                new Team.Quota(Team.Quota.UNLIMITED, Team.Quota.UNLIMITED, runs));
    }
}
