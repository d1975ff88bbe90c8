package io.fastload.mr.source.internal.partition;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.fastload.mr.source.PartitionValues;
import io.fastload.rules.BadRowException;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.condition.internal.Clause;
import io.fastload.rules.template.Quoting;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Kind;
import io.fastload.rules.type.Schema;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Picks the partitions that a job asks for from all that a table has. */
public final class PartitionChoice {
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final String table;
    private final List<Column> columns;
    /** The wanted values as printed, by the column's position. */
    private final SortedMap<Integer, List<String>> named = new TreeMap<>();

    private final SortedSet<Integer> latest = new TreeSet<>();

    public PartitionChoice(String table, List<Column> columns, Map<String, List<String>> wanted) {
        this.table = table;
        this.columns = columns;
        Schema schema = new Schema(columns);
        wanted.forEach((name, values) -> {
            String setting = "source.partition." + Column.fold(name);
            int column = schema.indexOf(name);
            if (column < 0) {
                throw RuleException.at(
                        setting,
                        columns.isEmpty()
                                ? table + " has no partitions. To filter its rows, use source.where"
                                : Spelling.unknown("partition column", name, schema.names()));
            }
            if (values.isEmpty()) {
                latest.add(column);
            } else {
                named.put(
                        column,
                        RuleException.in(
                                setting,
                                () -> values.stream()
                                        .map(value -> wanted(value, columns.get(column)))
                                        .toList()));
            }
        });
    }

    /** @throws FastLoadException unless there is a partition for every combination of the named values */
    public List<Partition> from(List<Partition> all) {
        List<Partition> chosen = all.stream()
                .filter(partition -> named.keySet().stream()
                        .allMatch(column -> requireNonNull(named.get(column)).contains(value(partition, column))))
                .toList();
        for (int column : latest) {
            Optional<String> newest = chosen.stream()
                    .map(partition -> value(partition, column))
                    .filter(value -> !value.equals(PartitionValues.NULL))
                    .max(order(columns.get(column).type().kind()));
            chosen = chosen.stream()
                    .filter(partition -> newest.equals(Optional.of(value(partition, column))))
                    .toList();
        }
        Set<List<String>> present = chosen.stream()
                .map(partition -> named.keySet().stream()
                        .map(column -> value(partition, column))
                        .toList())
                .collect(toSet());
        for (List<String> combination : Lists.cartesianProduct(List.copyOf(named.values()))) {
            if (!present.contains(combination)) {
                throw missing(combination, all);
            }
        }
        return chosen;
    }

    /** The columns that the job chooses by. */
    public List<Column> columns() {
        return Sets.union(named.keySet(), latest).stream().map(columns::get).toList();
    }

    /** What the named values ask of a table's rows, where its partition columns are among a schema's. */
    public Clause namedClause(Schema schema) {
        return new Clause.All(named.entrySet().stream()
                .filter(key -> schema.columns().contains(columns.get(key.getKey())))
                .<Clause>map(key -> {
                    int column = schema.columns().indexOf(columns.get(key.getKey()));
                    return new Clause.Either(key.getValue().stream()
                            .<Clause>map(value -> value.equals(PartitionValues.NULL)
                                    ? new Clause.IsNull(column, true)
                                    : new Clause.Beside(column, value, false, true, false))
                            .toList());
                })
                .toList());
    }

    /** HiveQL conditions that hold for just the chosen partitions, or none if all are chosen. */
    public List<String> conditions(List<Partition> chosen) {
        return Sets.union(named.keySet(), latest).stream()
                .map(column -> isOneOf(
                        columns.get(column),
                        chosen.stream()
                                .map(partition -> value(partition, column))
                                .toList()))
                .toList();
    }

    /** As {@link #conditions}, for what is known before any partition has been seen. */
    public List<String> namedConditions() {
        return named.entrySet().stream()
                .map(column -> isOneOf(columns.get(column.getKey()), column.getValue()))
                .toList();
    }

    /** A literal must have the column's type: Hive refuses some other comparisons, and finds no rows for others. */
    private static String isOneOf(Column column, List<String> values) {
        String name = Quoting.name(column.name());
        Kind kind = column.type().kind();
        List<String> tests = new ArrayList<>();
        if (values.contains(PartitionValues.NULL)) {
            if (kind == Kind.BOOLEAN) {
                throw new FastLoadException(
                        Fault.DATA,
                        "Hive must export these rows, and it cannot select the NULL partition of the boolean "
                                + column.name());
            }
            tests.add(name + " IS NULL");
        }
        // In a column of text, Hive gives the NULL partition's rows its name.
        List<String> literals = values.stream()
                .distinct()
                .filter(value -> kind.isString() || !value.equals(PartitionValues.NULL))
                .map(value ->
                        kind == Kind.BOOLEAN ? value : "CAST(" + Quoting.literal(value) + " AS " + column.type() + ")")
                .toList();
        if (!literals.isEmpty()) {
            tests.add(name + " IN (" + String.join(", ", literals) + ")");
        }
        return "(" + String.join(" OR ", tests) + ")";
    }

    private String value(Partition partition, int column) {
        return partition.spelled(column, columns);
    }

    private static String wanted(String value, Column column) {
        try {
            return requireNonNullElse(
                    PartitionValues.print(value, new CellParser(column.type(), null)), PartitionValues.NULL);
        } catch (BadRowException e) {
            throw new RuleException(e.inColumn(column.name()).reason());
        }
    }

    /** In text, runs of digits compare as numbers, so hour 10 is later than hour 9, and 2024-10-1 than 2024-9-30. */
    private static Comparator<String> order(Kind kind) {
        return kind.isNumber()
                ? comparing(BigDecimal::new)
                : comparing(
                        value -> DIGITS.matcher(value).replaceAll(digits -> Strings.padStart(digits.group(), 40, '0')));
    }

    private FastLoadException missing(List<String> values, List<Partition> all) {
        String wanted = new Partition(values)
                .show(named.keySet().stream().map(columns::get).toList());
        return new FastLoadException(
                Fault.NOT_READY,
                table + " has no partition " + (wanted.isEmpty() ? "yet" : wanted)
                        + Streams.findLast(all.stream()
                                        .filter(partition -> !partition.values().contains(PartitionValues.NULL)))
                                .map(last -> ". Its last is " + last.show(columns))
                                .orElse(""));
    }
}
