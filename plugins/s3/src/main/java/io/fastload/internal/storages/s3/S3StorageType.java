package io.fastload.internal.storages.s3;

import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.storages.StorageType;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.Lease;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Locations that start with s3a://. */
public final class S3StorageType implements StorageType {
    @Override
    public String scheme() {
        return "s3a";
    }

    @Override
    public boolean renames() {
        return false;
    }

    @Override
    public Storage open(String location, Configuration hadoop) {
        try {
            Path root = new Path(location);
            return new S3Storage(root.getFileSystem(hadoop), root, Lease.TERM);
        } catch (IOException | IllegalArgumentException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot reach the repository " + location, e);
        }
    }
}
