package io.fastload.mr.plan;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import com.google.common.primitives.Longs;
import io.fastload.mr.record.Encoder;
import io.fastload.mr.record.MappedRows;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.InputFile;
import io.fastload.mr.source.Slice;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Parallel;
import io.fastload.sst.layout.KeyLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Mapped keys from all over the input, each weighted by the bytes of records that it stands for. */
public final class Sample {
    private static final int FEWEST_PROBES = 64;
    private static final int MOST_PROBES = 256;
    /** Opening a stripe or a row group decodes far more than a probe needs, so there are fewer. */
    private static final int MOST_COLUMNAR_PROBES = 16;

    private static final long BYTES_PER_PROBE = 1 << 20;
    private static final long LARGE_STRIDE = 64 << 20;
    private static final int FEWEST_KEYS = 10_000;
    private static final int MOST_KEYS = 200_000;
    private static final long INPUT_BYTES_PER_KEY = 100_000;
    /** A probe gives up after this many rows for each key that it wants, where a condition leaves most rows out. */
    private static final int ROWS_PER_KEY = 20;

    private static final int LONGEST_CUT = 256;

    @SuppressWarnings("ArrayRecordComponent") // Keys are only sorted.
    private record Key(byte[] bytes, double weight) {}

    /** @param standsFor bytes of input */
    private record Probe(Slice slice, double standsFor) {}

    private final List<Key> keys;

    private Sample(List<Key> keys) {
        this.keys = keys.stream()
                .sorted(comparing(Key::bytes, Arrays::compareUnsigned))
                .toList();
    }

    public static Sample of(Input input, Recipe recipe, Configuration configuration) {
        double keysPerByte = (double) Math.max(FEWEST_KEYS, Math.min(MOST_KEYS, input.bytes() / INPUT_BYTES_PER_KEY))
                / Math.max(1, input.bytes());
        ThreadLocal<Encoder> encoders = ThreadLocal.withInitial(recipe::encoder);
        Function<List<Probe>, List<Optional<List<Key>>>> takeAll = probes -> Parallel.map(
                probes,
                Runtime.getRuntime().availableProcessors(),
                probe -> take(probe, (int) Math.ceil(probe.standsFor() * keysPerByte), encoders.get(), configuration));
        List<Probe> probes = probes(input);
        List<Optional<List<Key>>> found = new ArrayList<>(takeAll.apply(probes));
        // The start of a file stands in for all its probes that found no row.
        Map<InputFile, Double> missed = IntStream.range(0, probes.size())
                .filter(i -> found.get(i).isEmpty())
                .mapToObj(probes::get)
                .collect(toMap(probe -> probe.slice().file(), Probe::standsFor, Double::sum, LinkedHashMap::new));
        found.addAll(takeAll.apply(missed.entrySet().stream()
                .map(file -> new Probe(file.getKey().whole(), file.getValue()))
                .toList()));
        return new Sample(
                found.stream().flatMap(Optional::stream).flatMap(List::stream).toList());
    }

    /** About how many bytes of records the whole input gives. */
    public long mappedBytes() {
        return (long) keys.stream().mapToDouble(Key::weight).sum();
    }

    /** Cuts for up to {@code count} ranges of equal weight, and one at each boundary. Few distinct keys give few ranges. */
    public List<byte[]> cuts(int count, List<Integer> boundaries) {
        SortedSet<byte[]> cuts = new TreeSet<>(Arrays::compareUnsigned);
        boundaries.forEach(slot -> cuts.add(KeyLayout.startOfSlot(slot)));
        double share = (double) mappedBytes() / count;
        double before = 0;
        int next = 1;
        for (Key key : keys) {
            if (next < count && before >= next * share) {
                cuts.add(key.bytes());
                next = (int) (before / share) + 1;
            }
            before += key.weight();
        }
        return List.copyOf(cuts);
    }

    /** Evenly spaced through the input's bytes. A file that cannot be entered in the middle gets one probe, at its start. */
    private static List<Probe> probes(Input input) {
        boolean columnar = input.files().stream().anyMatch(file -> file.format().isColumnar());
        long count = columnar
                ? Math.min(MOST_COLUMNAR_PROBES, Math.max(input.files().size(), input.bytes() / LARGE_STRIDE))
                : Math.min(
                        Longs.constrainToRange(input.bytes() / LARGE_STRIDE, FEWEST_PROBES, MOST_PROBES),
                        input.files().size() + input.bytes() / BYTES_PER_PROBE);
        double spacing = (double) input.bytes() / count;
        List<Probe> probes = new ArrayList<>();
        long before = 0;
        for (InputFile file : input.files()) {
            long hits = Math.round((before + file.bytes()) / spacing) - Math.round(before / spacing);
            long places = file.format().splits(file.path()) ? hits : Math.min(hits, 1);
            for (long place = 0; place < places; place++) {
                long start = file.bytes() / places * place;
                long length = start == 0 || file.format().isColumnar()
                        ? file.bytes() - start
                        : Math.min(BYTES_PER_PROBE, file.bytes() - start);
                probes.add(new Probe(new Slice(file, start, length), spacing * hits / places));
            }
            before += file.bytes();
        }
        return probes;
    }

    /** Empty if no row could be read there. */
    private static Optional<List<Key>> take(Probe probe, int wanted, Encoder encoder, Configuration configuration) {
        Slice slice = probe.slice();
        List<Key> keys = new ArrayList<>();
        try (MappedRows rows = new MappedRows(slice, encoder, configuration)) {
            rows.expectAtMost((long) wanted * ROWS_PER_KEY);
            long bytes = 0;
            for (long row = 0;
                    keys.size() < wanted && row < (long) wanted * ROWS_PER_KEY && bytes < 16 * BYTES_PER_PROBE;
                    row++) {
                MappedRows.Step step = rows.next();
                if (step == MappedRows.Step.END) {
                    break;
                }
                if (step == MappedRows.Step.RECORD) {
                    byte[] key = encoder.key();
                    keys.add(new Key(Arrays.copyOf(key, Math.min(key.length, LONGEST_CUT)), encoder.recordLength()));
                    bytes += encoder.recordLength();
                }
            }
            if (rows.consumed() > 0 || slice.start() == 0) {
                double scale = probe.standsFor() / Math.max(1, rows.consumed());
                return Optional.of(keys.stream()
                        .map(key -> new Key(key.bytes(), key.weight() * scale))
                        .toList());
            }
        } catch (FastLoadException | DetourException e) {
            // A probe may land inside a quoted field, where no mapper would start.
            if (slice.start() == 0) {
                throw e;
            }
        }
        return Optional.empty();
    }
}
