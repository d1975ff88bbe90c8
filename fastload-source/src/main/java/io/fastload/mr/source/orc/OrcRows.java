package io.fastload.mr.source.orc;

import com.google.common.collect.Lists;
import io.fastload.mr.source.ColumnMatch;
import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.Slice;
import io.fastload.mr.source.internal.batch.ColumnBatch;
import io.fastload.rules.BadRowException;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;

/** The rows of the stripes that start in a slice, decoded a batch at a time and only for the wanted columns. */
final class OrcRows implements RowReader {
    /** @param field the column's place in the file, or -1 if the file is older than the column */
    private record Target(int column, String name, int field, OrcValue value) {}

    private final Reader file;
    private final List<OrcColumn> plain = new ArrayList<>();
    private final ColumnBatch copied;
    private final Target[] targets;
    private final VectorizedRowBatch batch;
    private final RecordReader stripes;
    private final long rowsBefore;
    private final double bytesPerRow;
    private int inBatch;
    private long rows;

    OrcRows(Reader file, OrcFormat format, OrcTimes times, Slice slice, Projection columns) throws IOException {
        this.file = file;
        TypeDescription root = file.getSchema();
        List<String> names = root.getFieldNames();
        boolean byPosition = format.byPosition() || ColumnMatch.areNameless(names);
        if (!byPosition && format.conversion() == Conversion.AS_DECLARED) {
            columns.requireKnown(names, slice.file().path());
        }
        boolean[] include = new boolean[root.getMaximumId() + 1];
        include[0] = true;
        List<Target> others = new ArrayList<>();
        for (int index : columns.wanted()) {
            Column column = columns.schema().column(index);
            int field = byPosition ? index : ColumnMatch.find(names, column.name());
            if (field < 0 || field >= names.size()) {
                others.add(new Target(index, column.name(), -1, OrcValue.ABSENT));
                continue;
            }
            TypeDescription stored = root.getChildren().get(field);
            Arrays.fill(include, stored.getId(), stored.getMaximumId() + 1, true);
            OrcColumn.of(stored, field, column.type(), index)
                    .ifPresentOrElse(
                            plain::add,
                            () -> others.add(new Target(
                                    index,
                                    column.name(),
                                    field,
                                    OrcValue.of(stored, column.type(), format.conversion(), times))));
        }
        targets = others.toArray(Target[]::new);
        copied = new ColumnBatch(Lists.transform(plain, OrcColumn::values));
        batch = root.createRowBatch();
        rowsBefore = file.getStripes().stream()
                .filter(stripe -> stripe.getOffset() < slice.start())
                .mapToLong(StripeInformation::getNumberOfRows)
                .sum();
        bytesPerRow = (double) slice.file().bytes() / Math.max(1, file.getNumberOfRows());
        stripes = file.rows(file.options().range(slice.start(), slice.length()).include(include));
    }

    @Override
    public boolean next(Row row) throws IOException {
        while (inBatch >= batch.size) {
            inBatch = 0;
            if (!stripes.nextBatch(batch)) {
                return false;
            }
            plain.forEach(column -> column.read(batch));
        }
        int at = inBatch++;
        rows++;
        copied.copy(at, row);
        for (Target target : targets) {
            try {
                target.value().read(batch.cols[Math.max(target.field(), 0)], at, row.cell(target.column()));
            } catch (BadRowException e) {
                throw e.inColumn(target.name());
            }
        }
        return true;
    }

    @Override
    public String position() {
        return "row " + (rowsBefore + rows);
    }

    @Override
    public long consumed() {
        return (long) (rows * bytesPerRow);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            stripes.close();
        }
    }
}
