package io.fastload.internal.sources.lake.iceberg;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.fastload.internal.sources.lake.DeleteFile;
import io.fastload.internal.sources.lake.Deletes;
import io.fastload.internal.sources.lake.DeletionVector;
import io.fastload.internal.sources.lake.EqualityDeletes;
import io.fastload.internal.sources.lake.PositionDeletes;
import io.fastload.internal.sources.lake.TableFile;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.PartitionValues;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.mr.source.internal.lake.LakeTable;
import io.fastload.rules.Spelling;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Schema;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A snapshot of an Iceberg table. The current one has today's columns, and a chosen one those of its time. */
final class IcebergTable implements LakeTable {
    private final BaseTable table;
    private final @Nullable Snapshot snapshot;
    private final org.apache.iceberg.Schema columns;
    private final TableScan scan;
    private final NameMapping names;
    private final List<PartitionField> partitioning;
    private final Configuration configuration;

    /** @param wanted a snapshot's id, a branch or a tag */
    IcebergTable(BaseTable table, @Nullable String wanted, Configuration configuration) {
        this.table = table;
        this.configuration = configuration;
        if (table.properties().containsKey("encryption.key-id")) {
            throw DetourException.export("the Iceberg table is encrypted");
        }
        Long id = wanted == null ? null : Longs.tryParse(wanted);
        snapshot = wanted == null ? table.currentSnapshot() : id != null ? table.snapshot(id) : table.snapshot(wanted);
        if (wanted != null && snapshot == null) {
            throw new FastLoadException(
                    Fault.NOT_READY,
                    SourceFiles.show(table.name()) + " has no snapshot, branch or tag " + Spelling.quote(wanted)
                            + ", or it has expired");
        }
        scan = (wanted == null
                        ? table.newScan()
                        : id != null
                                ? table.newScan().useSnapshot(id)
                                : table.newScan().useRef(wanted))
                .caseSensitive(true);
        columns = wanted == null
                ? table.schema()
                : id != null ? SnapshotUtil.schemaFor(table, id) : SnapshotUtil.schemaFor(table, wanted);
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        names = mapping == null ? NameMapping.empty() : NameMappingParser.fromJson(mapping);
        partitioning = Stream.concat(
                        Stream.of(table.spec()), wanted == null ? Stream.empty() : table.specs().values().stream())
                .flatMap(spec -> spec.fields().stream())
                .filter(field -> !field.transform().isVoid() && columns.findField(field.sourceId()) != null)
                .toList();
    }

    @Override
    public String id() {
        return table.operations().current().uuid() + " " + table.location() + " " + label() + " " + columns.schemaId()
                + " " + table.spec().specId();
    }

    @Override
    public String label() {
        return snapshot == null ? "no snapshot" : "snapshot " + snapshot.snapshotId();
    }

    @Override
    public Schema schema() {
        return new Schema(columns.columns().stream().map(IcebergTypes::columnOf).toList());
    }

    @Override
    public List<Column> partitionColumns() {
        return partitioning.stream().map(this::columnOf).distinct().toList();
    }

