package io.fastload.mr.source.parquet;

import com.google.common.primitives.Ints;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Schema;
import java.util.Arrays;
import java.util.SortedMap;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** The lists, maps and structs of a file's rows, which the library assembles a row at a time. */
final class NestedColumns extends RecordMaterializer<Boolean> {
    private final int[] columns;
    private final Cell[] cells;
    private final GroupConverter root;
    private final MessageColumnIO columnIo;
    private @Nullable RecordReader<Boolean> records;

    /** @param columnOfField places in a row, by those in the file */
    NestedColumns(FileMetaData file, SortedMap<Integer, Integer> columnOfField, Schema schema, Assembly assembly) {
        MessageType stored = file.getSchema();
        MessageType requested = new MessageType(
                stored.getName(),
                columnOfField.keySet().stream().map(stored::getType).toList());
        columns = Ints.toArray(columnOfField.values());
        cells = Assembly.cells(columns.length);
        root = assembly.fields(
                requested,
                Arrays.stream(columns)
                        .mapToObj(column -> schema.column(column).type())
                        .toList(),
                cells,
                () -> {});
        columnIo = new ColumnIOFactory(file.getCreatedBy()).getColumnIO(requested, stored, true);
    }

    void start(PageReadStore group) {
        records = columns.length == 0 ? null : columnIo.getRecordReader(group, this);
    }

    void next(Row row) {
        if (records != null) {
            records.read();
        }
        for (int i = 0; i < columns.length; i++) {
            row.cell(columns[i]).set(cells[i]);
        }
    }

    @Override
    public Boolean getCurrentRecord() {
        return true;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }
}
