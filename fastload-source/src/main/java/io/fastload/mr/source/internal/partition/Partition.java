package io.fastload.mr.source.internal.partition;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.PartitionValues;
import io.fastload.rules.BadRowException;
import io.fastload.rules.Spelling;
import io.fastload.rules.template.Quoting;
import io.fastload.rules.text.CellParser;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** @param values one for each partition column, as the metastore keeps it */
public record Partition(List<String> values) {
    /** Reads a line of SHOW PARTITIONS, such as {@code dt=2024-02-29/t=00%3A00}. */
    public static Partition named(String name) {
        return new Partition(Splitter.on('/')
                .splitToStream(name)
                .map(part -> PartitionValues.unescape(part.substring(part.indexOf('=') + 1)))
                .toList());
    }

    /** As it stands after PARTITION in a statement. */
    public String clause(List<Column> columns) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> Quoting.name(columns.get(i).name()) + "=" + Quoting.literal(values.get(i)))
                .collect(joining(", ", "(", ")"));
    }

    public String show(List<Column> columns) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> columns.get(i).name() + "=" + Spelling.printable(values.get(i)))
                .collect(joining("/"));
    }

    public boolean wouldBeRespelled(List<Column> columns) {
        return IntStream.range(0, values.size())
                .anyMatch(i -> !columns.get(i).type().kind().isString()
                        && !values.get(i).equals(spelled(i, columns)));
    }

    /** One value as FastLoad prints it, with Hive's name for NULL. */
    public String spelled(int column, List<Column> columns) {
        return requireNonNullElse(print(values.get(column), columns.get(column)), PartitionValues.NULL);
    }

    /** Refuses a value such as the date 20240229, since only Hive knows what it makes of it. */
    public void requirePlain(List<Column> columns) {
        for (int i = 0; i < values.size(); i++) {
            if (!isPlain(values.get(i), columns.get(i).type().kind())) {
                throw DetourException.export("the partition " + show(columns) + " is not spelled as Hive spells a "
                        + columns.get(i).type());
            }
        }
    }

    /** The values as FastLoad prints them. One that is not of its column's type is NULL, as in Hive. */
    public List<@Nullable String> printed(List<Column> columns) {
        List<@Nullable String> printed = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            printed.add(print(values.get(i), columns.get(i)));
        }
        return printed;
    }

    private static @Nullable String print(String value, Column column) {
        try {
            return isPlain(value, column.type().kind())
                    ? PartitionValues.print(value, new CellParser(column.type(), null))
                    : null;
        } catch (BadRowException e) {
            return null;
        }
    }

    private static boolean isPlain(String value, Kind kind) {
        return kind.isString()
                || value.equals(PartitionValues.NULL)
                || value.matches(
                        switch (kind) {
                            case BOOLEAN -> "(?i)true|false";
                            case DATE -> "\\d{4}-\\d\\d?-\\d\\d?";
                            case TIMESTAMP -> "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?";
                            default -> kind.isInteger() ? "-?\\d+" : "-?\\d+(\\.\\d+)?(E-?\\d+)?";
                        });
    }
}
