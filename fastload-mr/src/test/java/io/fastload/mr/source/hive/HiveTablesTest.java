package io.fastload.mr.source.hive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.fastload.mr.Loads;
import io.fastload.mr.record.MappedRows;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.record.RowEncoder;
import io.fastload.mr.source.Conversion;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.FileFormat;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.PartitionValues;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.files.FilesSpec;
import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.mr.source.orc.OrcFormat;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.type.Schema;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Json;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Hive 4.0.1 wrote, read by their recorded metadata and compared with what its SELECT returned. */
class HiveTablesTest {
    private static final Path TABLES = Path.of("src/test/hive-tables").toAbsolutePath();
    private static final Map<String, String> SERVER_SETTINGS = Map.of(
            "system:user.timezone",
            "UTC",
            "orc.force.positional.evolution",
            "true",
            "hive.parquet.date.proleptic.gregorian.default",
            "false");

    private final TimeZone zone = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(zone);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "addcol_orc",
                "addcol_parquet",
                "addcol_text",
                "mixed_formats",
                "part_special",
                "types_orc",
                "types_parquet",
                "types_text",
                "types_text_escaped",
                "types_text_newline_unescaped",
                "tz_shanghai_orc",
                "tz_shanghai_parquet",
                "tz_shanghai_text",
                "union_subdirs"
            })
    void aDirectReadGivesWhatSelectDid(String name) throws IOException {
        for (String jvmZone : List.of("UTC", "America/Los_Angeles")) {
            TimeZone.setDefault(TimeZone.getTimeZone(jvmZone));
            Input input = plan(name);
            assertThat(read(input)).as(jvmZone).containsExactlyInAnyOrderElementsOf(expected(name, input.schema()));
        }
    }

    @ParameterizedTest
    @CsvSource({"acid_orc,it is transactional", "view_export,it is a view"})
    void whatOnlyHiveCanReadIsExported(String name, String reason) throws IOException {
        assertThatThrownBy(() -> plan(name)).isInstanceOf(DetourException.class).hasMessage(reason);
        Schema columns = Description.of(json(TABLES.resolve(name).resolve("describe_extended.json")))
                .columns();
        Input export = new Input(
                name,
                reason,
                columns,
                List.of(),
                files(TABLES.resolve(name).resolve("export"), new OrcFormat(Conversion.AS_HIVE, true), List.of()));
        assertThat(read(export)).containsExactlyInAnyOrderElementsOf(expected(name, columns));
    }

    @Test
    void theFilesOfATransactionalTableAreNeverReadAsPlainOrc() {
        FilesSpec files = new FilesSpec(
                "file:" + TABLES.resolve("acid_orc/data"), FilesSpec.Format.ORC, null, null, null, "UTF-8", Map.of());
        assertThatThrownBy(() -> Loads.rows(files, Loads.text("${id}", "${v}")))
                .isInstanceOf(FastLoadException.class)
                .hasMessageContaining("transactional");
    }

    @Test
    void namelessOrcColumnsAreTheDeclaredOnes() {
        FilesSpec files = new FilesSpec(
                "file:" + TABLES.resolve("acid_orc/export"),
                FilesSpec.Format.ORC,
                Schema.parse("id int, v string, added int"),
                null,
                null,
                "UTF-8",
                Map.of());
        assertThat(Loads.rows(files, Loads.text("${id}", "${v}:${added}")))
                .containsExactlyInAnyOrder("t:1=a:", "t:2=B:");
    }

    private static Input plan(String name) throws IOException {
        Path folder = TABLES.resolve(name);
        Description table = Description.of(json(folder.resolve("describe_extended.json")));
        DirectFormats.requirePlain(table);
        DirectFormats formats = new DirectFormats(
                table,
                IntStream.range(0, table.columns().size()).boxed().toList(),
                ReaderSettings.ofServer(setting -> Optional.ofNullable(SERVER_SETTINGS.get(setting))));
        List<InputFile> files = new ArrayList<>();
        if (table.partitionColumns().isEmpty()) {
            files.addAll(files(folder.resolve("data"), formats.of(table), List.of()));
        }
        for (Path file : DurableFiles.children(folder.resolve("describe_partitions"))) {
            Description part = Description.of(json(file));
            String partition = part.location().substring(table.location().length() + 1);
            files.addAll(files(
                    folder.resolve("data").resolve(partition),
                    formats.of(part),
                    Partition.named(partition).printed(table.partitionColumns())));
        }
        return new Input(name, null, table.columns(), table.partitionColumns(), files);
    }

    private static List<InputFile> files(Path folder, FileFormat format, List<String> partition) throws IOException {
        org.apache.hadoop.fs.FileSystem local = org.apache.hadoop.fs.FileSystem.getLocal(Loads.configuration());
        return SourceFiles.under(local.getFileStatus(new org.apache.hadoop.fs.Path("file:" + folder)), local).stream()
                .map(file -> InputFile.of(file, format, partition))
                .toList();
    }

    /** Each row as its columns' values, with binary in hex and NULL left out. */
    private static List<Map<String, String>> read(Input input) {
        RowEncoder encoder = new RowEncoder(Recipe.of(Loads.everyColumn("", RuleSpec.Shape.HASH), input, Loads.KEYS));
        List<Map<String, String>> rows = new ArrayList<>();
        for (InputFile file : input.files()) {
            try (MappedRows mapped = new MappedRows(file.whole(), encoder, Loads.configuration())) {
                for (MappedRows.Step step = mapped.next(); step != MappedRows.Step.END; step = mapped.next()) {
                    assertThat(step).isEqualTo(MappedRows.Step.RECORD);
                    rows.add(Lists.partition(encoder.entry().value().parts(), 2).stream()
                            .collect(toMap(
                                    field -> new String(field.get(0), UTF_8),
                                    field -> new String(field.get(0), UTF_8).equals("c_binary")
                                            ? HexFormat.of().formatHex(field.get(1))
                                            : new String(field.get(1), UTF_8))));
                }
            }
        }
        return rows;
    }

    /** JDBC's strings, respelled where FastLoad's manual says that it prints a type another way. */
    private static List<Map<String, String>> expected(String name, Schema schema) throws IOException {
        return json(TABLES.resolve(name).resolve("expected.json"))
                .path("rows")
                .valueStream()
                .map(row -> IntStream.range(0, schema.size())
                        .filter(i ->
                                !row.get(i).isNull() && !row.get(i).asText().equals(PartitionValues.NULL))
                        .boxed()
                        .collect(toMap(i -> schema.column(i).name(), i -> switch (schema.column(i)
                                .type()
                                .kind()) {
                            case DECIMAL -> new BigDecimal(row.get(i).asText()).toPlainString();
                            case CHAR -> row.get(i).asText().stripTrailing();
                            case TIMESTAMP -> row.get(i).asText().replaceFirst("\\.0$", "");
                            default -> row.get(i).asText();
                        })))
                .toList();
    }

    private static JsonNode json(Path file) throws IOException {
        return Json.read(Files.readAllBytes(file), JsonNode.class);
    }
}
