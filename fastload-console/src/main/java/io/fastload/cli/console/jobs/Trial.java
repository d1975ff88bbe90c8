package io.fastload.cli.console.jobs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.YamlEdits;
import io.fastload.cli.internal.checks.StoreChecks;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.EntryJson;
import io.fastload.mr.Preview;
import io.fastload.mr.source.Source;
import io.fastload.rules.type.Kind;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.manifest.BadRow;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A look at a draft's real source. */
public record Trial(Site site, String yaml, DataTime given) {
    private static final int ROWS = 10;
    private static final int LONGEST_TEXT = 2000;

    public record Field(String name, String type, boolean usable) {}

    /**
     * @param value null for a delete
     * @param loses whether another of the rows shown wins its key
     */
    public record Line(String key, @Nullable String value, boolean loses) {
        public Line(String key, @Nullable String value) {
            this(key, value, false);
        }
    }

    public record Lines(
            String source,
            @Nullable LocalDate date,
            @Nullable Integer hour,
            List<Line> rows,
            List<BadRow> badRows,
            List<Line> indexRows,
            List<String> conflicts,
            List<String> warnings) {
        public Lines(
                String source,
                @Nullable LocalDate date,
                @Nullable Integer hour,
                List<Line> rows,
                List<BadRow> badRows,
                List<Line> indexRows,
                List<String> conflicts) {
            this(source, date, hour, rows, badRows, indexRows, conflicts, List.of());
        }
    }

    /** It needs only the draft's source to be right. */
    public List<Field> columns() {
        String bare = withUsableSchedule();
        for (String name : ImmutableList.copyOf(YamlEdits.settings(yaml).fieldNames())) {
            bare = Set.of("source", "schedule").contains(name)
                    ? bare
                    : YamlEdits.set(bare, List.of(name), NullNode.instance);
        }
        bare = YamlEdits.set(bare, List.of("source", "where"), NullNode.instance);
        for (Map.Entry<String, Object> filler : Map.<String, Object>of(
                        "table", "t", "key", "-", "value", Map.of("hash", "*"))
                .entrySet()) {
            bare = YamlEdits.set(bare, List.of(filler.getKey()), Json.tree(filler.getValue()));
        }
        Job job = JobFile.parse("the job", bare, timeOf(bare).variables());
        return site.schemaOf(job).columns().stream()
                .map(column -> new Field(
                        column.name(), column.type().name(), column.type().kind() != Kind.UNSUPPORTED))
                .toList();
    }

    public Lines preview() {
        String usable = withUsableSchedule();
        DataTime time = timeOf(usable);
        Job job = JobFile.parse("the job", usable, time.variables());
        site.requireAllowed(job);
        StoreChecks.requireFit(job, site.settings().store());
        try (Source source = site.sourceOf(job, "fastload-preview-" + UUID.randomUUID())) {
            Preview preview =
                    job.applying(() -> Preview.of(source, job.rules(), job.keyPattern(), ROWS, site.hadoop()));
            job.requireFit(preview.input().schema());
            return new Lines(
                    preview.input().description(),
                    time.date(),
                    time.hour(),
                    linesOf(preview.entries(), preview.losers()),
                    preview.badRows(),
                    linesOf(preview.indexEntries(), Set.of()),
                    preview.conflicts(),
                    job.warnings(preview.input()));
        }
    }

    /** What does not fit the source's columns. A source that is away or not ready is no reason to refuse a job. */
    public List<Draft.Problem> misfits() {
        Job job = JobFile.parse("the job", yaml, timeOf(yaml).variables());
        try {
            job.requireFit(site.schemaOf(job));
            return List.of();
        } catch (FastLoadException e) {
            return Stream.of(Draft.Problem.of(e))
                    .filter(problem -> e.fault() == Fault.USAGE
                            && problem.setting()
                                    .matches("(key|value|indexes|duplicates|delete_when|checks|source\\.where).*"))
                    .toList();
        }
    }

    /** A schedule only suggests the date, so a mistake in it must not hide those of the rules. */
    private String withUsableSchedule() {
        try {
            return JobFile.scheduleOf(yaml).map(sound -> yaml).orElse(yaml);
        } catch (FastLoadException e) {
            return YamlEdits.set(yaml, List.of("schedule"), NullNode.instance);
        }
    }

    private DataTime timeOf(String job) {
        return given.completedFor(JobFile.parse("the job", job, DataTime.ANY.variables()));
    }

    private static List<Line> linesOf(List<Entry> entries, Set<Integer> losers) {
        return Streams.mapWithIndex(
                        entries.stream(),
                        (entry, at) -> new Line(
                                shorten(EntryJson.of(requireNonNull(entry).key())),
                                entry.value().isDeleted() ? null : shorten(EntryJson.of(entry.value())),
                                losers.contains((int) at)))
                .toList();
    }

    private static String shorten(Object json) {
        return Ascii.truncate(EntryJson.show(json), LONGEST_TEXT, "...");
    }
}
