package io.fastload.mr.source.files;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.fastload.mr.source.ColumnMatch;
import io.fastload.mr.source.FileFormat;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.csv.CsvFormat;
import io.fastload.mr.source.internal.SelfDescribing;
import io.fastload.mr.source.jsonl.JsonLinesFormat;
import io.fastload.mr.source.text.TextFormat;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.template.internal.ColumnPath;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.ColumnType;
import io.fastload.rules.type.Schema;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Works out the columns of some files, from the job's settings and from the files themselves. */
final class FilesSchema {
    private final FilesSpec spec;
    private final RuleSpec rules;
    private final Schema folders;
    private final Configuration configuration;
    private final IdentityHashMap<InputFile, List<String>> namesIn = new IdentityHashMap<>();

    /** @param folders the columns that the files' folders give */
    FilesSchema(FilesSpec spec, RuleSpec rules, Schema folders, Configuration configuration) {
        this.spec = spec;
        this.rules = rules;
        this.folders = folders;
        this.configuration = configuration;
    }

    /** The columns that the rules name and no folder gives, folded. */
    List<String> named() {
        Schema declared = new Schema(spec.declared());
        return Stream.concat(
                        rules.namedColumns().stream()
                                .map(path -> ColumnPath.starts(path)
                                        .filter(start -> declared.indexOf(start) >= 0)
                                        .findFirst()
                                        .orElse(path)),
                        rules.optionalColumns().stream())
                .map(Column::fold)
                .distinct()
                .filter(name -> folders.indexOf(name) < 0)
                .toList();
    }

    /** @param format of the first file */
    Schema of(List<InputFile> files, FileFormat format) {
        Schema declared = new Schema(spec.declared().stream()
                .filter(column -> folders.indexOf(column.name()) < 0)
                .toList());
        if (format instanceof TextFormat || (format instanceof CsvFormat csv && !csv.header())) {
            if (declared.size() == 0) {
                throw RuleException.at(
                        "source",
                        "these files do not name their columns, so source.columns must, as in \"id bigint, name string\". For files with a header, set source.format to csv");
            }
            return declared;
        }
        Schema found = inFiles(files, format);
        if (found.size() == 0) {
            // With no rows, nothing says that a column is not there.
            return declared.with(TextSchema.strings(named().stream()
                            .filter(name -> declared.indexOf(name) < 0)
                            .toList())
                    .columns());
        }
        if (format instanceof SelfDescribing && ColumnMatch.areNameless(found.names()) && declared.size() > 0) {
            return declared;
        }
        List<Column> unseen = declared.columns().stream()
                .filter(column -> found.indexOf(column.name()) < 0)
                .toList();
        if (!unseen.isEmpty() && !(format instanceof JsonLinesFormat)) {
            throw RuleException.at(
                    "source.columns", Spelling.unknown("column", unseen.get(0).name(), found.names()));
        }
        return new Schema(found.columns().stream()
                        .map(column -> Iterables.tryFind(spec.declared(), each -> each.hasName(column.name()))
                                .or(column))
                        .toList())
                .with(unseen);
    }

    /** Whether a file that {@link #of} has seen is without a column that another has. */
    boolean mayLack(InputFile file, String column) {
        if (file.format() instanceof CsvFormat csv && csv.header()) {
            namesIn.computeIfAbsent(file, unseen -> csv.columnNames(List.of(file), configuration));
        } else if (file.format() instanceof JsonLinesFormat json) {
            namesIn.computeIfAbsent(file, unseen -> json.columnNames(List.of(file), configuration));
        }
        List<String> names = namesIn.get(file);
        return names != null && !ColumnMatch.areNameless(names) && ColumnMatch.find(names, column) < 0;
    }

    void checkFormats(Schema schema) {
        for (String name : spec.formats().keySet()) {
            RuleException.in("source.formats." + Column.fold(name), () -> {
                Column column = schema.find(name)
                        .orElseThrow(() -> new RuleException(Spelling.unknown("column", name, schema.names())));
                return new CellParser(
                        column.type().kind().isNested() ? ColumnType.STRING : column.type(),
                        spec.formats().get(name));
            });
        }
    }

    private Schema inFiles(List<InputFile> files, FileFormat format) {
        if (format instanceof CsvFormat csv) {
            return new TextSchema(files, csv.spellings(), configuration).of(csv);
        }
        if (format instanceof JsonLinesFormat json) {
            return new TextSchema(files, json.spellings(), configuration).of(json, rules);
        }
        Schema declared = new Schema(spec.declared());
        Set<String> named = Stream.concat(
                        rules.namedColumns().stream().flatMap(ColumnPath::starts), rules.optionalColumns().stream())
                .map(Column::fold)
                .collect(toSet());
        Predicate<String> needed =
                name -> declared.indexOf(name) < 0 && (rules.takesEveryColumn() || named.contains(Column.fold(name)));
        CommonSchema common = new CommonSchema(files, needed.or(name -> named.isEmpty()), configuration);
        common.forEachFile(namesIn::put);
        if (declared.size() == 0 || !ColumnMatch.areNameless(common.schema().names())) {
            common.requireLossless(needed);
            named().stream().filter(name -> common.schema().indexOf(name) < 0).forEach(common::requireNoRangeIndex);
        }
        return common.schema();
    }
}
