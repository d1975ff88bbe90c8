package io.fastload.mr.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.fastload.mr.internal.profile.ColumnTally;
import io.fastload.mr.internal.profile.Profiler;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.csv.CsvFormat;
import io.fastload.rules.BadRowException;
import io.fastload.rules.Limits;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.mapping.Gathering;
import io.fastload.rules.mapping.Rules;
import io.fastload.rules.row.ByteBuilder;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Schema;
import io.fastload.sst.internal.row.RowPacker;
import io.fastload.sst.internal.row.RowSchema;
import io.fastload.sst.internal.row.RowSchemas;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.KeyOrder;
import io.fastload.sst.layout.StoredValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies the compiled rules to rows. The mapper, the sampler and the preview all go through it. */
public final class RowEncoder extends Encoder {
    private final Rules rules;
    private final Field[] fields;
    private final Projection projection;
    private final Row row;
    private final @Nullable RowPacker packer;
    private final RowSchemas schemas;
    private final KeyOrder layout;
    private final @Nullable Gathering gathering;
    private final byte collection;
    private final boolean limited;
    private final @Nullable IndexKeys indexKeys;
    private final byte[] prefix;
    private final byte[] suffix;
    private final ByteBuilder key = new ByteBuilder();
    private final ByteBuilder record = new ByteBuilder();
    private final List<String> watched;
    private final long[] nulls;
    private final Profiler profiler;
    private boolean emptyIsNull;
    private Map<Integer, String> filled = Map.of();

    public RowEncoder(Recipe recipe) {
        super(recipe.gathers());
        Schema schema = recipe.stored().with(recipe.partitionColumns());
        rules = new Rules(recipe.rules(), schema);
        fields = rules.fields().toArray(Field[]::new);
        projection = new Projection(
                recipe.stored(),
                Arrays.stream(rules.columns())
                        .filter(column -> column < recipe.stored().size())
                        .boxed()
                        .toList(),
                recipe.rules().takesEveryColumn());
        row = new Row(schema.size());
        Optional<RowSchema> typed = recipe.rowSchema();
        packer = typed.map(known -> new RowPacker(known, rules.fields(), row)).orElse(null);
        schemas = RowSchemas.of(typed.stream().toList());
        watched = recipe.rules().watched();
        nulls = new long[watched.size()];
        profiler = new Profiler(rules.served(), row);
        layout = recipe.keyOrder();
        gathering = rules.gathering();
        collection = switch (recipe.rules().shape()) {
            case LIST -> StoredValue.LIST;
            case SET -> StoredValue.SET;
            default -> StoredValue.ZSET;
        };
        limited = recipe.rules().gather() != null && recipe.rules().gather().limit() != null;
        indexKeys = recipe.handsOverIndexKeys() ? new IndexKeys(recipe) : null;
        prefix = recipe.keyPattern().prefix().getBytes(UTF_8);
        suffix = recipe.keyPattern().suffix().getBytes(UTF_8);
    }

    @Override
    public byte[] record() {
        return record.array();
    }

    /** Of a row that gives a key of its own. */
    public Entry entry() {
        return new Entry(key.toBytes(), RecordLayout.value(record(), 0, schemas));
    }

    @Override
    public Map<String, Long> nulls() {
        return IntStream.range(0, nulls.length).boxed().collect(toMap(watched::get, i -> nulls[i]));
    }

    @Override
    public List<ColumnTally> columns() {
        return profiler.tallies();
    }

    @Override
    Projection projection() {
        return projection;
    }

    /** It has the partition's values already. */
    @Override
    Row rowFor(InputFile file) {
        emptyIsNull = file.format() instanceof CsvFormat csv && csv.dialect().nullText() == null;
        filled = file.filled();
        for (int i = 0; i < file.partition().size(); i++) {
            Cell cell = row.cell(projection.schema().size() + i);
            String value = file.partition().get(i);
            if (value == null) {
                cell.setNull();
            } else {
                cell.set(value);
            }
        }
        return row;
    }

    @Override
    boolean encode() {
        if (!filled.isEmpty()) {
            filled.forEach((column, value) -> {
                if (row.cell(column).isNull()) {
                    row.cell(column).set(value);
                }
            });
        }
        if (!rules.selects(row)) {
            return false;
        }
        key.setLength(0);
        key.append(prefix);
        rules.appendKey(row, key);
        key.append(suffix);
        if (key.length() > Limits.KEY_BYTES) {
            throw new BadRowException("the key is over the limit of " + (Limits.KEY_BYTES >> 10) + " KiB");
        }
        record.setLength(0);
        record.reserve(RecordLayout.HEADER + KeyLayout.mostBytes(key.length()));
        int valueStart = layout.encode(key.array(), key.length(), record.array(), RecordLayout.HEADER);
        record.setLength(valueStart);
        boolean deletes = rules.deletes(row);
        if (gathering != null) {
            valueStart = appendMember(gathering, deletes);
        } else if (deletes) {
            record.append(StoredValue.DELETED);
        } else if (packer == null || !packer.pack(record)) {
            appendPrinted();
        }
        int rankStart = record.length();
        if (rankStart - valueStart - 1 > Limits.VALUE_BYTES) {
            throw new BadRowException("the value is over the limit of " + (Limits.VALUE_BYTES >> 20) + " MiB");
        }
        rules.appendRank(row, record);
        if (indexKeys != null) {
            indexKeys.append(rules, row, emptyIsNull, record);
        }
        RecordLayout.writeHeader(
                record.array(),
                0,
                valueStart - RecordLayout.HEADER,
                rankStart - valueStart,
                record.length() - rankStart);
        if (!deletes) {
            rules.countNulls(row, emptyIsNull, nulls);
            profiler.add(emptyIsNull);
        }
        return true;
    }

    /** Makes the rest of a {@link MemberRecord}, and returns where its value starts. A delete sorts before its key's members. */
    private int appendMember(Gathering members, boolean deletes) {
        int keyLength = record.length() - RecordLayout.HEADER;
        record.append(deletes ? 0 : 1);
        if (deletes) {
            int valueStart = record.length();
            MemberRecord.appendValue(StoredValue.DELETED, keyLength, 0, 0, record);
            return valueStart;
        }
        if (collection == StoredValue.LIST) {
            members.appendOrder(row, record);
        }
        int memberStart = record.length();
        members.appendMember(row, record);
        int valueStart = record.length();
        MemberRecord.appendValue(collection, keyLength, valueStart - memberStart, members.score(row), record);
        if (collection != StoredValue.LIST && limited) {
            members.appendOrder(row, record);
        }
        return valueStart;
    }

    private void appendPrinted() {
        if (!rules.makesHash()) {
            record.append(StoredValue.STRING);
            rules.appendString(row, record);
            return;
        }
        record.append(StoredValue.HASH);
        for (Field field : fields) {
            Cell value = field.evaluate(row);
            if (!value.isNull()) {
                byte[] name = field.nameBytes();
                record.reserve(StoredValue.mostBytes(name.length) + StoredValue.mostBytes(value.length()));
                int end = StoredValue.writePart(name, 0, name.length, record.array(), record.length());
                record.setLength(
                        StoredValue.writePart(value.array(), value.start(), value.length(), record.array(), end));
            }
        }
    }
}
