package io.fastload.mr.source.hive;

import com.google.common.base.Ascii;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.mr.source.internal.lake.LakeSource;
import io.fastload.mr.source.internal.lake.LakeSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** An Iceberg or Delta table that Hive's metastore knows. */
record HiveLake(LakeFormat format, String location) {
    static Optional<HiveLake> of(Description table) {
        Map<String, String> properties = table.properties();
        String metadata = properties.get("metadata_location");
        if (metadata != null && Ascii.equalsIgnoreCase(properties.getOrDefault("table_type", ""), "iceberg")) {
            return Optional.of(new HiveLake(LakeFormat.ICEBERG, metadata));
        }
        boolean delta = Ascii.equalsIgnoreCase(properties.getOrDefault("spark.sql.sources.provider", ""), "delta")
                || properties.getOrDefault("storage_handler", "").endsWith(".DeltaStorageHandler");
        return delta && !table.isView()
                ? Optional.of(
                        new HiveLake(LakeFormat.DELTA, table.serdeSettings().getOrDefault("path", table.location())))
                : Optional.empty();
    }

    LakeSource source(String name, Map<String, List<String>> partition, Configuration configuration) {
        return new LakeSource(new LakeSpec(format, name, partition, null), () -> location, file -> {}, configuration);
    }
}
