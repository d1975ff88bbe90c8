package io.fastload.cli.internal.source;

import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.mr.source.PartitionValues;
import io.fastload.rules.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code partition} of a source. */
public final class PartitionSetting {
    private PartitionSetting() {}

    /** The wanted values of partition columns, by name. No values means the latest. */
    public static Map<String, List<String>> read(Section section, SourceVariables variables) {
        Map<String, List<String>> partition = new LinkedHashMap<>();
        section.find("partition").ifPresent(setting -> {
            if (setting.isEmpty()) {
                throw setting.wrong(
                        "source.partition needs a value, such as {dt: \"${date}\"}. Leave it out to read every partition");
            }
            setting.entries().forEach(column -> partition.put(column.name(), values(column, variables)));
        });
        return partition;
    }

    private static List<String> values(Setting column, SourceVariables variables) {
        if (!column.isList() && Column.fold(column.text()).equals("latest")) {
            return List.of();
        }
        return column.items().stream()
                .map(value -> value.isNull() ? PartitionValues.NULL : variables.expand(value))
                .distinct()
                .toList();
    }
}
