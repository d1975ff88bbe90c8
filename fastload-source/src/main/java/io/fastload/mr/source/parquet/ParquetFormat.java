package io.fastload.mr.source.parquet;

import io.fastload.mr.source.FileFormat;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.Slice;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.mr.source.internal.HiveReader;
import io.fastload.mr.source.internal.NumberedRows;
import io.fastload.mr.source.internal.SelfDescribing;
import io.fastload.mr.source.internal.SelfDescribing.Outline;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * @param hive how the Hive that owns the file reads times, or null for a file that is in no table
 * @param width how many of the table's columns the file's partition has. Hive gives NULL for the others, even if the file holds them
 */
public record ParquetFormat(@Nullable HiveTimes hive, int width) implements FileFormat, SelfDescribing {
    /**
     * What Hive assumes about a file that does not say how its times were written.
     *
     * @param zone the time zone of HiveServer2
     */
    public record HiveTimes(
            String zone, boolean skipsForeignFiles, boolean legacyZones, boolean prolepticDates, HiveReader reader) {
        public HiveTimes(String zone, boolean skipsForeignFiles, boolean legacyZones, boolean prolepticDates) {
            this(zone, skipsForeignFiles, legacyZones, prolepticDates, HiveReader.HIVE_4);
        }
    }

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
        return open(slice, columns, stored -> Type::getName, configuration);
    }

    /** For a file of a table whose columns may have been renamed. There is a reference for each of them. */
    public NumberedRows openFields(Slice slice, Projection columns, List<FieldRef> refs, Configuration configuration)
            throws IOException {
        return open(
                slice,
                new Projection(columns.schema(), columns.wanted(), false),
                stored -> FieldNames.of(stored, columns.schema().columns(), refs),
                configuration);
    }

    private NumberedRows open(
            Slice slice,
            Projection columns,
            Function<MessageType, Function<Type, String>> naming,
            Configuration configuration)
            throws IOException {
        ParquetFileReader file = ParquetFiles.open(slice, configuration);
        try {
            return new ParquetRows(
                    file,
                    this,
                    slice,
                    columns,
                    naming.apply(file.getFileMetaData().getSchema()));
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public Outline outline(InputFile file, Configuration configuration) throws IOException {
        return ParquetFiles.outline(file.path(), configuration);
    }

    @Override
    public Object schemaKey(InputFile file, Configuration configuration) throws IOException {
        Optional<List<SchemaElement>> schema = FooterSchema.of(file, configuration);
        return schema.isPresent() ? schema.get() : outline(file, configuration).columns();
    }

    public static Schema schemaOf(String path, Configuration configuration) {
        return ParquetFiles.schemaOf(path, configuration);
    }
}
