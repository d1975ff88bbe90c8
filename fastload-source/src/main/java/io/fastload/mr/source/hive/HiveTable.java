package io.fastload.mr.source.hive;

import io.fastload.mr.source.ColumnMatch;
import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.List;
import java.util.Optional;

/** A table or view, as the metastore knows it. */
final class HiveTable {
    private final Metadata metadata;
    private final TableName name;
    private final Description description;

    /** @throws RuleException if there is no such table */
    HiveTable(Metadata metadata, String name) {
        this.metadata = metadata;
        this.name = TableName.parse(name);
        try {
            description = metadata.describe(this.name);
        } catch (FastLoadException e) {
            if (e.fault() == Fault.USAGE) {
                requireListed();
            }
            throw e;
        }
    }

    Description description() {
        return description;
    }

    Optional<String> whyStorageIsUnknown() {
        return metadata.whyStorageIsUnknown();
    }

    String quoted() {
        return name.quoted();
    }

    @Override
    public String toString() {
        return name.toString();
    }

    List<Partition> partitions() {
        return metadata.partitions(name);
    }

    List<Description> describe(List<Partition> partitions) {
        return metadata.describe(name, description.partitionColumns(), partitions);
    }

    private void requireListed() {
        if (name.database() != null) {
            requireAmong("database", name.database(), metadata.databases());
        }
        requireAmong("Hive table", name.table(), metadata.tables(name.database()));
    }

    private static void requireAmong(String what, String name, List<String> names) {
        if (ColumnMatch.find(names, name) < 0) {
            throw RuleException.at("source.hive", Spelling.unknown(what, name, names));
        }
    }
}
