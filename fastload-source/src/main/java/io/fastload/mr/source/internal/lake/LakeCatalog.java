package io.fastload.mr.source.internal.lake;

import org.apache.hadoop.conf.Configuration;

/** Knows where tables are. */
public interface LakeCatalog {
    /** @param name with its database */
    String locate(LakeFormat format, String name, Configuration configuration);
}
