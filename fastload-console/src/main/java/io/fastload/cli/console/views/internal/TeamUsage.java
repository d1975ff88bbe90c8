package io.fastload.cli.console.views.internal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.cli.console.views.Report;
import io.fastload.cli.internal.checks.TeamBytes;
import io.fastload.cli.site.Site;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.repository.Ticket;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a team takes of the site.
 *
 * @param quotaBytes null for no limit
 * @param queued its runs in the queue, running or not
 * @param runs those of the report's period
 */
public record TeamUsage(
        String name,
        long tables,
        long bytes,
        @Nullable Long quotaBytes,
        long queued,
        long runs,
        long failed,
        long rows) {
    /** By the versions that a team has, since a count reads all their manifests. */
    private static final Cache<List<Object>, Long> BYTES =
            CacheBuilder.newBuilder().maximumSize(2000).build();

    /** @param only null for every team */
    public static List<TeamUsage> of(Site site, @Nullable Team only, List<Report.Line> byTable, RunQueue queue) {
        List<Team> teams = only == null ? site.settings().platform().teams().get() : List.of(only);
        if (teams.isEmpty()) {
            return List.of();
        }
        SiteState state = site.state();
        List<Ticket> tickets = queue.all();
        return teams.stream()
                .map(team -> {
                    List<TableState> tables = state.tables().stream()
                            .filter(table -> team.owns(table.name()))
                            .toList();
                    List<Object> versions = tables.stream()
                            .<Object>flatMap(table -> table.versions().stream()
                                    .map(version -> state.site() + table.name() + version.id()))
                            .toList();
                    List<Report.Line> lines = byTable.stream()
                            .filter(line -> team.hasName(line.name()))
                            .toList();
                    return new TeamUsage(
                            team.name(),
                            tables.size(),
                            BYTES.asMap()
                                    .computeIfAbsent(
                                            versions, same -> new TeamBytes(site.repository(), team).in(state)),
                            team.quota().bytes() == Team.Quota.UNLIMITED
                                    ? null
                                    : team.quota().bytes(),
                            tickets.stream()
                                    .filter(ticket -> team.owns(ticket.table()))
                                    .count(),
                            lines.stream().mapToLong(Report.Line::runs).sum(),
                            lines.stream().mapToLong(Report.Line::failed).sum(),
                            lines.stream().mapToLong(Report.Line::rows).sum());
                })
                .toList();
    }
}
