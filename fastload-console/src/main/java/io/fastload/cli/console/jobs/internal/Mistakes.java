package io.fastload.cli.console.jobs.internal;

import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.YamlEdits;
import io.fastload.cli.console.jobs.DataTime;
import io.fastload.cli.console.jobs.Draft;
import io.fastload.cli.internal.checks.StoreChecks;
import io.fastload.cli.internal.sinks.SinkChecks;
import io.fastload.cli.notify.Alerts;
import io.fastload.cli.site.Site;
import io.fastload.rules.RuleException;
import io.fastload.rules.condition.Condition;
import io.fastload.rules.template.Template;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds all that is wrong with a job that needs no look at its source. Reading stops at a mistake, so each is taken out before the next is sought. */
public final class Mistakes {
    private static final int MOST = 50;
    /** What stands in for a setting that a job must have. */
    private static final Map<String, Object> FILLERS =
            Map.of("table", "t", "source", Map.of("query", "SELECT 1"), "key", "-", "value", Map.of("hash", "*"));

    private final @Nullable Site site;
    private final Function<String, Job> reading;
    private final String yaml;
    private final List<Draft.Problem> found = new ArrayList<>();
    private final Set<List<String>> takenOut = new HashSet<>();
    private String rest;

    private Mistakes(@Nullable Site site, String yaml, Function<String, Job> reading) {
        this.reading = reading;
        this.site = site;
        this.yaml = yaml;
        rest = yaml;
    }

    /** @param yaml well formed */
    public static List<Draft.Problem> in(String yaml, Site site) {
        return in(yaml, site, Mistakes::ofConsole);
    }

    /** @param site null to leave out what depends on one */
    public static List<Draft.Problem> in(String yaml, @Nullable Site site, Function<String, Job> reading) {
        return new Mistakes(site, yaml, reading).find();
    }

    public static Job check(String yaml, Site site) {
        return check(ofConsole(yaml), site, true, true);
    }

    private static Job ofConsole(String yaml) {
        return JobFile.parse("the job", yaml, DataTime.ANY.variables());
    }

    /** What stands in for a setting is no mistake of the job's. */
    @CanIgnoreReturnValue
    private static Job check(Job job, @Nullable Site site, boolean ownSource, boolean ownTable) {
        job.rules().templates().forEach((setting, template) -> {
            try {
                Template.requireUsableFilters(template);
            } catch (RuleException e) {
                throw job.file().blame(RuleException.at(setting, e.problem()));
            }
        });
        requireWellFormed(job, "source.where", job.rules().where());
        requireWellFormed(job, "delete_when", job.rules().deleteWhen());
        if (site == null) {
            return job;
        }
        if (ownTable) {
            site.requireAllowed(job);
        }
        Alerts.requireKnown(site, job);
        StoreChecks.requireFit(job, site.settings().store());
        SinkChecks.choices(job, site.settings());
        if (ownSource) {
            site.requireAllowedSource(job);
        }
        if (ownSource && !job.file().isOnDisk()) {
            // Making a source reaches neither Hive nor a file.
            site.sourceOf(job, "fastload-check").close();
        }
        return job;
    }

    private static void requireWellFormed(Job job, String setting, @Nullable String condition) {
        try {
            Optional.ofNullable(condition).ifPresent(Condition::requireWellFormed);
        } catch (RuleException e) {
            throw job.file().blame(RuleException.at(setting, e.problem()));
        }
    }

    private List<Draft.Problem> find() {
        while (found.size() < MOST) {
            try {
                check(
                        reading.apply(rest),
                        site,
                        !takenOut.contains(List.of("source")),
                        !takenOut.contains(List.of("table")) && !takenOut.contains(List.of("prefix")));
                break;
            } catch (FastLoadException e) {
                Draft.Problem problem = Draft.Problem.of(e);
                List<String> path = pathOf(problem.setting());
                if (!takenOut.add(path)) {
                    break;
                }
                found.add(
                        found.isEmpty()
                                ? problem
                                : new Draft.Problem(
                                        problem.error(), problem.setting(), YamlEdits.lineOf(yaml, problem.setting())));
                if (problem.setting().isEmpty()) {
                    break;
                }
                takeOut(path);
            }
        }
        return found;
    }

    /** The least that can go without making other settings wrong. */
    private static List<String> pathOf(String setting) {
        List<String> names = Splitter.on('.').splitToList(setting);
        boolean apart = names.size() > 1
                && Set.of("checks", "schedule", "indexes").contains(names.get(0))
                && !setting.equals("schedule.cron");
        return names.subList(0, apart ? 2 : 1);
    }

    private void takeOut(List<String> path) {
        Object filler = FILLERS.get(path.get(0));
        rest = YamlEdits.set(rest, path, filler == null ? NullNode.instance : Json.tree(filler));
        if (path.equals(List.of("mode"))) {
            takeOut(List.of("delete_when"));
            takeOut(List.of("checks", "max_deletes"));
        }
    }
}
