package io.fastload.cli.console.api.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.Refusal;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.jobs.Revision;
import io.fastload.cli.console.views.RunIndex;
import io.fastload.ingest.access.internal.Team;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides what a team's token may call. An operation that is not listed here is refused, and what is another's is not found. */
public record TeamGate(Jobs jobs, RunIndex runs) {
    /** These leave out what the caller may not see, or confine the job that they are given. */
    private static final Set<String> CONFINED = Set.of(
            "listTables",
            "listRuns",
            "listJobs",
            "getCluster",
            "report",
            "reportCsv",
            "metrics",
            "listWarnings",
            "draft",
            "listColumns",
            "listMisfits",
            "preview",
            "listDatabases",
            "listHiveTables",
            "listPartitions",
            "listCatalogDatabases",
            "listCatalogTables");

    private static final Set<String> OF_A_TABLE = Set.of(
            "getTable",
            "drop",
            "listLoads",
            "getKey",
            "diff",
            "switch",
            "rollback",
            "discard",
            "hold",
            "release",
            "verify",
            "collectGarbage",
            "listSites");
    private static final Set<String> OF_A_RUN = Set.of("getRun", "getLog", "cancelRun", "retryRun");
    private static final Set<String> OF_A_JOB = Set.of("getJob", "listRevisions", "deleteJob");

    public Map<String, Operation> around(Map<String, Operation> operations) {
        return Maps.transformEntries(operations, (id, operation) -> call -> {
            Team team = call.team();
            if (team != null) {
                admit(requireNonNull(id), call, team);
            }
            return requireNonNull(operation).answer(call);
        });
    }

    private void admit(String id, Call call, Team team) throws IOException {
        if (OF_A_TABLE.contains(id)
                || (CONFINED.contains(id) && call.find("table").isPresent())) {
            require(team.hasName(call.text("table")), "table " + call.text("table"));
        } else if (OF_A_RUN.contains(id)) {
            require(
                    runs.find(call.text("id"))
                            .filter(run -> team.owns(run.row().table()))
                            .isPresent(),
                    "run " + call.text("id"));
        } else if (OF_A_JOB.contains(id) || id.equals("startRun")) {
            String name = call.text(id.equals("startRun") ? "job" : "name");
            require(latest(name).filter(job -> team.owns(job.table())).isPresent(), "job " + name);
        } else if (id.equals("saveJob")) {
            if (!latest(call.text("name"))
                    .map(job -> team.owns(job.table()) || (job.deleted() && team.hasName(job.name())))
                    .orElse(team.hasName(call.text("name")))) {
                throw Refusal.forbidden("the team " + team.name()
                        + " may not have a job of this name. Its new jobs are named like its tables: "
                        + String.join(", ", team.tables()));
            }
        } else if (!CONFINED.contains(id)) {
            throw Refusal.forbidden("this needs the site's own token");
        }
    }

    private Optional<Revision> latest(String job) {
        return jobs.history(job).stream().findFirst();
    }

    private static void require(boolean own, String what) {
        if (!own) {
            throw Refusal.notFound(what);
        }
    }
}
