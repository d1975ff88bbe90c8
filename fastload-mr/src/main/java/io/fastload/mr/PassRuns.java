package io.fastload.mr;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Comparator.comparing;

import io.fastload.mr.internal.compare.Compared;
import io.fastload.mr.merge.Folding;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.reduce.Report;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.row.RowSchema;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.plan.internal.Comparison;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sorted runs that hold one pass's entries, as yet for no hour: its own files, or the shared runs and its difference from them. */
final class PassRuns {
    private final Report report;
    private final List<RowSchema> schemas;
    private final Layers.Folder folder;
    private final List<SortedRun> runs = new ArrayList<>();
    private boolean shares;
    private @Nullable String wholeBecause;

    /** @param comparison what the pass compared with */
    PassRuns(
            Report report,
            Recipe recipe,
            @Nullable Instant expiresAt,
            @Nullable Comparison comparison,
            Layers.Folder folder) {
        this.report = report;
        this.folder = folder;
        schemas = recipe.rowSchema().stream().toList();
        Compared compared = report.compared();
        long inFiles = report.files().stream().mapToLong(SstFile::keys).sum();
        checkState(
                comparison == null || inFiles == compared.entries(),
                "the comparison gave %s entries, but the files have %s",
                compared.entries(),
                inFiles);
        if (comparison == null || compared.partial().isEmpty()) {
            runs.add(base(report.files(), schemas, expiresAt));
            wholeBecause = compared.objection();
            return;
        }
        shares = true;
        comparison.shared().forEach(run -> runs.add(run.at(DataHour.UNDATED)));
        List<SstFile> difference =
                report.files().stream().filter(this::isPartial).toList();
        if (!difference.isEmpty()) {
            runs.add(new SortedRun(difference, DataHour.UNDATED, DataHour.UNDATED, null, schemas, true, true));
        }
        compared.sizes()
                .objection()
                .or(() -> Optional.ofNullable(compared.objection()))
                .ifPresent(this::makeWhole);
    }

    List<SortedRun> runs() {
        return List.copyOf(runs);
    }

    long bytes() {
        return runs.stream().mapToLong(SortedRun::bytes).sum();
    }

    /** Null unless it could have shared runs, and does not. */
    @Nullable
    String wholeBecause() {
        return wholeBecause;
    }

    /** Folds the spans for which tasks wrote only a difference, if there are any. */
    void makeWhole(String because) {
        if (!shares) {
            return;
        }
        Folding folding = Folding.ofSpans(runs(), report.compared().partial());
        SortedRun folded = folding.result(folder.fold(folding));
        runs.clear();
        runs.add(base(
                Stream.concat(report.files().stream().filter(file -> !isPartial(file)), folded.files().stream())
                        .sorted(comparing(SstFile::firstKey))
                        .toList(),
                Stream.concat(schemas.stream(), folded.schemas().stream())
                        .distinct()
                        .toList(),
                null));
        shares = false;
        wholeBecause = because;
    }

    private boolean isPartial(SstFile file) {
        return report.compared().partial().stream().anyMatch(span -> span.contains(file.firstKey()));
    }

    private static SortedRun base(List<SstFile> files, List<RowSchema> schemas, @Nullable Instant expiresAt) {
        return new SortedRun(
                files,
                DataHour.UNDATED,
                DataHour.UNDATED,
                expiresAt,
                files.isEmpty() ? List.of() : schemas,
                expiresAt == null,
                false);
    }
}
