package io.fastload.mr.internal.compare;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;

/** Failures to read the live version. Whatever they are, they must not stop the load that would replace it. */
final class LiveFiles {
    private LiveFiles() {}

    /** The failure as one after which the job runs again without comparing. */
    static FastLoadException unreadable(FastLoadException failure) {
        return failure.code() == ErrorCode.INTERRUPTED
                ? failure
                : new FastLoadException(ErrorCode.VERSION_DAMAGED, failure.problem(), failure);
    }
}
