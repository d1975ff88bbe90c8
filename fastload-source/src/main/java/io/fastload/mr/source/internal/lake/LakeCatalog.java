package io.fastload.mr.source.internal.lake;

import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Knows where tables are. */
public interface LakeCatalog {
    /** Those at the top, if a catalog nests them. */
    List<String> databases(Configuration configuration);

    List<String> tables(String database, Configuration configuration);

    /** @param name with its database */
    String locate(LakeFormat format, String name, Configuration configuration);
}
