package io.fastload.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.fastload.sst.Json;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.storage.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random nights, merges and rollbacks give what a plain model does, whether full loads store their differences or are rebuilt. */
class NightsPropertyIT {
    private static final int STEPS = 16;
    private static final int SEEDS = Integer.getInteger("nights.seeds", RandomRows.Shape.values().length);

    @TempDir
    Path root;

    private SplittableRandom random;
    private RandomRows rows;
    private LocalDateTime now;
    private TableModel model = TableModel.EMPTY;
    private @Nullable TableModel previous;
    private int differences;

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void clientsReadWhatTheModelSays(int seed) throws IOException {
        random = new SplittableRandom(seed);
        RandomRows.Shape shape = RandomRows.Shape.values()[seed % RandomRows.Shape.values().length];
        rows = new RandomRows(shape, root, random);
        // A load with no date keeps merges of the far future, and none of the past.
        now = LocalDateTime.of(seed % 2 == 0 ? 2024 : 2099, 3, 1, 0, 0);
        List<Home> homes = List.of(new Home(root.resolve("differences")), new Home(root.resolve("rebuilt")));
        for (int step = 0; step < STEPS; step++) {
            int choice = step < 2 ? 0 : random.nextInt(12);
            if (choice == 11 && previous != null) {
                homes.forEach(home -> home.run("rollback", "t").exits(0));
                model = previous;
                previous = null;
            } else {
                load(homes, shape != RandomRows.Shape.INDEXED && (seed % 3 == 0 ? step >= 4 && step < 13 : choice > 5));
            }
            if (random.nextInt(5) == 0) {
                DurableFiles.deleteTree(homes.get(0).folder().resolve("node"));
            }
            for (Home home : homes) {
                assertThat(byKey(home.run("dump", "t"), line -> line.get("value")))
                        .as("step %s in %s", step, home)
                        .isEqualTo(model.visible());
            }
        }
        assertThat(differences).as("loads that stored a difference").isPositive();
    }

    private void load(List<Home> homes, boolean merge) throws IOException {
        now = now.plusHours(random.nextInt(5));
        LocalDateTime time =
                random.nextInt(7) == 0 ? null : now.minusHours(random.nextInt(3) == 0 ? random.nextInt(8) : 0);
        Map<Integer, Integer> table = merge ? rows.changes(random.nextInt(6)) : rows.nextNight();
        List<String> options = new ArrayList<>(List.of(
                "-Dmapreduce.job.reduces=" + (1 + random.nextInt(3)),
                "-Dfastload.file.bytes=" + (1 + random.nextInt(20_000))));
        if (time != null) {
            options.addAll(List.of("--date", time.toLocalDate().toString(), "--hour", String.valueOf(time.getHour())));
        }
        String job = rows.write(table, merge, time != null);
        JsonNode summary = homes.get(0).submit(job, options.toArray(String[]::new));
        options.add("--rebuild");
        JsonNode rebuilt = homes.get(1).submit(job, options.toArray(String[]::new));

        Optional<TableModel> next = merge
                ? model.merged(rows.values(table), DataHour.of(time))
                : model.replaced(rows.values(table), DataHour.of(time));
        assertThat(summary.path("state").asText()).isEqualTo(next.isPresent() ? "live" : "superseded");
        if (next.isPresent()) {
            previous = model.equals(TableModel.EMPTY) ? null : model;
            requireChanges(
                    homes.get(0),
                    List.of(summary, rebuilt),
                    model.visible(),
                    next.get().visible());
            model = next.get();
            differences += !merge && previous != null && !summary.has("whole_because") ? 1 : 0;
        }
    }

    private void requireChanges(
            Home home, List<JsonNode> summaries, Map<String, JsonNode> before, Map<String, JsonNode> after)
            throws IOException {
        MapDifference<String, JsonNode> own = Maps.difference(
                Maps.filterKeys(before, key -> key.startsWith("t:")),
                Maps.filterKeys(after, key -> key.startsWith("t:")));
        List<JsonNode> reports = new ArrayList<>(summaries);
        assertThat(summaries.get(0).path("table_keys").asInt())
                .isEqualTo(own.entriesOnlyOnRight().size()
                        + own.entriesDiffering().size()
                        + own.entriesInCommon().size());
        if (previous != null) {
            JsonNode diff = home.run("diff", "t", "--json").json();
            reports.add(diff);
            assertThat(diff.path("unchanged").asInt())
                    .isEqualTo(own.entriesInCommon().size());
            Map<String, JsonNode> changes = byKey(home.run("diff", "t", "--all"), line -> line);
            assertThat(changes.keySet())
                    .isEqualTo(Sets.filter(
                            Sets.union(before.keySet(), after.keySet()),
                            key -> !Objects.equals(before.get(key), after.get(key))));
            changes.forEach((key, line) -> assertThat(Arrays.asList(line.get("before"), line.get("after")))
                    .containsExactly(before.get(key), after.get(key)));
        }
        for (JsonNode report : reports) {
            assertThat(Stream.of("added", "changed", "removed")
                            .map(name -> report.required(name).asInt()))
                    .containsExactly(
                            own.entriesOnlyOnRight().size(),
                            own.entriesDiffering().size(),
                            own.entriesOnlyOnLeft().size());
        }
    }

    private static Map<String, JsonNode> byKey(Home.Result result, UnaryOperator<JsonNode> part) throws IOException {
        Map<String, JsonNode> values = new HashMap<>();
        for (String text : result.exits(0).out().lines().toList()) {
            JsonNode line = Json.read(text.getBytes(UTF_8), JsonNode.class);
            assertThat(values.put(line.path("key").asText(), part.apply(line))).isNull();
        }
        return values;
    }
}
