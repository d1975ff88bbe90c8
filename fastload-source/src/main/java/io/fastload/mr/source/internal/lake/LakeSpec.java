package io.fastload.mr.source.internal.lake;

import com.google.common.collect.ImmutableMap;
import io.fastload.mr.source.internal.SourceSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An {@code iceberg} or {@code delta} source as the job file gives it.
 *
 * @param table a name, or a location
 * @param partition the wanted values of partition columns, by name. No values means the latest
 * @param snapshot null for the current one
 */
public record LakeSpec(
        LakeFormat format,
        String table,
        Map<String, List<String>> partition,
        @Nullable String snapshot) implements SourceSpec {
    public LakeSpec {
        partition = ImmutableMap.copyOf(partition);
    }

    public static boolean isLocation(String table) {
        return table.contains("/");
    }

    public String setting() {
        return "source." + format.selector();
    }
}
