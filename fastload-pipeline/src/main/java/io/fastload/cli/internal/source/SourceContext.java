package io.fastload.cli.internal.source;

import io.fastload.mr.source.hive.HiveServer;
import io.fastload.mr.source.internal.lake.LakeCatalog;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * What a site gives a source.
 *
 * @param stagingName a folder name that no other running command uses
 * @param allowedFolders those under which the job may read files; null for a job that may read any
 */
public record SourceContext(
        Supplier<Configuration> hadoop,
        Supplier<HiveServer> hive,
        Map<String, Supplier<LakeCatalog>> catalogs,
        String stagingName,
        AllowedFolders.@Nullable Grant allowedFolders) {}
