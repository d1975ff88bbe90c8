package io.fastload.mr.source.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pages of every encoding that parquet-java writes, which end at other rows in each column. */
class PageDecodingTest {
    private static final int ROWS = 3000;
    private static final MessageType TYPE = MessageTypeParser.parseMessageType("""
            message m { required int64 id; optional int32 few; optional int64 many; optional float f; optional double d; optional boolean b;
              optional binary s (STRING); optional fixed_len_byte_array(4) fixed; repeated int32 list; optional int32 never; }""");

    @ParameterizedTest
    @CsvSource({"PARQUET_1_0,true,false", "PARQUET_1_0,false,false", "PARQUET_2_0,true,false", "PARQUET_2_0,false,true"
    })
    void everyValueComesBack(WriterVersion version, boolean dictionary, boolean split, @TempDir Path folder)
            throws IOException {
        Path path = folder.resolve("t.parquet");
        SplittableRandom random = new SplittableRandom(1);
        List<List<String>> written = new ArrayList<>();
        try (ParquetWriter<Group> out = ExampleParquetWriter.builder(new LocalOutputFile(path))
                .withType(TYPE)
                .withWriterVersion(version)
                .withDictionaryEncoding(dictionary)
                .withByteStreamSplitEncoding(split)
                .withDictionaryPageSize(3000)
                .withPageSize(700)
                .withMinRowCountForPageSizeCheck(7)
                .withRowGroupSize(40_000L)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build()) {
            for (long id = 0; id < ROWS; id++) {
                Group row = new SimpleGroup(TYPE).append("id", id);
                written.add(fill(row, id, random));
                out.write(row);
            }
        }
        assertThat(read(path)).isEqualTo(written);
    }

    /** NULLs come singly, in long runs, and not at all. */
    private static List<String> fill(Group row, long id, SplittableRandom random) {
        List<Object> values = Arrays.asList(
                id,
                random.nextInt(9) - 4,
                random.nextLong(),
                random.nextInt(999) / 8f,
                random.nextInt(9999) / 16.0,
                random.nextBoolean(),
                "w".repeat(random.nextInt(3)) + random.nextInt(50),
                String.valueOf(1000 + random.nextInt(300)),
                "[" + id + "]",
                null);
        for (int i = 1; i < 8; i++) {
            if (random.nextInt(4) < id / 400 % 3 * 2) {
                values.set(i, null);
                continue;
            }
            switch (i) {
                case 1 -> row.add(i, (int) values.get(i));
                case 2 -> row.add(i, (long) values.get(i));
                case 3 -> row.add(i, (float) values.get(i));
                case 4 -> row.add(i, (double) values.get(i));
                case 5 -> row.add(i, (boolean) values.get(i));
                default -> row.add(i, (String) values.get(i));
            }
        }
        row.add("list", (int) id);
        return Lists.transform(values, String::valueOf);
    }

    private static List<List<String>> read(Path path) throws IOException {
        Configuration configuration = new Configuration();
        Schema schema = ParquetFormat.schemaOf(path.toString(), configuration);
        ParquetFormat format = new ParquetFormat(null, schema.size());
        List<Integer> columns = IntStream.range(0, schema.size()).boxed().toList();
        List<List<String>> rows = new ArrayList<>();
        Row row = new Row(schema.size());
        try (RowReader reader = format.open(
                new InputFile(path.toString(), Files.size(path), 0, format, List.of()).whole(),
                new Projection(schema, columns, true),
                configuration)) {
            while (reader.next(row)) {
                rows.add(columns.stream()
                        .map(row::cell)
                        .map(cell -> cell.isNull() ? "null" : cell.text())
                        .toList());
            }
        }
        return rows;
    }
}
