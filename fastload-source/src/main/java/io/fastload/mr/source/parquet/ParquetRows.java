package io.fastload.mr.source.parquet;

import com.google.common.collect.Lists;
import io.fastload.mr.source.ColumnMatch;
import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.Slice;
import io.fastload.mr.source.internal.NumberedRows;
import io.fastload.mr.source.internal.batch.ColumnBatch;
import io.fastload.rules.row.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** The rows of the row groups whose middle is in a slice, decoded a batch at a time and only for the wanted columns. */
final class ParquetRows implements NumberedRows {
    /** Few enough that a wide table's batch stays in the processor's cache. */
    private static final int BATCH_ROWS = 256;

    private final ParquetFileReader file;
    private final Assembly assembly;
    private final List<FlatColumn> flat = new ArrayList<>();
    private final List<ColumnDescriptor> descriptors = new ArrayList<>();
    private final ColumnBatch batch;
    private final NestedColumns nested;
    private final int[] absent;
    private final boolean readsAny;
    private final double bytesPerRow;
    private final List<ColumnChunk> chunks = new ArrayList<>();
    private int inBatch;
    private int batchRows;
    private int groups;
    private long leftInGroup;
    private long rowInFile;
    private long rows;
    private long mostRows = Long.MAX_VALUE;

    ParquetRows(
            ParquetFileReader file,
            ParquetFormat format,
            Slice slice,
            Projection columns,
            Function<Type, String> naming) {
        this.file = file;
        MessageType stored = file.getFileMetaData().getSchema();
        List<String> names = stored.getFields().stream().map(naming).toList();
        boolean byPosition = format.hive() == null && ColumnMatch.areNameless(names);
        if (format.hive() == null && !byPosition) {
            columns.requireKnown(names, slice.file().path());
        }
        SortedMap<Integer, Integer> columnOfField = new TreeMap<>();
        for (int column : columns.wanted()) {
            int field = byPosition
                    ? column
                    : ColumnMatch.find(names, columns.schema().column(column).name());
            if (field >= 0 && field < names.size() && column < format.width()) {
                columnOfField.put(field, column);
            }
        }
        readsAny = !columnOfField.isEmpty();
        absent = columns.wanted().stream()
                .filter(column -> !columnOfField.containsValue(column))
                .mapToInt(column -> column)
                .toArray();
        assembly = new Assembly(
                format.hive() == null ? Conversion.AS_DECLARED : Conversion.AS_HIVE,
                new ParquetTimes(file.getFileMetaData(), format.hive()),
                naming);
        SortedMap<Integer, Integer> ofNested = new TreeMap<>();
        columnOfField.forEach((field, column) -> {
            Type type = stored.getType(field);
            if (type.isPrimitive() && !type.isRepetition(Type.Repetition.REPEATED)) {
                flat.add(new FlatColumn(
                        type.asPrimitiveType(), columns.schema().column(column).type(), column, assembly, BATCH_ROWS));
                descriptors.add(stored.getColumnDescription(new String[] {type.getName()}));
            } else {
                ofNested.put(field, column);
            }
        });
        batch = new ColumnBatch(Lists.transform(flat, FlatColumn::values));
        nested = new NestedColumns(file.getFileMetaData(), ofNested, columns.schema(), assembly);
        file.setRequestedSchema(new MessageType(
                stored.getName(),
                columnOfField.keySet().stream().map(stored::getType).toList()));
        bytesPerRow = (double) file.getRowGroups().stream()
                        .mapToLong(BlockMetaData::getCompressedSize)
                        .sum()
                / Math.max(1, file.getRecordCount());
    }

    @Override
    public boolean next(Row row) throws IOException {
        if (inBatch == batchRows && !readBatch()) {
            return false;
        }
        rowInFile++;
        rows++;
        batch.copy(inBatch++, row);
        nested.next(row);
        assembly.throwIfBad();
        for (int column : absent) {
            row.cell(column).setNull();
        }
        return true;
    }

    @Override
    public void expectAtMost(long rows) {
        mostRows = rows;
    }

    /** A batch ends where any column's page does. Returns false at the end. */
    private boolean readBatch() throws IOException {
        while (leftInGroup == 0) {
            if (groups == file.getRowGroups().size()) {
                return false;
            }
            BlockMetaData group = file.getRowGroups().get(groups++);
            leftInGroup = group.getRowCount();
            rowInFile = Math.max(rowInFile, group.getRowIndexOffset());
            if (leftInGroup > 0) {
                start(groups - 1);
            }
        }
        int size = (int) Math.min(BATCH_ROWS, leftInGroup);
        for (ColumnChunk chunk : chunks) {
            size = Math.min(size, chunk.available());
        }
        for (int i = 0; i < chunks.size(); i++) {
            flat.get(i).read(chunks.get(i), size);
        }
        leftInGroup -= size;
        batchRows = size;
        inBatch = 0;
        return true;
    }

    private void start(int group) throws IOException {
        chunks.clear();
        PageReadStore pages = pagesOf(group);
        nested.start(pages);
        for (ColumnDescriptor column : descriptors) {
            chunks.add(new ColumnChunk(
                    column, pages.getPageReader(column), file.getFileMetaData().getCreatedBy()));
        }
    }

    /** A row group is read whole, unless few rows are wanted and the file says where their pages are. */
    private PageReadStore pagesOf(int group) throws IOException {
        boolean part = mostRows < leftInGroup
                && readsAny
                && file.getRowGroups().get(group).getColumns().stream()
                        .allMatch(column -> column.getOffsetIndexReference() != null);
        return part ? file.readFilteredRowGroup(group, RowRanges.createSingle(mostRows)) : file.readRowGroup(group);
    }

    @Override
    public long number() {
        return rowInFile - 1;
    }

    @Override
    public int[] absent() {
        return absent.clone();
    }

    @Override
    public String position() {
        return "row " + rowInFile;
    }

    @Override
    public long consumed() {
        return (long) (rows * bytesPerRow);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
