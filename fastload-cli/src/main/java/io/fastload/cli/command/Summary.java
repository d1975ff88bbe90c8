package io.fastload.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableMap;
import io.fastload.cli.internal.sinks.TableSinks;
import io.fastload.cli.pipeline.Outcome;
import io.fastload.cli.terminal.Grid;
import io.fastload.cli.terminal.Units;
import io.fastload.mr.source.Input;
import io.fastload.rules.Spelling;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.manifest.Accounting;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.manifest.Manifest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a submit prints at its end. */
record Summary(Outcome outcome, Map<String, Double> seconds) {
    private static final int BAD_ROWS_SHOWN = 3;

    void print(Invocation call, List<TableSinks.Result> sinks) {
        call.report(
                SyncCommand.withResults(json(), sinks),
                outcome.input() == null ? List.of(outcome.sentence()) : lines(outcome.input(), call));
    }

    Map<String, Object> json() {
        Manifest manifest = outcome.manifest();
        Accounting rows = manifest.accounting();
        Map<String, Object> json = new LinkedHashMap<>(ImmutableMap.of(
                "table",
                manifest.table(),
                "version",
                manifest.version(),
                "state",
                Units.word(outcome.state()),
                "reused",
                outcome.reused(),
                "message",
                outcome.sentence(),
                "source",
                manifest.origin().source()));
        Input input = outcome.input();
        if (input != null) {
            json.put("read", input.exportReason() == null ? "direct" : "export");
        }
        json.putAll(ImmutableMap.of(
                "rows_read",
                rows.rowsRead(),
                "rows_filtered",
                rows.rowsFiltered(),
                "rows_rejected",
                rows.rowsRejected(),
                "duplicates",
                rows.duplicates(),
                "keys",
                rows.keys(),
                "bytes",
                manifest.bytes(),
                "files",
                manifest.files().size(),
                "bad_rows",
                rows.badRows(),
                "deletes",
                rows.deletes(),
                "seconds",
                seconds));
        KeyChanges changes = outcome.changes();
        if (changes != null) {
            json.putAll(ImmutableMap.of(
                    "added", changes.added(), "changed", changes.changed(), "removed", changes.removed()));
        }
        json.put("bytes_written", outcome.bytesWritten());
        wholeBecause().ifPresent(reason -> json.put("whole_because", reason));
        if (rows.members() != null) {
            json.putAll(ImmutableMap.of("members", rows.members(), "over_limit", rows.overLimit()));
        }
        if (!rows.indexes().isEmpty()) {
            json.put("indexes", rows.indexes());
        }
        if (outcome.tableKeys() != null) {
            json.put("table_keys", outcome.tableKeys());
        }
        return json;
    }

    private List<String> lines(Input input, Invocation call) {
        Manifest manifest = outcome.manifest();
        Accounting rows = manifest.accounting();
        Grid grid = new Grid()
                .row("", "source", input.description() + " (" + wayOf(input) + ")")
                .row(
                        "",
                        "rows",
                        Units.count(rows.rowsRead())
                                + (rows.rowsFiltered() > 0
                                        ? ", and " + Units.count(rows.rowsFiltered()) + " that source.where left out"
                                        : ""))
                .row(
                        "",
                        "keys",
                        Units.count(rows.keys())
                                + (manifest.merge() ? " set, " + Units.count(rows.deletes()) + " deleted" : "")
                                + (manifest.hasMerges() && outcome.tableKeys() != null
                                        ? ". With " + (manifest.merge() ? "the rest" : "the merges that are newer")
                                                + ", the table has " + Units.count(outcome.tableKeys())
                                        : ""));
        KeyChanges changes = outcome.changes();
        if (changes != null) {
            grid.row(
                    "",
                    "changes",
                    Units.count(changes.added()) + " added, " + Units.count(changes.changed()) + " changed, "
                            + Units.count(changes.removed()) + " removed");
        }
        if (rows.members() != null) {
            grid.row(
                    "",
                    "members",
                    Units.count(rows.members())
                            + (rows.overLimit() > 0
                                    ? ", and " + Units.count(rows.overLimit(), "row") + " over the limit"
                                    : ""));
        }
        rows.indexes()
                .forEach((name, index) -> grid.row(
                        "",
                        "index",
                        name + ": " + Units.count(index.keys(), "key") + " for " + Units.count(index.rows(), "row")
                                + (index.rowsNull() > 0
                                        ? ", without " + Units.count(index.rowsNull()) + " with a NULL"
                                        : "")));
        grid.row("", "duplicates", Units.count(rows.duplicates()))
                .row("", "bad rows", Units.count(rows.rowsRejected()));
        rows.badRows().stream().limit(BAD_ROWS_SHOWN).forEach(row -> grid.row("", "", row));
        grid.row(
                        "",
                        "bytes",
                        Units.bytes(manifest.bytes()) + " in "
                                + Units.count(manifest.files().size(), "file"))
                .row("", "written", written())
                .row(
                        "",
                        "seconds",
                        seconds.entrySet().stream()
                                .map(stage -> String.format(Locale.ROOT, "%s %.1f", stage.getKey(), stage.getValue()))
                                .collect(joining(", ")));
        List<String> lines = new ArrayList<>(List.of(outcome.sentence()));
        lines.addAll(grid.lines());
        if (outcome.state() == Outcome.State.PREPARED || outcome.state() == Outcome.State.HELD) {
            lines.addAll(List.of(
                    "To serve it:",
                    "  " + call.suggest("switch", manifest.table().name())));
        } else if (outcome.state() == Outcome.State.LIVE && rows.keys() > 0 && !manifest.hasMerges()) {
            lines.addAll(List.of("To read a key:", "  " + getLine(manifest, call)));
        }
        return lines;
    }

    private String written() {
        return Units.bytes(outcome.bytesWritten())
                + wholeBecause()
                        .map(reason -> ": the whole table, because " + reason)
                        .orElse(
                                outcome.bytesWritten() < outcome.manifest().bytes()
                                        ? ". The rest was in the repository already"
                                        : "");
    }

    private Optional<String> wholeBecause() {
        return Optional.ofNullable(outcome.manifest().written().wholeBecause())
                .filter(reason -> outcome.bytesWritten() > 0);
    }

    static String wayOf(Input input) {
        return input.exportReason() != null
                ? "exported by Hive, because " + input.exportReason()
                : "read directly: " + Units.count(input.files().size(), "file") + ", " + Units.bytes(input.bytes());
    }

    private static String getLine(Manifest manifest, Invocation call) {
        byte[] key = new KeyLayout(manifest.keyPattern())
                .decode(HexFormat.of()
                        .parseHex(requireNonNullElse(
                                manifest.written().firstKey(),
                                manifest.files().get(0).firstKey())));
        String text = new String(key, UTF_8);
        return Utf8.isWellFormed(key) && Spelling.printable(text).equals(text) && !text.startsWith("-")
                ? call.suggest("get", text)
                : call.suggest("get", "--base64", Base64.getEncoder().encodeToString(key));
    }
}