    @Override
    public List<File> files(Clause clause, List<Integer> used) throws IOException {
        List<Types.NestedField> fields = columns.columns();
        List<FieldRef> refs = IntStream.range(0, fields.size())
                .mapToObj(i -> used.contains(i) ? IcebergTypes.refOf(fields.get(i), names) : FieldRef.NOWHERE)
                .toList();
        List<File> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = new IcebergFilter(columns)
                .of(clause, schema())
                .map(scan::filter)
                .orElse(scan)
                .planFiles()) {
            for (FileScanTask task : tasks) {
                List<Deletes> deletes = deletesOf(task);
                files.add(new File(
                        new InputFile(
                                pathOf(task.file()),
                                task.file().fileSizeInBytes(),
                                snapshot == null ? 0 : snapshot.timestampMillis(),
                                new TableFile(refs, constantsOf(task, fields, used), deletes),
                                List.of()),
                        partitionOf(task),
                        deletes.stream().flatMap(each -> each.paths().stream()).toList()));
            }
        }
        return files;
    }

    /** Whether a partition's value is that of a column. */
    private boolean isColumn(PartitionField field) {
        Types.NestedField source = columns.findField(field.sourceId());
        return columns.columns().contains(source)
                && (field.transform().isIdentity()
                        || (field.transform().toString().equals("day")
                                && source.type().typeId() == Type.TypeID.DATE));
    }

    private Column columnOf(PartitionField field) {
        return isColumn(field)
                ? IcebergTypes.columnOf(columns.findField(field.sourceId()))
                : new Column(
                        field.name(), field.transform().toString().equals("day") ? ColumnType.DATE : ColumnType.STRING);
    }

    private Map<Column, String> partitionOf(FileScanTask task) {
        List<PartitionField> own = task.spec().fields();
        Map<Column, String> values = new HashMap<>();
        for (PartitionField field : partitioning) {
            int place = Iterables.indexOf(
                    own,
                    each -> each.sourceId() == field.sourceId()
                            && each.transform().equals(field.transform()));
            if (place >= 0) {
                Object value = task.file().partition().get(place, Object.class);
                Type source = columns.findType(field.sourceId());
                values.putIfAbsent(
                        columnOf(field),
                        value == null
                                ? PartitionValues.NULL
                                : isColumn(field)
                                        ? IcebergTypes.print(value, source).orElse("")
                                        : humanString(field.transform(), source, value));
            }
        }
        return values;
    }

    @SuppressWarnings("unchecked") // The value is the transform's own.
    private static <T> String humanString(
            org.apache.iceberg.transforms.Transform<?, T> transform, Type source, Object value) {
        return transform.toHumanString(transform.getResultType(source), (T) value);
    }

    /** A column that a file lacks has the value of its partition, or else the default with which it was added. */
    private static Map<Integer, String> constantsOf(
            FileScanTask task, List<Types.NestedField> fields, List<Integer> used) {
        Map<Integer, String> constants = new TreeMap<>();
        for (int column : used) {
            Types.NestedField field = fields.get(column);
            int place = Iterables.indexOf(
                    task.spec().fields(),
                    each -> each.sourceId() == field.fieldId()
                            && each.transform().isIdentity());
            Object value =
                    place < 0 ? field.initialDefault() : task.file().partition().get(place, Object.class);
            if (value != null) {
                constants.put(
                        column,
                        IcebergTypes.print(value, field.type())
                                .orElseThrow(() -> DetourException.export(
                                        "the partition or default of " + field.name() + " is binary")));
            }
        }
        return constants;
    }

    private List<Deletes> deletesOf(FileScanTask task) {
        List<Deletes> deletes = new ArrayList<>();
        Map<List<Integer>, List<DeleteFile>> byColumns = new LinkedHashMap<>();
        for (org.apache.iceberg.DeleteFile file : task.deletes()) {
            if (file.format() == org.apache.iceberg.FileFormat.PUFFIN) {
                deletes.add(
                        new DeletionVector(qualified(file.location()), file.contentOffset(), "", file.recordCount()));
            } else if (file.content() == FileContent.POSITION_DELETES) {
                deletes.add(new PositionDeletes(
                        new DeleteFile(pathOf(file), file.fileSizeInBytes()),
                        task.file().location()));
            } else {
                byColumns
                        .computeIfAbsent(file.equalityFieldIds(), ids -> new ArrayList<>())
                        .add(new DeleteFile(pathOf(file), file.fileSizeInBytes()));
            }
        }
        byColumns.forEach((ids, files) -> {
            List<Types.NestedField> fields =
                    ids.stream().map(this::comparedField).toList();
            deletes.add(new EqualityDeletes(
                    files,
                    new Schema(fields.stream()
                            .map(field -> new Column("field " + field.fieldId(), IcebergTypes.of(field.type())))
                            .toList()),
                    new TableFile(
                            fields.stream()
                                    .map(field -> IcebergTypes.refOf(field, names))
                                    .toList(),
                            constantsOf(
                                    task,
                                    fields,
                                    IntStream.range(0, ids.size()).boxed().toList()),
                            List.of())));
        });
        return deletes;
    }

    /** A delete still applies once its column has been dropped. */
    private Types.NestedField comparedField(int id) {
        return Stream.concat(
                        Stream.of(columns),
                        table.schemas().values().stream().sorted(Comparator.comparingInt(schema -> -schema.schemaId())))
                .flatMap(schema -> Stream.ofNullable(schema.asStruct().field(id)))
                .findFirst()
                .orElseThrow(() ->
                        DetourException.export("the Iceberg table has equality deletes on a field inside a struct"));
    }

    private String pathOf(ContentFile<?> file) {
        if (file.format() != org.apache.iceberg.FileFormat.PARQUET) {
            throw DetourException.export("the Iceberg table has files in " + file.format()
                    + ", and only those in Parquet can be read directly");
        }
        return qualified(file.location());
    }

    private String qualified(String location) {
        return new org.apache.hadoop.fs.Path(location)
                .makeQualified(
                        org.apache.hadoop.fs.FileSystem.getDefaultUri(configuration),
                        new org.apache.hadoop.fs.Path("/"))
                .toString();
    }
}
