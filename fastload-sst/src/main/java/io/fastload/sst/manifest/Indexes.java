package io.fastload.sst.manifest;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.fastload.sst.layout.Index;
import io.fastload.sst.routing.Slots;
import java.util.List;
import java.util.stream.Stream;

/**
 * A version's indexes. Their keys are in the slots of their own names, and in files apart from the table's.
 *
 * @param list in the order of their names, which is that of their keyspaces
 * @param slotKeys the number of their keys in each of the 16384 slots
 * @param differences the layers on top of the run
 */
public record Indexes(List<Index> list, SortedRun run, List<Long> slotKeys, List<SortedRun> differences) {
    public Indexes(List<Index> list, SortedRun run, List<Long> slotKeys) {
        this(list, run, slotKeys, List.of());
    }

    /** The base, then the differences. */
    public List<SortedRun> runs() {
        return Stream.concat(Stream.of(run), differences.stream()).toList();
    }

    public Indexes {
        differences = List.copyOf(requireNonNullElse(differences, List.of()));
        list = List.copyOf(list);
        slotKeys = List.copyOf(slotKeys);
        long inSlots = slotKeys.stream().mapToLong(Long::longValue).sum();
        checkArgument(
                slotKeys.size() == Slots.COUNT && (!differences.isEmpty() || inSlots == run.keys()),
                "the indexes' files have %s keys, and their slots %s",
                run.keys(),
                inSlots);
    }
}
