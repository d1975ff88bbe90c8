package io.fastload.cli.config;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.fastload.cli.internal.site.Stage;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.csv.CsvFormat;
import io.fastload.mr.source.files.FilesSpec;
import io.fastload.mr.source.hive.HiveSpec;
import io.fastload.mr.source.internal.SourceSpec;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.mapping.Rules;
import io.fastload.rules.mapping.SortColumn;
import io.fastload.rules.template.Template;
import io.fastload.rules.type.Schema;
import io.fastload.sst.TableName;
import io.fastload.sst.file.Compression;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job file, with its variables filled in.
 *
 * @param dated whether the source depends on the date or the hour
 * @param hourly whether it depends on the hour
 * @param schedule null if the console runs it only when asked
 * @param webhooks the names of those to notify, in lower case
 * @param ttl how long the load's keys last; null for ever
 * @param retention null to leave the table's as it is
 */
public record Job(
        YamlFile file,
        TableName table,
        SourceSpec source,
        boolean dated,
        RuleSpec rules,
        KeyPattern keyPattern,
        Mode mode,
        @Nullable Duration ttl,
        Compression compression,
        @Nullable Retention retention,
        Checks checks,
        boolean hourly,
        @Nullable Schedule schedule,
        List<String> webhooks,
        List<SinkUse> sinks,
        List<Stage> rollout) {
    public enum Mode {
        REPLACE,
        MERGE
    }

    /**
     * A sink of the site file that the table is sent to.
     *
     * @param setting where the job file names it
     */
    public record SinkUse(String name, Map<String, String> settings, String setting) {}

    /** @deprecated give the one source */
    @Deprecated
    public Job(
            YamlFile file,
            TableName table,
            @Nullable HiveSpec hive,
            @Nullable FilesSpec files,
            boolean dated,
            RuleSpec rules,
            KeyPattern keyPattern,
            Mode mode,
            @Nullable Duration ttl,
            Compression compression,
            @Nullable Retention retention,
            Checks checks,
            boolean hourly,
            @Nullable Schedule schedule,
            List<String> webhooks) {
        this(
                file,
                table,
                files != null ? files : requireNonNull(hive),
                dated,
                rules,
                keyPattern,
                mode,
                ttl,
                compression,
                retention,
                checks,
                hourly,
                schedule,
                webhooks,
                List.of(),
                List.of());
    }

    /** Null unless its source is Hive. */
    public @Nullable HiveSpec hive() {
        return source instanceof HiveSpec hive ? hive : null;
    }

    /** Null unless its source is files. */
    public @Nullable FilesSpec files() {
        return source instanceof FilesSpec files ? files : null;
    }

    /** A merge that does not mention sinks leaves the table's as they are. */
    public boolean setsSinks() {
        return !merges() || file.has("sinks");
    }

    public boolean merges() {
        return mode == Mode.MERGE;
    }

    /** Refuses keys that another table has. The fields of shared keys are checked later, since they may depend on the source. */
    public void requireKeysIn(SiteState state) {
        state.checkClaim(table, keyPattern, rules.options().sharesKeys() ? List.of() : null);
    }

    /** Runs something that uses the rules, so that a wrong one is reported with its line. */
    public <T> T applying(Supplier<T> use) {
        try {
            return use.get();
        } catch (RuleException e) {
            throw file.blame(e);
        }
    }

    /** What would load, and is probably not what the job's author means. */
    public List<String> warnings(Schema columns) {
        return Template.names(rules.key()).stream()
                .flatMap(name -> columns.find(name).stream())
                .filter(column -> column.type().kind().isFloatingPoint())
                .map(column -> "the key's column " + Spelling.quote(column.name())
                        + " is floating-point, so keys may read 12.0 or 1.2345678E7. If it holds whole numbers, make it a bigint"
                        + " in source.columns or in the query")
                .toList();
    }

    /** As {@link #warnings(Schema)}, with those that depend on the files. */
    public List<String> warnings(Input input) {
        FilesSpec files = files();
        boolean untyped = files != null && input.files().stream().anyMatch(file -> file.format() instanceof CsvFormat);
        Schema declared = files == null || files.columns() == null ? new Schema(List.of()) : files.columns();
        Stream<String> ranks = Stream.concat(
                Stream.ofNullable(rules.winner()).map(RuleSpec.Winner::by),
                Stream.ofNullable(rules.gather())
                        .flatMap(gather -> gather.orderBy().stream())
                        .map(SortColumn::name));
        List<String> unset = rules.optionalColumns().stream()
                .filter(name -> input.schema().indexOf(name) < 0)
                .toList();
        return Streams.concat(
                        warnings(input.schema()).stream(),
                        Stream.of(unset)
                                .filter(names -> !names.isEmpty())
                                .map(names -> "these fields of the message have no column, and stay unset: "
                                        + String.join(", ", names)),
                        ranks.flatMap(name -> input.stored().find(name).stream())
                                .filter(column -> untyped
                                        && column.type().kind().isString()
                                        && declared.indexOf(column.name()) < 0)
                                .map(
                                        column -> "column " + Spelling.quote(column.name())
                                                + " has no type, so its rows are ranked as text, in which 9 beats 10. Give it a type in source.columns, which may be string"))
                .toList();
    }

    /** Refuses rules and checks that do not fit the source's columns. */
    public void requireFit(Schema columns) {
        try {
            List<Field> served = new Rules(rules, columns).served();
            checks.ofValues().columns().forEach(limits -> limits.requireAmong(served));
        } catch (RuleException e) {
            throw file.blame(e);
        }
    }
}
