package io.fastload.mr.hadoop.internal;

import io.fastload.mr.hadoop.Destination;
import io.fastload.mr.internal.compare.KeySpan;
import io.fastload.mr.internal.compare.Reference;
import io.fastload.mr.plan.Output;
import io.fastload.mr.plan.Plan;
import io.fastload.mr.plan.Sample;
import io.fastload.mr.plan.Splits;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.Slice;
import io.fastload.sst.layout.StoredValue;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/**
 * How one pass is shared out among tasks, under any engine.
 *
 * @param splits the slices of each map task
 * @param firstRanges the first range of each reducer but the first. With fewer ranges than reducers, the last get none
 */
public record PassPlan(Plan plan, Output output, List<List<Slice>> splits, List<Integer> firstRanges) {
    /** Also puts the number of reducers in the configuration. */
    public static PassPlan of(
            Input input,
            Recipe recipe,
            Destination destination,
            Sample sample,
            Sizing.Room room,
            Configuration configuration) {
        Sizing sizing = new Sizing(configuration, room, input.bytes(), sample.mappedBytes());
        List<byte[]> cuts = sample.cuts(sizing.ranges(), destination.boundaries());
        List<Integer> firstRanges = IntStream.range(1, sizing.reducers())
                .map(reducer -> Math.max(reducer, (cuts.size() + 1) * reducer / sizing.reducers()))
                .boxed()
                .toList();
        Reference reference = destination.reference();
        return new PassPlan(
                new Plan(recipe, cuts, sizing.blockBytes(cuts.size() + 1), sizing.sortBytes()),
                new Output(
                        destination.version(),
                        recipe.pass().filePrefix(),
                        destination.boundaries(),
                        sizing.fileBytes(recipe.layout()),
                        destination.compression(),
                        destination.expiresAt() == null
                                ? StoredValue.NEVER
                                : destination.expiresAt().toEpochMilli(),
                        recipe,
                        reference == null ? null : reference.sharedOut(spans(firstRanges, cuts))),
                Splits.of(input.files(), sizing.splitBytes(), room.mappers()),
                firstRanges);
    }

    /** How tasks write entries that need no encoding, as those of a fold do. */
    public static Output outputAsItIs(Destination destination, String filePrefix, Configuration configuration) {
        return new Output(
                destination.version(),
                filePrefix,
                destination.boundaries(),
                Sizing.fileBytes(configuration),
                destination.compression(),
                StoredValue.NEVER,
                null,
                destination.reference());
    }

    public long slices() {
        return splits.stream().mapToLong(List::size).sum();
    }

    /** The keys of each reducer that has any. */
    private static List<KeySpan> spans(List<Integer> firstRanges, List<byte[]> cuts) {
        return KeySpan.between(firstRanges.stream()
                .filter(range -> range <= cuts.size())
                .map(range -> HexFormat.of().formatHex(cuts.get(range - 1)))
                .toList());
    }
}
