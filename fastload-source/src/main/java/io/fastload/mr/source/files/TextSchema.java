package io.fastload.mr.source.files;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Projection;
import io.fastload.mr.source.RowReader;
import io.fastload.mr.source.csv.CsvFormat;
import io.fastload.mr.source.internal.InferredType;
import io.fastload.mr.source.internal.infer.Survey;
import io.fastload.mr.source.jsonl.JsonLinesFormat;
import io.fastload.mr.source.lines.Spellings;
import io.fastload.rules.BadRowException;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.row.Cell;
import io.fastload.rules.row.Row;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** The columns of CSV and JSON Lines files: strings, or with {@code types: infer} what their values are. */
final class TextSchema {
    private final List<InputFile> files;
    private final Spellings spellings;
    private final Configuration configuration;

    TextSchema(List<InputFile> files, Spellings spellings, Configuration configuration) {
        this.files = files;
        this.spellings = spellings;
        this.configuration = configuration;
    }

    /** Names are in lower case, as in Hive, so that the case of a header changes no field of a "*" value. */
    static Schema strings(List<String> names) {
        return new Schema(names.stream()
                .map(name -> new Column(Column.fold(name), ColumnType.STRING))
                .toList());
    }

    Schema of(CsvFormat format) {
        List<String> names = format.columnNames(files, configuration);
        if (spellings.declared() == null) {
            return strings(names);
        }
        Schema strings = strings(names);
        // A name that the header repeats cannot be read, which matters only if the rules use it.
        Map<String, Long> uses = strings.names().stream().collect(groupingBy(name -> name, Collectors.counting()));
        Projection readable = new Projection(
                strings,
                IntStream.range(0, names.size())
                        .filter(i -> Objects.equals(uses.get(strings.column(i).name()), 1L))
                        .boxed()
                        .toList(),
                false);
        List<List<InferredType>> found =
                Survey.tops(files, InferredType.SEARCHED_BYTES, (file, bytes) -> typesIn(file, bytes, readable));
        return new Schema(IntStream.range(0, names.size())
                .mapToObj(i -> column(
                        names.get(i),
                        found.stream().map(types -> types.get(i)).reduce(InferredType.NULL, InferredType::with)))
                .toList());
    }

    /** A key with values of several types keeps each if it only passes into a JSON value. Other rules need a string. */
    Schema of(JsonLinesFormat format, RuleSpec rules) {
        if (spellings.declared() == null) {
            return strings(format.columnNames(files, configuration));
        }
        Set<String> computed = computedFrom(rules);
        List<Column> columns = new ArrayList<>();
        format.columnTypes(files, configuration).forEach((name, type) -> {
            boolean passes = rules.shape() == RuleSpec.Shape.JSON && !computed.contains(Column.fold(name));
            columns.add(column(name, type == InferredType.MIXED && passes ? InferredType.JSON : type));
        });
        return new Schema(columns);
    }

    private Column column(String name, InferredType type) {
        return new Column(name, spellings.infers(name) ? type.type() : ColumnType.STRING);
    }

    private List<InferredType> typesIn(InputFile file, long bytes, Projection columns) throws IOException {
        InferredType[] types = new InferredType[columns.schema().size()];
        Arrays.fill(types, InferredType.NULL);
        Row row = new Row(types.length);
        try (RowReader rows = file.format().open(file.whole(), columns, configuration)) {
            for (long read = 0; read < bytes; read += types.length + 1) {
                try {
                    if (!rows.next(row)) {
                        break;
                    }
                } catch (BadRowException e) {
                    // The job reports it.
                    continue;
                }
                for (int column : columns.wanted()) {
                    Cell cell = row.cell(column);
                    read += Math.max(0, cell.length());
                    if (!cell.isNull() && types[column] != InferredType.STRING && types[column] != InferredType.MIXED) {
                        types[column] = types[column].with(InferredType.ofText(cell.text()));
                    }
                }
            }
        }
        return List.of(types);
    }

    /** The columns that the rules use other than as a field of the value. */
    private static Set<String> computedFrom(RuleSpec rules) {
        RuleSpec withoutPlainFields = new RuleSpec(
                rules.key(),
                rules.shape(),
                rules.text(),
                rules.fields().stream()
                        .flatMap(RuleSpec.FieldSpec::leaves)
                        .filter(field -> field.template() != null)
                        .toList(),
                rules.winner(),
                rules.where(),
                rules.deleteWhen(),
                List.of(),
                rules.gather(),
                rules.indexes());
        return withoutPlainFields.namedColumns().stream().map(Column::fold).collect(toSet());
    }
}
