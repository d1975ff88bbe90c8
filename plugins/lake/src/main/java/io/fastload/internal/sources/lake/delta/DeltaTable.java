package io.fastload.internal.sources.lake.delta;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import io.delta.kernel.ScanBuilder;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.fastload.internal.sources.lake.Deletes;
import io.fastload.internal.sources.lake.DeletionVector;
import io.fastload.internal.sources.lake.TableFile;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.PartitionValues;
import io.fastload.mr.source.internal.FieldRef;
import io.fastload.mr.source.internal.lake.LakeTable;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A version of a Delta table. */
final class DeltaTable implements LakeTable {
    /** Kernel knows more features than FastLoad's readers do. */
    private static final Set<String> KNOWN_FEATURES = Set.of(
            "columnMapping",
            "deletionVectors",
            "timestampNtz",
            "typeWidening",
            "typeWidening-preview",
            "v2Checkpoint",
            "vacuumProtocolCheck",
            "variantType",
            "variantType-preview",
            "variantShredding",
            "variantShredding-preview");

    private final Snapshot snapshot;
    private final Engine engine;
    private final StructType fields;
    private final Schema schema;
    private final ColumnMapping.ColumnMappingMode mapping;

    /** The positions of the partition columns. */
    private final List<Integer> keys;

    DeltaTable(Snapshot snapshot, Engine engine) {
        this.snapshot = snapshot;
        this.engine = engine;
        Set<String> unknown =
                new TreeSet<>(Sets.difference(snapshot.getProtocol().getReaderFeatures(), KNOWN_FEATURES));
        if (!unknown.isEmpty()) {
            throw DetourException.export(
                    "the Delta table has a feature that FastLoad does not know: " + String.join(", ", unknown));
        }
        fields = snapshot.getSchema();
        schema = new Schema(DeltaTypes.columnsOf(fields));
        mapping = ColumnMapping.getColumnMappingMode(snapshot.getTableProperties());
        keys = snapshot.getPartitionColumnNames().stream().map(schema::indexOf).toList();
    }

    /** With its time, since a table that is restored from a backup may reach the same number again. */
    @Override
    public String id() {
        return snapshot.getMetadata().getId() + " " + snapshot.getPath() + " " + label() + " "
                + snapshot.getTimestamp(engine);
    }

    @Override
    public String label() {
        return "version " + snapshot.getVersion();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public List<Column> partitionColumns() {
        return keys.stream().map(schema::column).toList();
    }

    @Override
    public List<File> files(Clause clause, List<Integer> used) throws IOException {
        List<FieldRef> refs = IntStream.range(0, schema.size())
                .mapToObj(i -> used.contains(i) && !keys.contains(i)
                        ? DeltaTypes.refOf(fields.at(i), mapping)
                        : FieldRef.NOWHERE)
                .toList();
        ScanBuilder scan = snapshot.getScanBuilder();
        List<File> files = new ArrayList<>();
        try (CloseableIterator<FilteredColumnarBatch> batches = new DeltaFilter(fields)
                .of(clause, schema)
                .map(scan::withFilter)
                .orElse(scan)
                .build()
                .getScanFiles(engine)) {
            while (batches.hasNext()) {
                try (CloseableIterator<Row> rows = batches.next().getRows()) {
                    rows.forEachRemaining(row -> files.add(fileOf(row, refs)));
                }
            }
        }
        return files;
    }

    private File fileOf(Row added, List<FieldRef> refs) {
        Map<String, String> given = InternalScanFileUtils.getPartitionValues(added);
        Map<Integer, String> constants = new TreeMap<>();
        for (int key : keys) {
            String value = given.get(DeltaTypes.keyOf(fields.at(key), mapping));
            if (!Strings.isNullOrEmpty(value)) {
                constants.put(key, DeltaTypes.print(value, schema.column(key).type()));
            }
        }
        DeletionVectorDescriptor vector = InternalScanFileUtils.getDeletionVectorDescriptorFromRow(added);
        List<Deletes> deletes = vector == null
                ? List.of()
                : List.of(
                        vector.isInline()
                                ? new DeletionVector(
                                        "",
                                        0,
                                        Base64.getEncoder().encodeToString(vector.inlineData()),
                                        vector.getCardinality())
                                : new DeletionVector(
                                        vector.getAbsolutePath(snapshot.getPath()),
                                        vector.getOffset().orElse(0),
                                        "",
                                        vector.getCardinality()));
        FileStatus file = InternalScanFileUtils.getAddFileStatus(added);
        return new File(
                new InputFile(
                        file.getPath(),
                        file.getSize(),
                        file.getModificationTime(),
                        new TableFile(refs, constants, deletes),
                        List.of()),
                keys.stream()
                        .collect(Collectors.toMap(
                                schema::column, key -> constants.getOrDefault(key, PartitionValues.NULL))),
                deletes.stream().flatMap(each -> each.paths().stream()).toList());
    }
}
