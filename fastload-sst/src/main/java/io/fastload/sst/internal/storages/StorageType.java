package io.fastload.sst.internal.storages;

import io.fastload.sst.storage.Storage;
import org.apache.hadoop.conf.Configuration;

/** A kind of storage that a plug-in brings. */
public interface StorageType {
    /** That of its locations. */
    String scheme();

    /** Whether a file gets a new name without being copied. */
    boolean renames();

    Storage open(String location, Configuration hadoop);
}
