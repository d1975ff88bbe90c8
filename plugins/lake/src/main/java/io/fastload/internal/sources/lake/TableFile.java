package io.fastload.internal.sources.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import io.fastload.mr.source.FileFormat;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.Slice;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.mr.source.internal.NumberedRows;
import io.fastload.mr.source.parquet.ParquetFormat;
import io.fastload.rules.BadRowException;
import io.fastload.rules.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * A Parquet file of a table, without the rows that have been deleted from it.
 *
 * @param fields one for each of the table's columns
 * @param constants by a column's position, its printed value if the file lacks it
 */
public record TableFile(List<FieldRef> fields, Map<Integer, String> constants, List<Deletes> deletes)
        implements FileFormat {
    static final ParquetFormat PARQUET = new ParquetFormat(null, Integer.MAX_VALUE);

    @Override
    public boolean splits(String path) {
        return true;
    }

    @Override
    public boolean isColumnar() {
        return true;
    }

    @Override
    public RowReader open(Slice slice, Projection columns, Configuration configuration) throws IOException {
        Closer opened = Closer.create();
        try {
            List<Deletes.Test> tests = new ArrayList<>();
            for (Deletes each : deletes) {
                tests.add(opened.register(each.open(slice, configuration)));
            }
            NumberedRows rows = opened.register(PARQUET.openFields(slice, columns, fields, configuration));
            return new Rows(rows, tests.toArray(Deletes.Test[]::new), opened);
        } catch (IOException | RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    private final class Rows implements RowReader {
        private final NumberedRows rows;
        private final Deletes.Test[] tests;
        private final Closer opened;
        private final int[] filled;
        private final byte[][] values;

        Rows(NumberedRows rows, Deletes.Test[] tests, Closer opened) {
            this.rows = rows;
            this.tests = tests;
            this.opened = opened;
            filled = Arrays.stream(rows.absent()).filter(constants::containsKey).toArray();
            values = Arrays.stream(filled)
                    .mapToObj(column -> requireNonNull(constants.get(column)).getBytes(UTF_8))
                    .toArray(byte[][]::new);
        }

        @Override
        public boolean next(Row row) throws IOException {
            while (true) {
                try {
                    if (!rows.next(row)) {
                        return false;
                    }
                } catch (BadRowException e) {
                    if (isDeleted()) {
                        continue;
                    }
                    throw e;
                }
                if (!isDeleted()) {
                    for (int i = 0; i < filled.length; i++) {
                        row.cell(filled[i]).set(values[i]);
                    }
                    return true;
                }
            }
        }

        @Override
        public void expectAtMost(long most) {
            if (tests.length == 0) {
                rows.expectAtMost(most);
            }
        }

        @Override
        public String position() throws IOException {
            return rows.position();
        }

        @Override
        public long consumed() {
            return rows.consumed();
        }

        @Override
        public void close() throws IOException {
            opened.close();
        }

        private boolean isDeleted() throws IOException {
            boolean deleted = false;
            for (Deletes.Test test : tests) {
                deleted |= test.isDeleted(rows.number());
            }
            return deleted;
        }
    }
}
