package io.fastload.mr.record;

import static java.util.Comparator.comparing;

import io.fastload.mr.internal.profile.ColumnTally;
import io.fastload.sst.Json;
import io.fastload.sst.manifest.BadRow;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.io.BytesWritable;

/**
 * What tasks made of their rows. It travels with the data, so it counts exactly the attempts whose data was used.
 *
 * @param rowsRead the rows that the job's condition let through, and the bad ones
 * @param conflicts the keys whose rows have different values and no rule to choose by
 * @param nulls how many good rows have a NULL in each watched column
 * @param members the rows that were kept in lists, sets and sorted sets
 * @param overLimit those that a limit left out of them
 * @param columns what the good rows had in each served column
 */
public record Tally(
        long slices,
        long rowsRead,
        long rowsFiltered,
        long rowsRejected,
        List<BadRow> badRows,
        long duplicates,
        long conflicts,
        List<String> conflictExamples,
        Map<String, Long> nulls,
        long members,
        long overLimit,
        List<ColumnTally> columns) {
    /** The shuffle's key for a tally. Those of blocks are their ranges' numbers. */
    public static final int KEY = -1;

    public static final int EXAMPLES = 20;
    public static final Tally NONE = new Tally(0, 0, 0, 0, List.of(), 0, 0, List.of());

    /** One that has seen no columns. */
    public Tally(
            long slices,
            long rowsRead,
            long rowsFiltered,
            long rowsRejected,
            List<BadRow> badRows,
            long duplicates,
            long conflicts,
            List<String> conflictExamples,
            Map<String, Long> nulls,
            long members,
            long overLimit) {
        this(
                slices,
                rowsRead,
                rowsFiltered,
                rowsRejected,
                badRows,
                duplicates,
                conflicts,
                conflictExamples,
                nulls,
                members,
                overLimit,
                List.of());
    }

    /** One that has seen no NULLs and no members. */
    public Tally(
            long slices,
            long rowsRead,
            long rowsFiltered,
            long rowsRejected,
            List<BadRow> badRows,
            long duplicates,
            long conflicts,
            List<String> conflictExamples) {
        this(
                slices,
                rowsRead,
                rowsFiltered,
                rowsRejected,
                badRows,
                duplicates,
                conflicts,
                conflictExamples,
                Map.of(),
                0,
                0);
    }

    /** Of a task that did its one share of a job, and read no rows. */
    public static Tally ofOneSlice() {
        return new Tally(1, 0, 0, 0, List.of(), 0, 0, List.of());
    }

    public static Tally read(BytesWritable json) throws IOException {
        return Json.read(json.copyBytes(), Tally.class);
    }

    public BytesWritable write() {
        return new BytesWritable(Json.write(this));
    }

    public Tally plus(Tally other) {
        // By length first, so that line 9 comes before line 10.
        Comparator<BadRow> inFileOrder = comparing(BadRow::file)
                .thenComparingInt(row -> row.position().length())
                .thenComparing(BadRow::position);
        Map<String, Long> bothNulls = new TreeMap<>(nulls);
        other.nulls.forEach((column, count) -> bothNulls.merge(column, count, Long::sum));
        return new Tally(
                slices + other.slices,
                rowsRead + other.rowsRead,
                rowsFiltered + other.rowsFiltered,
                rowsRejected + other.rowsRejected,
                Stream.concat(badRows.stream(), other.badRows.stream())
                        .sorted(inFileOrder)
                        .limit(EXAMPLES)
                        .toList(),
                duplicates + other.duplicates,
                conflicts + other.conflicts,
                Stream.concat(conflictExamples.stream(), other.conflictExamples.stream())
                        .limit(EXAMPLES)
                        .toList(),
                bothNulls,
                members + other.members,
                overLimit + other.overLimit,
                ColumnTally.plus(columns, other.columns));
    }
}
