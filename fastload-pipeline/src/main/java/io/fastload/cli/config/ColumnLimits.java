package io.fastload.cli.config;

import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.mapping.Field;
import io.fastload.rules.type.Column;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code checks.columns} asks of one column's values. A limit that is null is not checked.
 *
 * @param maxDrift in percent
 */
public record ColumnLimits(
        String column,
        @Nullable BigDecimal min,
        @Nullable BigDecimal max,
        @Nullable BigDecimal maxDrift) {
    /** A comma could be a decimal point or stand between thousands. */
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(\\d{1,60}(\\.\\d{0,60})?|\\.\\d{1,60})([eE][+-]?\\d{1,3})?");

    static List<ColumnLimits> read(Setting setting) {
        if (setting.isEmpty() || !(setting.isMap() || setting.isList())) {
            throw setting.wrong("checks.columns takes columns and their limits, such as {rating: {min: 1, max: 5}}");
        }
        return setting.items().stream()
                .flatMap(item -> item.entries().stream())
                .map(ColumnLimits::of)
                .toList();
    }

    /** @throws RuleException unless the value serves this column, and it has numbers */
    void requireAmong(List<Field> served) {
        String setting = "checks.columns." + Column.fold(column);
        Field field = served.stream()
                .filter(each -> Column.fold(each.name()).equals(Column.fold(column)))
                .findFirst()
                .orElseThrow(() -> RuleException.at(
                        setting,
                        Spelling.unknown(
                                "served column",
                                column,
                                served.stream().map(Field::name).toList())));
        if (!field.type().kind().isNumber()) {
            throw RuleException.at(
                    setting,
                    "checks.columns is for numbers, and " + Spelling.quote(column) + " is a " + field.type()
                            + ". Give it a type in source.columns, or cast it in a query");
        }
    }

    private static ColumnLimits of(Setting column) {
        Section limits = column.section("min", "max", "max_drift");
        if (column.entries().isEmpty()) {
            throw column.wrong(column.label() + " needs min, max or max_drift");
        }
        BigDecimal min = limits.find("min").map(ColumnLimits::number).orElse(null);
        BigDecimal max = limits.find("max").map(ColumnLimits::number).orElse(null);
        if (min != null && max != null && min.compareTo(max) > 0) {
            throw column.wrong(column.label() + " has a min that is over its max");
        }
        return new ColumnLimits(
                column.name(),
                min,
                max,
                limits.find("max_drift").map(Setting::anyPercentage).orElse(null));
    }

    private static BigDecimal number(Setting setting) {
        if (!NUMBER.matcher(setting.text()).matches()) {
            throw setting.wrong(setting.label() + " takes a number such as -1 or 4.5, and "
                    + Spelling.quote(setting.text()) + " is not one");
        }
        return new BigDecimal(setting.text());
    }
}
