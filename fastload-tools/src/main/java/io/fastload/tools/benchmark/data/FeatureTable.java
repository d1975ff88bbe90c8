package io.fastload.tools.benchmark.data;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.TypeDescription;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A table of 60 columns: an id, and the {@link Feature}s. In every fifth column a quarter of the values are NULL.
 *
 * @param night counted from 0. Each night, another row in fifty has new values
 * @param ids gives each row its id
 */
public record FeatureTable(int rows, int night, IntToLongFunction ids) {
    private static final int CHANGED_EVERY = 50;
    private static final List<Feature> COLUMNS = Stream.concat(
                    Stream.of(Feature.TOTAL),
                    Arrays.stream(Feature.values()).flatMap(kind -> Collections.nCopies(kind.columns, kind).stream()))
            .toList();
    public static final List<String> NAMES = IntStream.range(0, COLUMNS.size())
            .mapToObj(column -> column == 0 ? "id" : COLUMNS.get(column).stem + "_" + column)
            .toList();

    public FeatureTable nextNight() {
        return new FeatureTable(rows, night + 1, ids);
    }

    public Path writeOrc(Path folder) throws IOException {
        TypeDescription schema = TypeDescription.fromString(IntStream.range(0, COLUMNS.size())
                .mapToObj(i -> NAMES.get(i) + ":" + COLUMNS.get(i).hiveType)
                .collect(joining(",", "struct<", ">")));
        return Workload.inFiles(
                folder,
                rows,
                (file, range) -> Formats.writeOrc(file, schema, range.asLongStream(), (batch, at, row) -> {
                    List<@Nullable Object> values = values((int) row);
                    for (int i = 0; i < values.size(); i++) {
                        Object value = values.get(i);
                        batch.cols[i].isNull[at] = value == null;
                        batch.cols[i].noNulls &= value != null;
                        if (value != null) {
                            COLUMNS.get(i).set(value, batch.cols[i], at);
                        }
                    }
                }));
    }

    public Path writeParquet(Path folder) throws IOException {
        return Workload.inFiles(folder, rows, (file, range) -> {
            try (ParquetWriter<Integer> out = new ParquetRows(file)
                    .withCompressionCodec(CompressionCodecName.SNAPPY)
                    .build()) {
                for (int row : range.toArray()) {
                    out.write(row);
                }
            }
        });
    }

    public String json(int row) {
        List<@Nullable Object> values = values(row);
        StringJoiner json = new StringJoiner(",", "{", "}");
        for (int i = 0; i < values.size(); i++) {
            String quote = values.get(i) instanceof String || values.get(i) instanceof LocalDate ? "\"" : "";
            json.add("\"" + NAMES.get(i) + "\":" + quote + values.get(i) + quote);
        }
        return json.toString();
    }

    public Map<String, String> hash(int row) {
        List<@Nullable Object> values = values(row);
        Map<String, String> fields = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) != null) {
                fields.put(NAMES.get(i), String.valueOf(values.get(i)));
            }
        }
        return fields;
    }

    /** A hash's names and values, each after its length in a byte. */
    public String hashText(int row) {
        StringBuilder text = new StringBuilder();
        hash(row)
                .forEach((name, value) -> text.append((char) name.length())
                        .append(name)
                        .append((char) value.length())
                        .append(value));
        return text.toString();
    }

    /** What a right load holds, if it makes this value of each row. */
    public Content content(Content empty, IntFunction<String> value) {
        IntStream.range(0, rows)
                .parallel()
                .forEach(row -> empty.add(
                        (Workload.PREFIX + ids.applyAsLong(row)).getBytes(US_ASCII),
                        value.apply(row).getBytes(US_ASCII)));
        return empty;
    }

    private List<@Nullable Object> values(int row) {
        long id = ids.applyAsLong(row);
        int changes = (night + CHANGED_EVERY - 1 - row % CHANGED_EVERY) / CHANGED_EVERY;
        SplittableRandom random = new SplittableRandom(id + ((long) changes << 48));
        List<@Nullable Object> values = new ArrayList<>(List.of(id));
        for (int column = 1; column < COLUMNS.size(); column++) {
            values.add(
                    column % 5 == 4 && random.nextInt(4) == 0
                            ? null
                            : COLUMNS.get(column).draw(random));
        }
        return values;
    }

    /** Makes a writer that takes the numbers of rows. */
    private final class ParquetRows extends ParquetWriter.Builder<Integer, ParquetRows> {
        ParquetRows(Path file) {
            super(new LocalOutputFile(file));
        }

        @Override
        protected ParquetRows self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation") // The library's abstract methods are.
        protected WriteSupport<Integer> getWriteSupport(Configuration unused) {
            return new WriteSupport<>() {
                private @Nullable RecordConsumer consumer;

                @Override
                public WriteContext init(Configuration same) {
                    List<Type> fields = IntStream.range(0, COLUMNS.size())
                            .mapToObj(i -> COLUMNS.get(i).parquetType(NAMES.get(i)))
                            .toList();
                    return new WriteContext(new MessageType("features", fields), Map.of());
                }

                @Override
                public void prepareForWrite(RecordConsumer next) {
                    consumer = next;
                }

                @Override
                public void write(Integer row) {
                    add(values(row), Objects.requireNonNull(consumer));
                }
            };
        }

        private void add(List<@Nullable Object> values, RecordConsumer out) {
            out.startMessage();
            for (int i = 0; i < values.size(); i++) {
                Object value = values.get(i);
                if (value != null) {
                    out.startField(NAMES.get(i), i);
                    COLUMNS.get(i).add(value, out);
                    out.endField(NAMES.get(i), i);
                }
            }
            out.endMessage();
        }
    }
}
