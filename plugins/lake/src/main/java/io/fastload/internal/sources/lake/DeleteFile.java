package io.fastload.internal.sources.lake;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.mr.source.internal.NumberedRows;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** A Parquet file of Iceberg's that lists deleted rows. */
public record DeleteFile(String path, long bytes) {
    /** One such file often covers many data files. */
    private static final Cache<List<Object>, Object> READ = CacheBuilder.newBuilder()
            .softValues()
            .expireAfterAccess(Duration.ofMinutes(5))
            .build();

    /** Puts each of its rows into a summary, which is kept for the next caller. */
    <T> T summary(
            Schema columns,
            List<FieldRef> fields,
            Class<T> type,
            Supplier<T> empty,
            BiConsumer<T, Row> add,
            Configuration configuration) {
        try {
            return type.cast(READ.get(List.of(this, columns, fields), () -> {
                T summary = empty.get();
                Row row = new Row(columns.size());
                try (NumberedRows rows = TableFile.PARQUET.openFields(
                        new InputFile(path, bytes, 0, TableFile.PARQUET, List.of()).whole(),
                        allOf(columns),
                        fields,
                        configuration)) {
                    if (rows.absent().length > 0) {
                        throw new IOException("it lacks the column "
                                + columns.column(rows.absent()[0]).name());
                    }
                    while (rows.next(row)) {
                        add.accept(summary, row);
                    }
                }
                return summary;
            }));
        } catch (ExecutionException | UncheckedExecutionException e) {
            throw SourceFiles.failure(path, e.getCause() instanceof Exception cause ? cause : e);
        }
    }

    static Projection allOf(Schema columns) {
        return new Projection(
                columns, IntStream.range(0, columns.size()).boxed().toList(), false);
    }
}
