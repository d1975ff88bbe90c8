package io.fastload.mr.merge;

import io.fastload.mr.internal.compare.KeySpan;
import io.fastload.mr.plan.WorkFolder;
import io.fastload.sst.TableName;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * What the tasks of a fold are told.
 *
 * @param spans the keys of each task
 */
record FoldPlan(String repository, TableName table, Folding folding, List<KeySpan> spans) {
    private static final String FILE = "fold.json";

    static FoldPlan of(Configuration configuration) throws IOException {
        return new WorkFolder(configuration).read(FILE, FoldPlan.class);
    }

    void save(WorkFolder folder) throws IOException {
        folder.write(FILE, this);
    }

    int tasks() {
        return spans.size();
    }
}
