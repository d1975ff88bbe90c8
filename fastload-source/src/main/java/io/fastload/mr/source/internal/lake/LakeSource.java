package io.fastload.mr.source.internal.lake;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.Source;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.internal.Snapshot;
import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.mr.source.internal.partition.PartitionChoice;
import io.fastload.rules.RuleException;
import io.fastload.rules.condition.Condition;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.mapping.Rules;
import io.fastload.rules.template.Scope;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;

/** An Iceberg or Delta table. It keeps to the snapshot that it first saw, whose files no writer changes. */
public final class LakeSource implements Source {
    private final LakeSpec spec;
    private final Supplier<LakeTable> table;
    private final Consumer<String> guard;

    /**
     * @param location finds the table
     * @param guard is shown each file that a plan would read, and may refuse it
     */
    public LakeSource(LakeSpec spec, Supplier<String> location, Consumer<String> guard, Configuration configuration) {
        this.spec = spec;
        this.guard = guard;
        table = Suppliers.memoize(
                () -> reading(() -> spec.format().reader().open(location.get(), spec.snapshot(), configuration)));
    }

    /** Its columns, without a look at its files. Only partitions that are columns are among them. */
    public Input outline() {
        Schema all = table.get().schema();
        List<Column> keys = table.get().partitionColumns().stream()
                .filter(all.columns()::contains)
                .toList();
        return new Input(
                name(),
                null,
                new Schema(all.columns().stream()
                        .filter(column -> !keys.contains(column))
                        .toList()),
                keys,
                List.of());
    }

    public Schema columns() {
        return table.get().schema();
    }

    @Override
    public Input plan(Demand demand) {
        Schema schema = columns();
        List<Integer> used = Ints.asList(new Rules(demand.rules(), schema).columns());
        String where = demand.rules().where();
        List<Clause> clauses = new ArrayList<>(List.of(
                where == null
                        ? Clause.ANY_ROW
                        : Condition.compile(where, new Scope("column", schema)).clause()));
        Predicate<LakeTable.File> wanted = file -> true;
        String part = "";
        if (!spec.partition().isEmpty()) {
            List<Column> keys = new PartitionChoice(name(), table.get().partitionColumns(), spec.partition()).columns();
            PartitionChoice choice = new PartitionChoice(name(), keys, spec.partition());
            Clause named = choice.namedClause(schema);
            List<Partition> chosen = choice.from(reading(() -> table.get().files(named, List.of())).stream()
                    .map(file -> partitionOf(file, keys))
                    .distinct()
                    .sorted(Comparator.comparing(each -> each.show(keys)))
                    .toList());
            Set<Partition> set = Set.copyOf(chosen);
            wanted = file -> set.contains(partitionOf(file, keys));
            clauses.add(named);
            part = chosen.size() == 1 ? " " + chosen.get(0).show(keys) : ", " + chosen.size() + " partitions";
        }
        List<LakeTable.File> files = reading(() -> table.get().files(new Clause.All(clauses), used)).stream()
                .filter(wanted)
                .sorted(Comparator.comparing(file -> file.input().path()))
                .toList();
        files.stream()
                .flatMap(file -> Stream.concat(Stream.of(file.input().path()), file.others().stream()))
                .distinct()
                .forEach(guard);
        return new Input(
                name() + part + ", " + table.get().label(),
                null,
                schema,
                List.of(),
                files.stream().map(LakeTable.File::input).toList());
    }

    /** A snapshot needs no listing to be known. */
    @Override
    public List<FileStatus> list() {
        return List.of();
    }

    @Override
    public Snapshot snapshot(Input input) {
        return new Snapshot() {
            @Override
            public String id() {
                return table.get().id();
            }

            @Override
            public void requireCurrent() {}
        };
    }

    private Partition partitionOf(LakeTable.File file, List<Column> keys) {
        return new Partition(keys.stream()
                .map(key -> Optional.ofNullable(file.partition().get(key))
                        .orElseThrow(() -> RuleException.at(
                                "source.partition",
                                name() + " has files that are not partitioned by " + key.name() + ", such as "
                                        + SourceFiles.show(file.input().path())
                                        + ". Choose its rows with source.where, which also skips files")))
                .toList());
    }

    private String name() {
        return SourceFiles.show(spec.table());
    }

    private <T> T reading(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            throw SourceFiles.failure(spec.table(), e);
        }
    }
}
