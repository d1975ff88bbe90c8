package io.fastload.mr.internal.compare;

import io.fastload.sst.TableName;
import io.fastload.sst.plan.internal.Comparison;
import java.util.List;

/**
 * What a job's tasks compare with, and where it is.
 *
 * @param spans the keys of each task. A task past their end has none
 */
public record Reference(String repository, TableName table, Comparison comparison, List<KeySpan> spans) {
    public Reference sharedOut(List<KeySpan> ofTasks) {
        return new Reference(repository, table, comparison, ofTasks);
    }
}
