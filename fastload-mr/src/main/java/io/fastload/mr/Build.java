package io.fastload.mr;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.hadoop.Progress;
import io.fastload.mr.internal.compare.Reference;
import io.fastload.mr.internal.engine.Engine;
import io.fastload.mr.internal.engines.Engines;
import io.fastload.mr.internal.profile.ColumnTally;
import io.fastload.mr.merge.Layers;
import io.fastload.mr.record.HandoverFormat;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.record.Tally;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Source;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.manifest.Written;
import io.fastload.sst.plan.internal.Comparison;
import io.fastload.sst.plan.internal.DifferencePlan;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Builds a version's files with an engine: sample, map into blocks, partition in total order, reduce into SST files.
 * What must be in another order is handed over to a second {@link Pass}.
 */
public final class Build {
    private static final int CONFLICTS_SHOWN = 5;

    private final RuleSpec rules;
    private final KeyPattern keyPattern;
    private final Destination destination;
    private final Configuration configuration;
    private final Progress progress;
    private final Engine engine;

    public Build(
            RuleSpec rules,
            KeyPattern keyPattern,
            Destination destination,
            Configuration configuration,
            Progress progress) {
        this.rules = rules;
        this.keyPattern = keyPattern;
        this.destination = destination;
        this.configuration = configuration;
        this.progress = progress;
        engine = Engines.of(configuration);
    }

    /** Builds from a source's planned input. After a failure the caller removes the version's folder. */
    public Built from(Source source, Input input) {
        return from(source, input, new Sharing("", DifferencePlan.NONE, Long.MAX_VALUE, folding -> {
            throw new IllegalStateException("a load that shares nothing has nothing to fold");
        }));
    }

    /**
     * What a build compares itself with.
     *
     * @param repository the location of that
     * @param mostBytes that the version may have
     */
    public record Sharing(String repository, DifferencePlan plan, long mostBytes, Layers.Folder folder) {}

    /** As {@link #from(Source, Input)}, and counts what changes. Damage to the live version only keeps it from doing that. */
    public Built from(Source source, Input input, Sharing sharing) {
        try {
            return attempt(source, input, sharing);
        } catch (FastLoadException e) {
            if (e.code() != ErrorCode.VERSION_DAMAGED || sharing.plan.table() == null) {
                throw e;
            }
            progress.note("Cannot compare with the live version, so the job runs again without: " + e.problem());
            return attempt(
                    source,
                    input,
                    new Sharing(
                            sharing.repository,
                            DifferencePlan.whole("the live version's files are damaged or cannot be read"),
                            sharing.mostBytes,
                            sharing.folder));
        }
    }

    private Built attempt(Source source, Input input, Sharing sharing) {
        engine.requireReach(destination.folder());
        Built built;
        try {
            built = run(input, sharing);
        } catch (FastLoadException e) {
            // A file that is being rewritten looks corrupt, and then a retry does help.
            if (e.fault() == Fault.DATA) {
                source.requireUnchanged(input);
            }
            throw e;
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot run the job", e);
        } catch (InterruptedException e) {
            throw FastLoadException.interrupted();
        }
        source.requireUnchanged(input);

        return built;
    }

    private Built run(Input input, Sharing sharing) throws IOException, InterruptedException {
        Path folder = new Path(destination.folder());
        FileSystem fileSystem = folder.getFileSystem(configuration);
        // A first try that ended in a detour may have left files.
        fileSystem.delete(folder, true);
        Recipe recipe = Recipe.of(rules, input, keyPattern).storedAs(destination.layout());
        Report first = engine.run(input, recipe, comparedWith(sharing.plan.table(), sharing), progress);
        requireAgreement(
                first.tally(), ErrorCode.DUPLICATE_KEYS, "duplicate keys: ", "rows with different values", advice());
        PassRuns table = new PassRuns(first, recipe, destination.expiresAt(), sharing.plan.table(), sharing.folder);
        if (recipe.next().isEmpty()) {
            keepWithinLimit(List.of(table), sharing);
            return Built.of(
                    input,
                    recipe,
                    first,
                    null,
                    new Built.Runs(table.runs(), List.of(), written(first, table, sharing)));
        }
        Comparison indexes = table.wholeBecause() == null ? sharing.plan.indexes() : null;
        Input handedOver = HandoverFormat.inputIn(folder, Set.copyOf(first.handovers())::contains, configuration);
        Report second = engine.run(
                handedOver,
                recipe.next().get(),
                comparedWith(indexes, sharing),
                progress.as(recipe.pass().next().orElseThrow().stage().word()));
        requireAgreement(
                second.tally(),
                ErrorCode.INDEX_CLASH,
                "a unique index has a clash: ",
                "more than one row",
                "Correct the rows, or take unique off the index, so that its keys are sets");
        long given =
                first.handedOver().values().stream().mapToLong(Long::longValue).sum();
        long kept = recipe.handsOverIndexKeys()
                ? second.tally().members()
                : second.files().stream().mapToLong(SstFile::keys).sum();
        checkState(given == kept, "the first job handed over %s records, and the second has %s", given, kept);
        for (InputFile file : handedOver.files()) {
            fileSystem.delete(new Path(file.path()), false);
        }
        PassRuns others = new PassRuns(second, recipe.next().get(), destination.expiresAt(), indexes, sharing.folder);
        keepWithinLimit(List.of(table, others), sharing);
        Written written = written(first, table, sharing);
        return Built.of(
                input,
                recipe,
                first,
                second,
                recipe.handsOverIndexKeys()
                        ? new Built.Runs(table.runs(), others.runs(), written)
                        : new Built.Runs(others.runs(), List.of(), written));
    }

    /** What shared files hold besides must not fail a check that the whole load would pass. */
    private static void keepWithinLimit(List<PassRuns> passes, Sharing sharing) {
        Comparison comparison = sharing.plan.table();
        long kept = comparison == null
                ? 0
                : comparison.kept().stream().mapToLong(SortedRun::bytes).sum();
        if (passes.stream().mapToLong(PassRuns::bytes).sum() + kept > sharing.mostBytes) {
            passes.forEach(pass ->
                    pass.makeWhole("with the files that it would share, the version would be over checks.max_bytes"));
        }
    }

    private Written written(Report first, PassRuns table, Sharing sharing) {
        return Written.of(
                destination.compression(),
                sharing.plan.table() == null ? null : first.compared().changes(),
                table.wholeBecause() == null ? sharing.plan.wholeBecause() : table.wholeBecause(),
                first.firstKey(),
                first.tally().columns().stream().map(ColumnTally::profile).toList());
    }

    private Destination comparedWith(@Nullable Comparison comparison, Sharing sharing) {
        return destination.comparedWith(
                comparison == null
                        ? null
                        : new Reference(sharing.repository, destination.table(), comparison, List.of()));
    }

    private String advice() {
        return (rules.gather() == null ? "Make the key unique" : "Correct the rows")
                + ", or pick a winner with duplicates: {keep: highest, by: COLUMN}";
    }

    private static void requireAgreement(Tally tally, ErrorCode code, String trouble, String have, String advice) {
        if (tally.conflicts() > 0) {
            throw new FastLoadException(
                    code,
                    trouble + tally.conflicts() + (tally.conflicts() == 1 ? " key has " : " keys have ") + have + "\n"
                            + tally.conflictExamples().stream()
                                    .limit(CONFLICTS_SHOWN)
                                    .map(example -> "  " + example + "\n")
                                    .collect(joining())
                            + advice);
        }
    }
}
