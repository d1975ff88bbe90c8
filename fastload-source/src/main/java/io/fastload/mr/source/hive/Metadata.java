package io.fastload.mr.source.hive;

import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.rules.type.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What Hive knows about its tables. HiveServer2 and the metastore can each tell it. */
interface Metadata {
    List<String> databases();

    /** @param database null for the default one */
    List<String> tables(@Nullable String database);

    Description describe(TableName table);

    List<Partition> partitions(TableName table);

    /** The descriptions are in the order of the partitions, which are some of those that {@link #partitions} gave. */
    List<Description> describe(TableName table, List<Column> keys, List<Partition> partitions);

    /** Why descriptions lack a location and a format, if they do. */
    default Optional<String> whyStorageIsUnknown() {
        return Optional.empty();
    }
}
