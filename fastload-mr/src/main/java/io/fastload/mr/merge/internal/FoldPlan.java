package io.fastload.mr.merge.internal;

import io.fastload.mr.internal.compare.KeySpan;
import io.fastload.mr.merge.Folding;
import io.fastload.mr.plan.WorkFolder;
import io.fastload.sst.TableName;
import io.fastload.sst.manifest.SortedRun;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * What the tasks of a fold are told.
 *
 * @param spans the keys of each task
 */
public record FoldPlan(String repository, TableName table, Folding folding, List<KeySpan> spans) {
    private static final String FILE = "fold.json";

    public static FoldPlan of(Configuration configuration) throws IOException {
        return new WorkFolder(configuration).read(FILE, FoldPlan.class);
    }

    public void save(WorkFolder folder) throws IOException {
        folder.write(FILE, this);
    }

    public long bytes() {
        return folding.runs().stream().mapToLong(SortedRun::bytes).sum();
    }

    public int tasks() {
        return spans.size();
    }
}
