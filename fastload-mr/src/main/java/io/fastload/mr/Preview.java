package io.fastload.mr;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.fastload.mr.record.Encoder;
import io.fastload.mr.record.MappedRows;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.record.RecordLayout;
import io.fastload.mr.reduce.Rehearsal;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Source;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.sst.layout.Entry;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.manifest.BadRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/**
 * What the rules make of a source's first rows.
 *
 * @param entries one for each row, or the collections that they are gathered into
 * @param indexEntries what the indexes would have of them
 * @param conflicts examples of rows that would fail the load of a collection or an index
 * @param losers the places of the entries that lose to another of them, by the job's duplicates setting
 */
public record Preview(
        Input input,
        List<Entry> entries,
        List<BadRow> badRows,
        List<Entry> indexEntries,
        List<String> conflicts,
        Set<Integer> losers) {
    /** How far it looks for rows that the job's condition lets through. */
    private static final int MOST_FILTERED = 5_000_000;

    public Preview(
            Input input, List<Entry> entries, List<BadRow> badRows, List<Entry> indexEntries, List<String> conflicts) {
        this(input, entries, badRows, indexEntries, conflicts, Set.of());
    }

    public Preview(Input input, List<Entry> entries, List<BadRow> badRows) {
        this(input, entries, badRows, List.of(), List.of());
    }

    public static Preview of(
            Source source, RuleSpec rules, KeyPattern keyPattern, int rows, Configuration configuration) {
        return new Demand(rules, Map.of(), true).satisfy(source, input -> {
            Recipe recipe = Recipe.of(rules, input, keyPattern);
            List<BadRow> badRows = new ArrayList<>();
            List<byte[]> records = read(input, recipe.encoder(), rows, badRows, configuration);
            Rehearsal reduced = new Rehearsal(recipe, records);
            if (recipe.gathers()) {
                return new Preview(input, reduced.gathered(), badRows, List.of(), reduced.conflicts());
            }
            UnaryOperator<byte[]> decoder = recipe.decoder();
            List<Entry> entries = records.stream()
                    .map(each -> new Entry(decoder.apply(RecordLayout.key(each, 0)), RecordLayout.value(each, 0)))
                    .toList();
            return new Preview(
                    input, entries, badRows, reduced.gathered(), reduced.conflicts(), losers(recipe, records));
        });
    }

    private static Set<Integer> losers(Recipe recipe, List<byte[]> records) {
        Comparator<byte[]> byRank = recipe.handsOverIndexKeys()
                ? (one, other) -> RecordLayout.compareRanksBeforeIndexKeys(one, 0, other, 0)
                : (one, other) -> RecordLayout.compareRanks(one, 0, other, 0);
        Function<byte[], ByteBuffer> keyOf = each -> ByteBuffer.wrap(RecordLayout.key(each, 0));
        Map<ByteBuffer, byte[]> best =
                records.stream().collect(toMap(keyOf, each -> each, BinaryOperator.maxBy(byRank)));
        return IntStream.range(0, records.size())
                .filter(at ->
                        byRank.compare(records.get(at), requireNonNull(best.get(keyOf.apply(records.get(at))))) < 0)
                .boxed()
                .collect(toSet());
    }

    private static List<byte[]> read(
            Input input, Encoder encoder, int rows, List<BadRow> badRows, Configuration configuration) {
        List<byte[]> records = new ArrayList<>();
        long filtered = 0;
        for (InputFile file : input.files()) {
            try (MappedRows mapped = new MappedRows(file.whole(), encoder, configuration)) {
                for (MappedRows.Step step = mapped.next(); step != MappedRows.Step.END; step = mapped.next()) {
                    switch (step) {
                        case RECORD -> records.add(Arrays.copyOf(encoder.record(), encoder.recordLength()));
                        case BAD -> badRows.add(mapped.badRow());
                        default -> filtered++;
                    }
                    if (records.size() + badRows.size() >= rows || filtered >= MOST_FILTERED) {
                        return records;
                    }
                }
            }
        }
        return records;
    }
}
