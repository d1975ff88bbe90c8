package io.fastload.cli.command;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import io.fastload.cli.config.Job;
import io.fastload.cli.internal.checks.StoreChecks;
import io.fastload.cli.internal.sinks.SinkChecks;
import io.fastload.cli.site.Site;
import io.fastload.cli.terminal.EntryJson;
import io.fastload.cli.terminal.Grid;
import io.fastload.cli.terminal.Units;
import io.fastload.mr.Preview;
import io.fastload.mr.source.Source;
import io.fastload.rules.Spelling;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.Slots;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

final class PreviewCommand implements Command {
    private static final int MOST_ROWS = 10_000;
    private static final int LONGEST_VALUE = 400;

    @Override
    public Help help() {
        return new Help(
                "preview",
                List.of("JOB"),
                "Show the first rows' keys, slots, nodes and values, and change nothing",
                "passenger.yaml -n 3",
                JobArguments.optionsWith(Option.builder("n")
                        .hasArg()
                        .argName("N")
                        .desc("How many rows. Default: 10")
                        .get()));
    }

    @Override
    public void run(Invocation call) {
        Job job = JobArguments.of(call).job();
        int count = call.number("n", 1, MOST_ROWS).orElse(10);
        Site site = call.site();
        StoreChecks.requireFit(job, site.settings().store());
        SinkChecks.choices(job, site.settings());
        Preview preview;
        try (Source source = site.sourceOf(job, "fastload-preview-" + UUID.randomUUID())) {
            preview = job.applying(() -> Preview.of(source, job.rules(), job.keyPattern(), count, site.hadoop()));
        }
        job.requireFit(preview.input().schema());
        RoutingTable routing = site.routing(site.state());
        Grid grid = new Grid().row("KEY", "SLOT", "NODE", "VALUE");
        List<Object> rows = describe(preview.entries(), routing, grid);
        List<Object> indexRows = describe(preview.indexEntries(), routing, grid);
        List<String> lines = new ArrayList<>(rows.isEmpty() ? List.of("No rows to load.") : grid.lines());
        preview.badRows().forEach(row -> lines.add("Bad row: " + row));
        preview.conflicts().forEach(conflict -> lines.add("Would fail the load: " + conflict));
        List<String> warnings = job.warnings(preview.input());
        warnings.forEach(warning -> lines.add("Warning: " + warning));
        if (Stream.concat(preview.entries().stream(), preview.indexEntries().stream())
                .anyMatch(entry -> entry.value().isCollection())) {
            call.terminal()
                    .say("The members shown, of collections or of indexes, are those of the first "
                            + Units.count(count, "row") + " only.");
        }
        call.terminal()
                .say("From "
                        + Spelling.printable(
                                preview.input().description() + " (" + Summary.wayOf(preview.input()) + ")"));
        call.report(
                ImmutableMap.of(
                        "table",
                        job.table(),
                        "rows",
                        rows,
                        "bad_rows",
                        preview.badRows(),
                        "index_rows",
                        indexRows,
                        "conflicts",
                        preview.conflicts(),
                        "warnings",
                        warnings),
                lines);
    }

    /** Adds the entries to a grid, and returns them as JSON. */
    private static List<Object> describe(List<Entry> entries, RoutingTable routing, Grid grid) {
        List<Object> rows = new ArrayList<>();
        for (Entry entry : entries) {
            int slot = Slots.of(entry.key());
            String node = routing.primaryOf(slot).id();
            boolean deletes = entry.value().isDeleted();
            rows.add(ImmutableMap.of(
                    "key",
                    EntryJson.of(entry.key()),
                    "slot",
                    slot,
                    "node",
                    node,
                    deletes ? "delete" : "value",
                    deletes ? true : EntryJson.of(entry.value())));
            grid.row(
                    EntryJson.show(EntryJson.of(entry.key())),
                    slot,
                    node,
                    deletes
                            ? "(deleted)"
                            : Ascii.truncate(EntryJson.show(EntryJson.of(entry.value())), LONGEST_VALUE, "..."));
        }
        return rows;
    }
}
