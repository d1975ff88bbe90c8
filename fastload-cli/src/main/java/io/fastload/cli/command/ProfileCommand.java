package io.fastload.cli.command;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Doubles;
import io.fastload.cli.internal.operations.VersionNames;
import io.fastload.cli.terminal.Grid;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.Spelling;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.manifest.ColumnProfile;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.internal.LoadHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class ProfileCommand implements Command {
    private static final int LONGEST_SHOWN = 32;

    @Override
    public Help help() {
        return new Help(
                "profile",
                List.of("TABLE", "[VERSION]"),
                "Show what each column held in the live version's load, or in a named one",
                "passenger",
                List.of());
    }

    @Override
    public void run(Invocation call) {
        TableState table = call.site().table(call.argument(0));
        Repository repository = call.site().repository();
        Optional<String> named = call.optionalArgument(1);
        LoadHistory.Figures load = named.filter(VersionId::isValid)
                .flatMap(name -> new LoadHistory(repository).find(table.name(), new VersionId(name)))
                .orElseGet(() -> LoadHistory.Figures.of(repository.manifest(
                        table.name(),
                        named.map(name -> VersionNames.named(table, name).id())
                                .orElseGet(() -> VersionNames.live(table)))));
        if (load.profile().isEmpty()) {
            throw new FastLoadException(
                    ErrorCode.NOT_FOUND,
                    "version " + load.version() + " of " + table.name()
                            + " has no profile: an earlier release built it, or its value names no column");
        }
        Grid grid = new Grid().row("COLUMN", "TYPE", "NULL", "LEAST", "GREATEST", "MEAN", "DISTINCT");
        List<String> lines = new ArrayList<>(List.of("Version " + load.version() + " of " + table.name()
                + (load.merge() ? ", a merge of " : ", a full load of ")
                + Units.count(load.profile().get(0).rows(), "row") + ". The distinct values are estimates."));
        for (ColumnProfile column : load.profile()) {
            grid.row(
                    Spelling.printable(column.name()),
                    shown(column.type()),
                    share(column),
                    shown(column.least()),
                    shown(column.greatest()),
                    column.mean() == null ? "-" : Units.mean(column.mean()),
                    Units.count(column.distinct()));
        }
        lines.addAll(grid.lines());
        load.profile().stream()
                .filter(column -> column.notFinite() > 0)
                .forEach(column -> lines.add(Spelling.printable(column.name()) + " is NaN or infinite in "
                        + Units.count(column.notFinite(), "row") + ", which the figures leave out."));
        call.report(
                ImmutableMap.of(
                        "table",
                        table.name(),
                        "version",
                        load.version(),
                        "merge",
                        load.merge(),
                        "columns",
                        load.profile()),
                lines);
    }

    /** Only none is 0%, and only all is 100%. */
    private static String share(ColumnProfile column) {
        double percent = 100 * column.nullShare();
        return String.format(
                Locale.ROOT,
                "%.1f%%",
                column.nulls() == 0 || column.nulls() == column.rows()
                        ? percent
                        : Doubles.constrainToRange(percent, 0.1, 99.9));
    }

    private static String shown(@Nullable String value) {
        return value == null ? "-" : Ascii.truncate(Spelling.printable(value), LONGEST_SHOWN, "...");
    }
}
