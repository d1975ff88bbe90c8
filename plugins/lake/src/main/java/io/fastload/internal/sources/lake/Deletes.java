package io.fastload.internal.sources.lake;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.fastload.mr.source.Slice;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Says which rows of a file are no longer the table's. */
@JsonTypeInfo(use = JsonTypeInfo.Id.MINIMAL_CLASS)
public interface Deletes {
    /** It is asked about each row of its slice once, in order. */
    interface Test extends Closeable {
        /** @param row its place in the file, from 0 */
        boolean isDeleted(long row) throws IOException;

        @Override
        default void close() throws IOException {}
    }

    Test open(Slice slice, Configuration configuration) throws IOException;

    /** The files that it reads. */
    List<String> paths();
}
