package io.fastload.internal.sources.lake;

import com.google.common.base.Verify;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.Slice;
import io.fastload.rules.BadRowException;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * Rows that files list by the values of some columns. Those are read apart from the job's, which may not have them.
 *
 * @param values how the data file gives those columns
 */
public record EqualityDeletes(List<DeleteFile> files, Schema columns, TableFile values) implements Deletes {
    private record Keys(Set<ByteBuffer> all) {}

    @Override
    public Test open(Slice slice, Configuration configuration) throws IOException {
        List<Keys> deleted = files.stream()
                .map(file -> file.summary(
                        columns,
                        values.fields(),
                        Keys.class,
                        () -> new Keys(new HashSet<>()),
                        (keys, row) -> keys.all.add(keyOf(row)),
                        configuration))
                .toList();
        RowReader rows = values.open(slice, DeleteFile.allOf(columns), configuration);
        Row row = new Row(columns.size());
        return new Test() {
            @Override
            public boolean isDeleted(long number) throws IOException {
                try {
                    Verify.verify(rows.next(row), "the columns of the deletes have fewer rows than the others");
                } catch (BadRowException e) {
                    throw new IOException("cannot tell whether " + rows.position() + " is deleted: " + e.reason());
                }
                ByteBuffer key = keyOf(row);
                return deleted.stream().anyMatch(keys -> keys.all.contains(key));
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }

    @Override
    public List<String> paths() {
        return files.stream().map(DeleteFile::path).toList();
    }

    /** The printed values, each after its length. Here NULL equals NULL. */
    private ByteBuffer keyOf(Row row) {
        ByteArrayDataOutput key = ByteStreams.newDataOutput();
        for (int column = 0; column < columns.size(); column++) {
            Cell cell = row.cell(column);
            key.writeInt(cell.isNull() ? -1 : cell.length());
            if (!cell.isNull()) {
                key.write(cell.array(), cell.start(), cell.length());
            }
        }
        return ByteBuffer.wrap(key.toByteArray());
    }
}
