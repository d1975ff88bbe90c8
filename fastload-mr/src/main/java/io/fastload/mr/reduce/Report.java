package io.fastload.mr.reduce;

import static java.util.Comparator.comparing;

import io.fastload.mr.internal.compare.Compared;
import io.fastload.mr.internal.task.FoldCounts;
import io.fastload.mr.record.Tally;
import io.fastload.sst.Json;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.routing.Slots;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * What one task wrote, or all of a job's. It is committed together with the files, so it describes the winning attempt's.
 *
 * @param slotKeys the number of keys in each slot that has any, without deletes
 * @param content a sum over the keys and values, which does not depend on how they are shared among tasks and files
 * @param handedOver the number of records that it left for the next job, by keyspace
 * @param indexKeys the number of keys that it wrote for each index, by keyspace
 * @param firstKey in hex: the least that has a value, whether or not it had to be written
 */
public record Report(
        List<SstFile> files,
        Map<Integer, Long> slotKeys,
        long content,
        Tally tally,
        Map<Integer, Long> handedOver,
        Map<Integer, Long> indexKeys,
        FoldCounts fold,
        Compared compared,
        @Nullable String firstKey) {
    /** Of a job that is not a fold. */
    public Report(
            List<SstFile> files,
            Map<Integer, Long> slotKeys,
            long content,
            Tally tally,
            Map<Integer, Long> handedOver,
            Map<Integer, Long> indexKeys) {
        this(files, slotKeys, content, tally, handedOver, indexKeys, FoldCounts.NONE, Compared.NONE, null);
    }

    /** Of a job that has one pass. */
    public Report(List<SstFile> files, Map<Integer, Long> slotKeys, long content, Tally tally) {
        this(files, slotKeys, content, tally, Map.of(), Map.of());
    }
    /** Adds up, and removes, the reports that a job's tasks left in its folder. */
    public static Report collect(Path folder, int tasks, Configuration configuration) throws IOException {
        FileSystem fileSystem = folder.getFileSystem(configuration);
        List<SstFile> files = new ArrayList<>();
        Map<Integer, Long> slotKeys = new HashMap<>();
        Map<Integer, Long> handedOver = new HashMap<>();
        Map<Integer, Long> indexKeys = new HashMap<>();
        long content = 0;
        Tally tally = Tally.NONE;
        FoldCounts fold = FoldCounts.NONE;
        Compared compared = Compared.NONE;
        String firstKey = null;
        for (int task = 0; task < tasks; task++) {
            Path file = new Path(folder, fileName(task));
            try (InputStream in = fileSystem.open(file)) {
                Report report = Json.read(in.readAllBytes(), Report.class);
                files.addAll(report.files);
                report.slotKeys.forEach((slot, keys) -> slotKeys.merge(slot, keys, Long::sum));
                report.handedOver.forEach((keyspace, records) -> handedOver.merge(keyspace, records, Long::sum));
                report.indexKeys.forEach((keyspace, keys) -> indexKeys.merge(keyspace, keys, Long::sum));
                content += report.content;
                tally = tally.plus(report.tally);
                fold = fold.plus(report.fold);
                compared = compared.plus(report.compared);
                firstKey = firstKey == null ? report.firstKey : firstKey;
            }
            fileSystem.delete(file, false);
        }
        files.sort(comparing(SstFile::firstKey));
        return new Report(files, slotKeys, content, tally, handedOver, indexKeys, fold, compared, firstKey);
    }

    /** Leaves it in a task attempt's folder. */
    public void save(Path folder, TaskAttemptContext context) throws IOException {
        Path file =
                new Path(folder, fileName(context.getTaskAttemptID().getTaskID().getId()));
        try (OutputStream out = folder.getFileSystem(context.getConfiguration()).create(file)) {
            out.write(Json.write(this));
        }
    }

    private static String fileName(int task) {
        return "report-" + task + ".json";
    }

    /** A count for each of the slots. */
    public List<Long> keysBySlot() {
        return IntStream.range(0, Slots.COUNT)
                .mapToObj(slot -> slotKeys.getOrDefault(slot, 0L))
                .toList();
    }
}
