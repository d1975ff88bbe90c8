package io.fastload.internal.sources.lake.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.mr.source.internal.lake.LakeSource;
import io.fastload.mr.source.internal.lake.LakeSpec;
import io.fastload.mr.source.internal.lake.LakeTable;
import io.fastload.rules.condition.Condition;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.row.Row;
import io.fastload.rules.template.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Spark does not write, from Iceberg's own writers. */
class IcebergTableTest {
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.required(1, "id", Types.IntegerType.get()),
            Types.NestedField.optional(2, "kind", Types.StringType.get()),
            Types.NestedField.optional(3, "n", Types.IntegerType.get()));

    private final Configuration configuration = new Configuration();
    private final Random random = new Random(1);
    private Table table;

    @BeforeEach
    void create(@TempDir Path folder) {
        table = new HadoopTables(configuration)
                .create(SCHEMA, PartitionSpec.unpartitioned(), Map.of("format-version", "3"), folder.toString());
    }

    @Test
    void equalityDeletesApplyToEarlierRowsEvenAfterTheirColumnIsPromotedOrDropped() throws IOException {
        for (int round = 0; round < 4; round++) {
            append(round * 50);
            delete(SCHEMA.select("id"), 20);
            delete(SCHEMA.select("kind", "n"), 3);
        }
        table.updateSchema().updateColumn("id", Types.LongType.get()).commit();
        List<String> expected = new ArrayList<>();
        try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
            rows.forEach(row -> expected.add(row.getField("id") + " " + row.getField("n") + " 7"));
        }
        table.updateSchema().deleteColumn("kind").commit();
        table.updateSchema()
                .addColumn("later", Types.IntegerType.get(), Literal.of(7))
                .commit();

        assertThat(rowsOf(open(), null)).hasSizeBetween(100, 350).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void skippingFilesNeverLosesARow() throws IOException {
        for (int file = 0; file < 5; file++) {
            append(file * 100);
        }
        LakeTable lake = open();
        List<String> tests = List.of(
                "id < 200",
                "id >= 299.5",
                "150 > id",
                "id != 7",
                "id == 300",
                "id <= 1e12",
                "kind is null",
                "kind > 'k1'",
                "n == id",
                "not n is null");
        int skipped = 0;
        for (int round = 0; round < 60; round++) {
            String where = "%s(%s %s %s)"
                    .formatted(
                            random.nextBoolean() ? "not " : "",
                            tests.get(random.nextInt(tests.size())),
                            random.nextBoolean() ? "and" : "or",
                            tests.get(random.nextInt(tests.size())));
            Condition condition = Condition.compile(where, new Scope("column", lake.schema()));
            List<LakeTable.File> kept = lake.files(condition.clause(), List.of(0, 1, 2));
            assertThat(rowsOf(kept, lake, condition))
                    .as(where)
                    .containsExactlyInAnyOrderElementsOf(rowsOf(lake, condition));
            skipped += 5 - kept.size();
        }
        assertThat(skipped).isGreaterThan(30);
    }

    @Test
    void aPartitionCanBeChosenAfterAnotherFieldIsAdded() {
        table.updateSpec().addField("kind").commit();
        addTo("kind=a");
        addTo("kind=b");
        table.updateSpec().addField("n").commit();
        addTo("kind=b/n=1");

        assertThat(plan("kind", List.of()).files())
                .extracting(InputFile::path)
                .hasSize(2)
                .allMatch(path -> path.contains("kind=b"));
        assertThatThrownBy(() -> plan("n", List.of("1"))).hasMessageContaining("not partitioned by n");
    }

    @Test
    void whatCannotBeReadIsRefusedByName() throws IOException {
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath(table.location() + "/data/a.orc")
                        .withFormat(FileFormat.ORC)
                        .withFileSizeInBytes(9)
                        .withRecordCount(1)
                        .build())
                .commit();
        assertThatThrownBy(() -> open().files(Clause.ANY_ROW, List.of()))
                .isInstanceOf(DetourException.class)
                .hasMessageContaining("ORC");

        Path metadata = Path.of(table.location(), "metadata");
        Files.writeString(
                metadata.resolve("v3.metadata.json"),
                Files.readString(metadata.resolve("v2.metadata.json"))
                        .replaceFirst("\"format-version\" ?: ?3", "\"format-version\":9"));
        assertThatThrownBy(this::open).isInstanceOf(DetourException.class).hasMessageContaining("version 9");

        Files.copy(
                metadata.resolve("v2.metadata.json"),
                metadata.resolve("00004-" + UUID.randomUUID() + ".metadata.json"));
        assertThatThrownBy(this::open).hasMessageContaining("belongs to a catalog");
    }

    private void addTo(String partition) {
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath(table.location() + "/" + partition + "/a.parquet")
                        .withPartitionPath(partition)
                        .withFileSizeInBytes(9)
                        .withRecordCount(1)
                        .build())
                .commit();
    }

    private Input plan(String column, List<String> values) {
        RuleSpec rules = new RuleSpec(
                "${id}", RuleSpec.Shape.TEXT, "-", List.of(), null, null, null, List.of(), null, List.of());
        return new LakeSource(
                        new LakeSpec(LakeFormat.ICEBERG, "t", Map.of(column, values), null),
                        table::location,
                        file -> {},
                        configuration)
                .plan(new Demand(rules, Map.of(), false));
    }

    private LakeTable open() throws IOException {
        return new IcebergReader().open(table.location(), null, configuration);
    }

    private List<String> rowsOf(LakeTable lake, @Nullable Condition where) throws IOException {
        return rowsOf(lake.files(Clause.ANY_ROW, List.of(0, 1, 2)), lake, where);
    }

    private List<String> rowsOf(List<LakeTable.File> files, LakeTable lake, @Nullable Condition where)
            throws IOException {
        List<String> found = new ArrayList<>();
        Row row = new Row(3);
        for (InputFile file : Lists.transform(files, LakeTable.File::input)) {
            try (RowReader rows = file.format()
                    .open(file.whole(), new Projection(lake.schema(), List.of(0, 1, 2), true), configuration)) {
                while (rows.next(row)) {
                    if (where == null || where.holdsFor(row)) {
                        found.add(IntStream.range(0, 3)
                                .mapToObj(row::cell)
                                .map(cell -> cell.isNull() ? "null" : cell.text())
                                .collect(Collectors.joining(" ")));
                    }
                }
            }
        }
        return found;
    }

    private void append(int firstId) throws IOException {
        DataWriter<Record> writer = Parquet.writeData(newFile())
                .forTable(table)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            IntStream.range(firstId, firstId + 100).forEach(id -> writer.write(record(SCHEMA, id)));
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
    }

    private void delete(Schema columns, int rows) throws IOException {
        EqualityDeleteWriter<Record> writer = Parquet.writeDeletes(newFile())
                .forTable(table)
                .rowSchema(columns)
                .createWriterFunc(GenericParquetWriter::create)
                .equalityFieldIds(Lists.transform(columns.columns(), Types.NestedField::fieldId))
                .buildEqualityWriter();
        try (writer) {
            random.ints(rows, 0, 250).boxed().toList().forEach(id -> writer.write(record(columns, id)));
        }
        table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }

    private Record record(Schema columns, int id) {
        Record record = GenericRecord.create(columns);
        for (Types.NestedField field : columns.columns()) {
            int choice = random.nextInt(5);
            record.setField(
                    field.name(),
                    field.name().equals("id")
                            ? (Object) id
                            : choice == 0 ? null : field.name().equals("n") ? (Object) choice : "k" + choice);
        }
        return record;
    }

    private OutputFile newFile() {
        return table.io().newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".parquet");
    }
}
