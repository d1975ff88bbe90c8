package io.fastload.mr.source.hive;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.rules.template.Quoting;
import io.fastload.rules.type.Column;
import io.fastload.sst.Parallel;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks HiveServer2, with SHOW and DESCRIBE. */
record ServerMetadata(HiveServer server, HiveSession session) implements Metadata {
    private static final int MOST_CONNECTIONS = 8;
    private static final int PARTITIONS_PER_CONNECTION = 25;

    @Override
    public List<String> databases() {
        return session.lines("SHOW DATABASES");
    }

    @Override
    public List<String> tables(@Nullable String database) {
        return session.lines("SHOW TABLES" + (database == null ? "" : " IN " + Quoting.name(database)));
    }

    @Override
    public Description describe(TableName table) {
        return session.answersInJson()
                ? Description.of(session.json("DESCRIBE EXTENDED " + table.quoted()))
                : Description.ofText(session.rows("DESCRIBE FORMATTED " + table.quoted()));
    }

    /** Hive's text cuts or escapes some delimiters, so it cannot be trusted with how a table is stored. */
    @Override
    public Optional<String> whyStorageIsUnknown() {
        return session.answersInJson()
                ? Optional.empty()
                : Optional.of("Hive refuses SET " + HiveSession.OUTPUT_FORMAT
                        + ", which a direct read needs unless the site file has hive.metastore");
    }

    @Override
    public List<Partition> partitions(TableName table) {
        return session.lines("SHOW PARTITIONS " + table.quoted()).stream()
                .map(Partition::named)
                .toList();
    }

    /** HiveServer2 describes one partition at a time, so many are asked for over several connections. */
    @Override
    public List<Description> describe(TableName table, List<Column> keys, List<Partition> partitions) {
        if (partitions.size() <= PARTITIONS_PER_CONNECTION) {
            return describeEach(table, keys, partitions);
        }
        int share = Math.max(
                PARTITIONS_PER_CONNECTION, IntMath.divide(partitions.size(), MOST_CONNECTIONS, RoundingMode.UP));
        return Parallel.map(Lists.partition(partitions, share), MOST_CONNECTIONS, some -> {
                    try (HiveSession own = new HiveSession(server)) {
                        return new ServerMetadata(server, own).describeEach(table, keys, some);
                    }
                })
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<Description> describeEach(TableName table, List<Column> keys, List<Partition> partitions) {
        return partitions.stream()
                .map(partition -> describeOne(table, keys, partition))
                .toList();
    }

    /** Hive's type check respells hour=07 as hour=7, which is another partition. Without the check, it reads no escapes. */
    private Description describeOne(TableName table, List<Column> keys, Partition partition) {
        String clause = partition.clause(keys);
        boolean respelled = partition.wouldBeRespelled(keys);
        if (respelled && (clause.contains("\\") || !session.trySet("hive.typecheck.on.insert=false"))) {
            throw DetourException.export("Hive cannot describe the partition " + partition.show(keys));
        }
        Description found =
                Description.of(session.json("DESCRIBE EXTENDED " + table.quoted() + " PARTITION " + clause));
        if (respelled) {
            session.execute("SET hive.typecheck.on.insert=true");
        }
        return found.withoutColumns(keys);
    }
}
