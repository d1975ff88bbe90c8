package io.fastload.cli.internal.checks;

import com.google.common.collect.Lists;
import io.fastload.cli.config.Job;
import io.fastload.ingest.access.internal.Team;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.source.hive.HiveSpec;
import io.fastload.mr.source.internal.lake.LakeSpec;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import java.util.List;

/** Keeps a team's jobs to what the site file gives the team. Each refusal is a {@link RuleException} that names the setting. */
public final class TeamChecks {
    private TeamChecks() {}

    /** The folder of a file is checked as it is read, since a link may lead elsewhere. */
    public static void requireSource(Job job, Team team) {
        if (job.source() instanceof HiveSpec hive) {
            if (hive.isQuery()) {
                throw RuleException.at(
                        "source.query",
                        "a team's job cannot have a query, which could read any table. Use source.hive, with a view if need be");
            }
            requireTable(hive.text(), "source.hive", team);
        } else if (job.source() instanceof LakeSpec lake && !LakeSpec.isLocation(lake.table())) {
            requireTable(lake.table(), lake.setting(), team);
        }
    }

    public static void requireTargets(Job job, Team team) {
        require(team.owns(job.table()), "table", team, "have the table " + job.table(), team.tables());
        requireKeys(job.keyPattern().prefix(), "prefix", team);
        Recipe.indexesOf(job.rules())
                .forEach(index -> requireKeys(index.prefix(), "indexes." + Column.fold(index.name()), team));
        for (Job.SinkUse sink : job.sinks()) {
            require(
                    team.sinks().contains(sink.name()),
                    sink.setting(),
                    team,
                    "use the sink " + sink.name(),
                    team.sinks());
            sink.settings()
                    .forEach((kind, place) -> require(
                            team.hasName(place),
                            sink.setting(),
                            team,
                            "use the " + kind + " " + Spelling.quote(place),
                            team.tables()));
        }
    }

    private static void requireKeys(String prefix, String setting, Team team) {
        require(
                team.hasKey(prefix),
                setting,
                team,
                "have keys that start with " + Spelling.quote(prefix),
                Lists.transform(team.prefixes(), own -> own + "*"));
    }

    private static void requireTable(String table, String setting, Team team) {
        require(team.mayRead(table), setting, team, "read " + Spelling.quote(table), team.sources());
    }

    private static void require(boolean allowed, String setting, Team team, String what, List<String> given) {
        if (!allowed) {
            throw RuleException.at(
                    setting,
                    "the team " + team.name() + " may not " + what + ". The site file gives it "
                            + (given.isEmpty() ? "none" : String.join(", ", given)));
        }
    }
}
