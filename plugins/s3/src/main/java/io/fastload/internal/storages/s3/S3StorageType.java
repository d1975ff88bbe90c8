package io.fastload.internal.storages.s3;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.storages.StorageType;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.Lease;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Locations that start with s3a://. */
public final class S3StorageType implements StorageType {
    /** Hadoop's own cache tells clients apart only by their buckets, and a console opens other sites again and again. */
    private static final Cache<List<Object>, org.apache.hadoop.fs.FileSystem> CLIENTS =
            CacheBuilder.newBuilder().build();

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
            List<Object> client = List.of(root.toUri().resolve("/"), hadoop.getPropsWithPrefix("fs.s3a."));
            return new S3Storage(CLIENTS.get(client, () -> root.getFileSystem(hadoop)), root, Lease.TERM);
        } catch (ExecutionException | UncheckedExecutionException | IllegalArgumentException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot reach the repository " + location, e);
        }
    }
}
