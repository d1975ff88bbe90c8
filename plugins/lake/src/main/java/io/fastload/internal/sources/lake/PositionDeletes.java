package io.fastload.internal.sources.lake;

import io.fastload.mr.source.Slice;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.rules.text.ValueText;
import io.fastload.rules.type.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Rows that a file lists by their data file and their place in it.
 *
 * @param dataFile as the table's records spell it
 */
public record PositionDeletes(DeleteFile file, String dataFile) implements Deletes {
    private static final Schema COLUMNS = Schema.parse("file_path string, pos bigint");

    /** Iceberg's specification reserves these ids. */
    private static final List<FieldRef> FIELDS = List.of(
            new FieldRef(2_147_483_546, List.of("file_path"), List.of()),
            new FieldRef(2_147_483_545, List.of("pos"), List.of()));

    private record ByFile(Map<String, Roaring64NavigableMap> rows) {}

    @Override
    public Test open(Slice slice, Configuration configuration) {
        ByFile all = file.summary(
                COLUMNS,
                FIELDS,
                ByFile.class,
                () -> new ByFile(new HashMap<>()),
                (summary, row) -> summary.rows
                        .computeIfAbsent(row.cell(0).text(), name -> new Roaring64NavigableMap())
                        .addLong(ValueText.readInteger(row.cell(1))),
                configuration);
        return all.rows.getOrDefault(dataFile, new Roaring64NavigableMap())::contains;
    }

    @Override
    public List<String> paths() {
        return List.of(file.path());
    }
}
