package io.fastload.mr;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.Lists;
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
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sorted runs that hold one pass's entries, as yet for no hour: its own files, or the shared runs and its difference from them.
 *
 * @param wholeBecause null unless it could have shared runs, and does not
 */
record PassRuns(List<SortedRun> runs, @Nullable String wholeBecause) {
    /**
     * Where a difference turns out not to be the cheaper after tasks have written theirs, it has their spans folded.
     *
     * @param comparison what the pass compared with
     */
    static PassRuns of(
            Report report,
            Recipe recipe,
            @Nullable Instant expiresAt,
            @Nullable Comparison comparison,
            Layers.Folder folder) {
        List<RowSchema> own = recipe.rowSchema().stream().toList();
        Compared compared = report.compared();
        long inFiles = report.files().stream().mapToLong(SstFile::keys).sum();
        checkState(
                comparison == null || inFiles == compared.entries(),
                "the comparison gave %s entries, but the files have %s",
                compared.entries(),
                inFiles);
        if (comparison == null || compared.partial().isEmpty()) {
            return new PassRuns(List.of(base(report.files(), own, expiresAt)), compared.objection());
        }
        Map<Boolean, List<SstFile>> partial = report.files().stream()
                .collect(partitioningBy(
                        file -> compared.partial().stream().anyMatch(span -> span.contains(file.firstKey()))));
        List<SortedRun> runs = new ArrayList<>(Lists.transform(comparison.shared(), run -> run.at(DataHour.UNDATED)));
        List<SstFile> difference = requireNonNull(partial.get(true));
        if (!difference.isEmpty()) {
            runs.add(new SortedRun(difference, DataHour.UNDATED, DataHour.UNDATED, null, own, true, true));
        }
        Optional<String> objection = compared.sizes().objection().or(() -> Optional.ofNullable(compared.objection()));
        if (objection.isEmpty()) {
            return new PassRuns(runs, null);
        }
        Folding folding = Folding.ofSpans(runs, compared.partial());
        SortedRun folded = folding.result(folder.fold(folding));
        return new PassRuns(
                List.of(base(
                        Stream.concat(requireNonNull(partial.get(false)).stream(), folded.files().stream())
                                .sorted(comparing(SstFile::firstKey))
                                .toList(),
                        Stream.concat(own.stream(), folded.schemas().stream())
                                .distinct()
                                .toList(),
                        null)),
                objection.get());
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
