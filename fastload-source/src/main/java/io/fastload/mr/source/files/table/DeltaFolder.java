package io.fastload.mr.source.files.table;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.parquet.ParquetFormat;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A Delta Lake table, whose log adds and removes files. */
final class DeltaFolder extends TableFolder {
    static final String MARKER = "_delta_log";

    private static final Pattern COMMIT = Pattern.compile("(\\d{20})\\.json");
    private static final Pattern CHECKPOINT =
            Pattern.compile("(\\d{20})\\.checkpoint(?:\\.\\d{10}\\.(\\d{10}))?\\.parquet");
    private static final Schema CHECKPOINT_ACTIONS = new Schema(List.of(
            new Column(
                    "add",
                    ColumnType.struct(List.of(
                            new Column("path", ColumnType.STRING),
                            new Column(
                                    "deletionVector",
                                    ColumnType.struct(List.of(new Column("storageType", ColumnType.STRING))))))),
            Schema.parse("metaData struct<configuration:map<string,string>>").column(0)));

    private final Configuration configuration;
    private final Set<Path> live = new HashSet<>();
    private final Set<Path> withDeletedRows = new HashSet<>();
    private boolean mapsColumns;

    DeltaFolder(Path root, FileSystem fileSystem, Configuration configuration) {
        super("a Delta", root, fileSystem);
        this.configuration = configuration;
    }

    @Override
    void requireCurrent(List<Path> files, Predicate<Path> asked) throws IOException {
        replay();
        requireSame(files, live, asked);
        for (Path file : files) {
            if (withDeletedRows.contains(file)) {
                throw refusal("a deletion vector removes rows from " + nameOf(file));
            }
        }
        if (mapsColumns) {
            throw refusal("its files have other names for its columns");
        }
    }

    private void replay() throws IOException {
        SortedMap<Long, Path> commits = new TreeMap<>();
        Map<String, List<FileStatus>> parts = new HashMap<>();
        long start = 0;
        List<FileStatus> checkpoint = List.of();
        for (FileStatus file : fileSystem.listStatus(new Path(root, MARKER))) {
            Matcher commit = COMMIT.matcher(file.getPath().getName());
            Matcher part = CHECKPOINT.matcher(file.getPath().getName());
            if (commit.matches()) {
                commits.put(Long.valueOf(commit.group(1)), file.getPath());
            } else if (part.matches()) {
                int whole = Integer.parseInt(requireNonNullElse(part.group(2), "1"));
                List<FileStatus> found =
                        parts.computeIfAbsent(part.group(1) + "/" + part.group(2), key -> new ArrayList<>());
                found.add(file);
                if (found.size() == whole && Long.parseLong(part.group(1)) >= start) {
                    start = Long.parseLong(part.group(1)) + 1;
                    checkpoint = found;
                }
            }
        }
        for (FileStatus part : checkpoint) {
            readCheckpoint(part);
        }
        long expected = start;
        for (Map.Entry<Long, Path> commit : commits.tailMap(start).entrySet()) {
            if (commit.getKey() != expected) {
                throw refusal("its log lacks version " + expected);
            }
            expected++;
            try (MappingIterator<JsonNode> actions =
                    JSON.readerFor(JsonNode.class).readValues(bytesOf(commit.getValue()))) {
                apply(actions.readAll());
            }
        }
    }

    private void readCheckpoint(FileStatus part) throws IOException {
        InputFile file = InputFile.of(part, new ParquetFormat(null, Integer.MAX_VALUE), List.of());
        Row row = new Row(CHECKPOINT_ACTIONS.size());
        Projection columns = new Projection(CHECKPOINT_ACTIONS, List.of(0, 1), false);
        try (RowReader rows = file.format().open(file.whole(), columns, configuration)) {
            while (rows.next(row)) {
                for (int column : columns.wanted()) {
                    if (!row.cell(column).isNull()) {
                        apply(List.of(JSON.createObjectNode()
                                .set(
                                        CHECKPOINT_ACTIONS.column(column).name(),
                                        JSON.readTree(row.cell(column).text()))));
                    }
                }
            }
        }
    }

    /** A commit may remove a file and add it again with a deletion vector, in either order. */
    private void apply(List<JsonNode> commit) {
        for (JsonNode action : commit) {
            if (action.hasNonNull("remove")) {
                live.remove(fileOf(action.get("remove")));
                withDeletedRows.remove(fileOf(action.get("remove")));
            }
        }
        for (JsonNode action : commit) {
            if (action.hasNonNull("add")) {
                live.add(fileOf(action.get("add")));
            }
            if (action.path("add").hasNonNull("deletionVector")) {
                withDeletedRows.add(fileOf(action.get("add")));
            }
            if (action.hasNonNull("metaData")) {
                mapsColumns = !action.at("/metaData/configuration/delta.columnMapping.mode")
                        .asText("none")
                        .equals("none");
            }
        }
    }

    private Path fileOf(JsonNode action) {
        return new Path(root, new Path(URI.create(action.path("path").asText())));
    }

    @Override
    String advice() {
        return " Read it with source.delta";
    }
}
