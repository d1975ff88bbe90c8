package io.fastload.mr;

import static java.util.Objects.requireNonNull;

import io.fastload.mr.record.Recipe;
import io.fastload.mr.record.Tally;
import io.fastload.mr.reduce.Report;
import io.fastload.mr.source.Input;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.store.Pass;
import io.fastload.sst.manifest.Accounting;
import io.fastload.sst.manifest.SortedRun;
import io.fastload.sst.manifest.Written;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files that a load left in the version's folder, in key order, and what became of the rows.
 *
 * @param files those with the table's keys
 * @param content the same for two builds of the same keys and values
 * @param indexFiles null unless the table has indexes
 * @param memberFiles for a store that keeps them apart: those with the fields and members of the keys
 */
public record Built(
        Input input,
        List<SstFile> files,
        List<Long> slotKeys,
        long content,
        Tally tally,
        Accounting accounting,
        @Nullable Report indexFiles,
        List<SstFile> memberFiles,
        Runs runs) {
    /** The sorted runs that hold the load, as yet for no hour. They have any files that it shares with the live version too. */
    public record Runs(List<SortedRun> table, List<SortedRun> indexes, Written written) {}

    /** Of printed values that never expire, and that were compared with nothing. */
    public Built(
            Input input,
            List<SstFile> files,
            List<Long> slotKeys,
            long content,
            Tally tally,
            Accounting accounting,
            @Nullable Report indexFiles,
            List<SstFile> memberFiles) {
        this(
                input,
                files,
                slotKeys,
                content,
                tally,
                accounting,
                indexFiles,
                memberFiles,
                new Runs(
                        List.of(new SortedRun(files, 0, 0, null)),
                        indexFiles == null ? List.of() : List.of(new SortedRun(indexFiles.files(), 0, 0, null)),
                        Written.UNKNOWN));
    }

    /** @param second null if one job wrote it all */
    static Built of(Input input, Recipe recipe, Report first, @Nullable Report second, Runs runs) {
        boolean membersApart = recipe.pass() instanceof Pass.MembersApart;
        Report keys = membersApart ? requireNonNull(second) : first;
        SortedRun base = runs.table.get(0);
        boolean whole = runs.table.size() == 1;
        long keyCount = whole
                ? base.keys()
                : keys.slotKeys().values().stream().mapToLong(Long::longValue).sum();
        Report indexes = recipe.handsOverIndexKeys() ? requireNonNull(second) : null;
        Map<String, Accounting.Indexed> indexed = new LinkedHashMap<>();
        for (int keyspace = 1;
                indexes != null && keyspace <= recipe.rules().indexes().size();
                keyspace++) {
            long rows = first.handedOver().getOrDefault(keyspace, 0L);
            indexed.put(
                    recipe.rules().indexes().get(keyspace - 1).name(),
                    new Accounting.Indexed(indexes.indexKeys().getOrDefault(keyspace, 0L), rows, keyCount - rows));
        }
        Tally tally = first.tally();
        return new Built(
                input,
                keys.files(),
                keys.keysBySlot(),
                first.content() + (indexes == null ? 0 : indexes.content()),
                tally,
                new Accounting(
                        tally.rowsRead(),
                        tally.rowsRejected(),
                        tally.duplicates(),
                        keyCount,
                        keys.compared().partial().isEmpty() ? base.deletes() : 0,
                        tally.rowsFiltered(),
                        tally.badRows(),
                        tally.nulls(),
                        recipe.gathers() ? tally.members() : null,
                        tally.overLimit(),
                        indexed),
                indexes,
                membersApart ? first.files() : List.of(),
                runs);
    }
}
