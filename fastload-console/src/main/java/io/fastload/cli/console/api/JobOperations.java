package io.fastload.cli.console.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.YamlEdits;
import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.Refusal;
import io.fastload.cli.console.jobs.DataTime;
import io.fastload.cli.console.jobs.Draft;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.jobs.Revision;
import io.fastload.cli.console.jobs.Trial;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.cli.console.views.Tables;
import io.fastload.cli.site.Site;
import io.fastload.rules.RuleException;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/** Writing jobs: what there is to pick from, drafts and their previews, and the jobs that are kept. */
public final class JobOperations {
    private static final int MOST_LOOKS = 6;

    private final Site site;
    private final Jobs jobs;
    private final RunQueue queue;
    private final Places looks = new Places(MOST_LOOKS, "looks at a source");

    public JobOperations(Site site, Jobs jobs, RunQueue queue) {
        this.site = site;
        this.jobs = jobs;
        this.queue = queue;
    }

    public Map<String, Operation> all() {
        return ImmutableMap.<String, Operation>builder()
                .putAll(Maps.transformValues(new SourceLists(site).all(), looks::limit))
                .put(
                        "listColumns",
                        looks.limit(call -> Map.of("columns", trial(call).columns())))
                .put("preview", looks.limit(call -> trial(call).preview()))
                .put(
                        "listMisfits",
                        looks.limit(call -> Map.of("problems", trial(call).misfits())))
                .put("draft", this::draft)
                .put(
                        "listJobs",
                        call -> Map.of(
                                "jobs",
                                jobs.all().stream()
                                        .filter(job -> call.sees(job.job().table()))
                                        .map(Tables.JobRow::of)
                                        .toList()))
                .put("getJob", call -> require(jobs, call.text("name"), call).revision())
                .put(
                        "listRevisions",
                        call -> Map.of(
                                "revisions",
                                Optional.of(jobs.history(call.text("name")).stream()
                                                .filter(revision -> call.sees(revision.table()))
                                                .toList())
                                        .filter(all -> !all.isEmpty())
                                        .orElseThrow(() -> Refusal.notFound("job " + call.text("name")))))
                .put("saveJob", this::save)
                .put("deleteJob", this::delete)
                .buildOrThrow();
    }

    /** One that the caller may see. */
    static Jobs.Current require(Jobs jobs, String name, Call call) {
        return jobs.find(name)
                .filter(job -> call.sees(job.job().table()))
                .orElseThrow(() -> Refusal.notFound("job " + name));
    }

    static DataTime timeOf(Call call) {
        return new DataTime(
                call.parsed("date", LocalDate::parse).orElse(null),
                call.input().hasNonNull("hour") ? call.number("hour") : null);
    }

    private Draft draft(Call call) {
        String yaml = call.text("yaml");
        for (JsonNode change : call.input().path("changes")) {
            yaml = YamlEdits.set(
                    yaml,
                    Streams.stream(change.path("path")).map(JsonNode::asText).toList(),
                    change.path("value"));
        }
        return Draft.of(yaml, site.confinedTo(call.team()));
    }

    private Revision save(Call call) {
        String name = call.text("name");
        int seen = call.input().path("revision").asInt();
        Job job = Draft.check(call.text("yaml"), site.confinedTo(call.team()));
        job.applying(() -> {
            try {
                job.requireKeysIn(site.state());
                return job;
            } catch (FastLoadException e) {
                throw e.fault() == Fault.USAGE ? RuleException.at("table", e.problem()) : e;
            }
        });
        return jobs.save(
                        name,
                        seen,
                        call.text("yaml"),
                        call.flag("paused"),
                        call.by(),
                        call.team() == null ? null : call.team().name())
                .orElseThrow(() -> Refusal.conflict(
                        seen == 0
                                ? "there is already a job called " + name
                                        + ". Give this one another name, or edit that one from its latest revision"
                                : "job " + name + " has been changed or deleted since revision " + seen
                                        + ". Nothing was saved"));
    }

    /** Its runs are told to stop at once, whichever console schedules. */
    private Revision delete(Call call) {
        Revision deleted = jobs.delete(require(jobs, call.text("name"), call).revision(), call.by())
                .orElseThrow(() -> Refusal.conflict("someone else has just changed the job"));
        queue.all().stream()
                .filter(ticket -> ticket.job().equals(deleted.name()))
                .forEach(ticket -> site.repository().runs().cancel(ticket.id(), call.by() + ", who deleted the job"));
        return deleted;
    }

    private Trial trial(Call call) {
        return new Trial(site.confinedTo(call.team()), call.text("yaml"), timeOf(call));
    }
}
