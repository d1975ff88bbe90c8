package io.fastload.mr.record;

import io.fastload.mr.internal.profile.ColumnTally;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.rules.row.Row;
import java.util.List;
import java.util.Map;

/** Makes a record of each row that a reader fills in. It serves one thread. */
public abstract class Encoder {
    private final boolean gathers;

    Encoder(boolean gathers) {
        this.gathers = gathers;
    }

    /** The array that starts with the latest record. */
    public abstract byte[] record();

    public final int recordLength() {
        return RecordLayout.length(record(), 0);
    }

    /** What the latest record shares with all that must reach the same reducer. */
    public final byte[] key() {
        return gathers ? MemberRecord.key(record(), 0) : RecordLayout.key(record(), 0);
    }

    /** How many of the rows so far that gave a value had a NULL in each watched column. */
    public abstract Map<String, Long> nulls();

    /** What those rows had in each served column. */
    public List<ColumnTally> columns() {
        return List.of();
    }

    abstract Projection projection();

    /** The row for a reader of this file to fill. */
    abstract Row rowFor(InputFile file);

    /**
     * Makes the row's record, or returns false if the job's condition leaves the row out.
     *
     * @throws BadRowException if the rules cannot be applied to it
     */
    abstract boolean encode();
}
