package io.fastload.mr.hadoop.internal;

import com.google.common.base.Throwables;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.Arrays;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** A path, such as one in gs: or abfs:, whose file system's classes are not there. No retry mends that. */
public final class MissingConnector {
    private MissingConnector() {}

    /** The failure as the user's to mend if it is of this kind, and otherwise as it is. */
    public static FastLoadException explain(FastLoadException failure) {
        if (failure.fault() == Fault.USAGE
                || Throwables.getCausalChain(failure).stream().noneMatch(MissingConnector::isSign)) {
            return failure;
        }
        return new FastLoadException(
                Fault.USAGE,
                failure.problem().replaceFirst("^unexpected failure", "cannot open a file system")
                        + ". Check the path, or put its connector and that one's libraries on FASTLOAD_CLASSPATH",
                failure);
    }

    private static boolean isSign(Throwable link) {
        return link instanceof UnsupportedFileSystemException
                || (link instanceof ClassNotFoundException
                        && Arrays.stream(link.getStackTrace())
                                .anyMatch(frame -> frame.getClassName().equals(FileSystem.class.getName())
                                        && frame.getMethodName().equals("createFileSystem")));
    }
}
