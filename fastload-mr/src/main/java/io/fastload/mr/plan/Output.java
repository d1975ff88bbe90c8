package io.fastload.mr.plan;

import io.fastload.mr.internal.compare.Reference;
import io.fastload.mr.record.Recipe;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.Compression;
import io.fastload.sst.layout.StoredValue;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How a job's tasks write their files.
 *
 * @param prefix of the files' names
 * @param boundaries the slots at which a new file must start
 * @param fileBytes the size at which a file is closed
 * @param expiresAt what to add to each value, or {@link StoredValue#NEVER}
 * @param recipe null if the records are entries for FastLoad's own nodes already
 * @param reference null if the entries are compared with nothing
 */
public record Output(
        VersionId version,
        String prefix,
        List<Integer> boundaries,
        long fileBytes,
        Compression compression,
        long expiresAt,
        @Nullable Recipe recipe,
        @Nullable Reference reference) {
    public Output(
            VersionId version,
            String prefix,
            List<Integer> boundaries,
            long fileBytes,
            Compression compression,
            long expiresAt,
            @Nullable Recipe recipe) {
        this(version, prefix, boundaries, fileBytes, compression, expiresAt, recipe, null);
    }

    private static final String FILE = "output.json";

    public static Output of(Configuration configuration) throws IOException {
        return new WorkFolder(configuration).read(FILE, Output.class);
    }

    public void save(WorkFolder folder) throws IOException {
        folder.write(FILE, this);
    }
}
