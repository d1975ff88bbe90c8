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
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
 * @param handovers the names of the files that hold what was left for the next job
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
        @Nullable String firstKey,
        List<String> handovers) {
    /** Of a job that is not a fold. */
    public Report(
            List<SstFile> files,
            Map<Integer, Long> slotKeys,
            long content,
            Tally tally,
            Map<Integer, Long> handedOver,
            Map<Integer, Long> indexKeys) {
        this(files, slotKeys, content, tally, handedOver, indexKeys, FoldCounts.NONE, Compared.NONE, null, List.of());
    }

    /** Of a job that has one pass. */
    public Report(List<SstFile> files, Map<Integer, Long> slotKeys, long content, Tally tally) {
        this(files, slotKeys, content, tally, Map.of(), Map.of());
    }
    /** Adds up, and removes, the reports that a job's tasks left in its folder. */
    public static Report collect(Path folder, int tasks, Configuration configuration) throws IOException {
        FileSystem fileSystem = folder.getFileSystem(configuration);
        List<Report> reports = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            Path file = new Path(folder, fileName(task));
            try (InputStream in = fileSystem.open(file)) {
                reports.add(Json.read(in.readAllBytes(), Report.class));
            }
            fileSystem.delete(file, false);
        }
        return sum(reports);
    }

    /** @param reports one of each of a job's tasks, in their order */
    public static Report sum(List<Report> reports) {
        return new Report(
                reports.stream()
                        .flatMap(report -> report.files.stream())
                        .sorted(comparing(SstFile::firstKey))
                        .toList(),
                sum(reports, Report::slotKeys),
                reports.stream().mapToLong(Report::content).sum(),
                reports.stream().map(Report::tally).reduce(Tally.NONE, Tally::plus),
                sum(reports, Report::handedOver),
                sum(reports, Report::indexKeys),
                reports.stream().map(Report::fold).reduce(FoldCounts.NONE, FoldCounts::plus),
                reports.stream().map(Report::compared).reduce(Compared.NONE, Compared::plus),
                reports.stream()
                        .flatMap(report -> Stream.ofNullable(report.firstKey))
                        .findFirst()
                        .orElse(null),
                reports.stream().flatMap(report -> report.handovers.stream()).toList());
    }

    private static Map<Integer, Long> sum(List<Report> reports, Function<Report, Map<Integer, Long>> counts) {
        Map<Integer, Long> all = new HashMap<>();
        reports.forEach(report -> counts.apply(report).forEach((key, count) -> all.merge(key, count, Long::sum)));
        return all;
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
