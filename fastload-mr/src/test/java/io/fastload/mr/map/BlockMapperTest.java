package io.fastload.mr.map;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.fastload.mr.Loads;
import io.fastload.mr.internal.profile.ColumnTally;
import io.fastload.mr.plan.Meter;
import io.fastload.mr.plan.Plan;
import io.fastload.mr.record.Blocks;
import io.fastload.mr.record.Recipe;
import io.fastload.mr.record.Tally;
import io.fastload.mr.source.Demand;
import io.fastload.mr.source.Input;
import io.fastload.mr.source.files.FilesSource;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.sst.Json;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.manifest.BadRow;
import io.fastload.sst.manifest.ColumnProfile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mrunit.mapreduce.MapDriver;
import org.apache.hadoop.mrunit.types.Pair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockMapperTest {
    private final MapDriver<NullWritable, Text, IntWritable, BytesWritable> driver =
            MapDriver.newMapDriver(new BlockMapper());

    @TempDir
    Path folder;

    @Test
    void packsEachRangesRecordsIntoABlock() throws IOException {
        // The tags put a key in slot 15495 or 3300.
        map("{a}1,x\n{b}2,y\n{a}3,z\n", 1024);
        List<Pair<IntWritable, BytesWritable>> out = driver.run();

        assertThat(out).map(pair -> pair.getFirst().get()).containsExactly(0, 1, Tally.KEY);
        assertThat(out.subList(0, 2))
                .map(Pair::getSecond)
                .containsExactly(Blocks.of("t:{b}2=y"), Blocks.of("t:{a}1=x", "t:{a}3=z"));
        Tally tally = Tally.read(out.get(2).getSecond());
        assertThat(tally)
                .usingRecursiveComparison()
                .ignoringFields("columns")
                .isEqualTo(new Tally(1, 3, 0, 0, List.of(), 0, 0, List.of()));
        assertThat(tally.columns())
                .map(ColumnTally::profile)
                .containsExactly(new ColumnProfile("v", "string", 3, 0, 0, "x", "z", null, 3));
    }

    @Test
    void sendsAFullBlockOnAndAnOversizedRecordAlone() throws IOException {
        String large = "v".repeat(100);
        map("{b}1,x\n{b}2," + large + "\n{b}3,x\n{b}4,x\n", 40);
        assertThat(driver.run().stream()
                        .filter(out -> out.getFirst().get() == 0)
                        .map(out -> Blocks.read(out.getSecond())))
                .containsExactly(List.of("t:{b}2=" + large), List.of("t:{b}1=x", "t:{b}3=x"), List.of("t:{b}4=x"));
    }

    @Test
    void accountsForEveryRow() throws IOException {
        Path file = map("1,x\n2,skip\n" + "3\n".repeat(30), 1024);
        Pair<IntWritable, BytesWritable> last = Iterables.getLast(driver.run());
        Tally tally = Tally.read(last.getSecond());
        assertThat(tally)
                .extracting(Tally::rowsRead, Tally::rowsFiltered, Tally::rowsRejected)
                .containsExactly(31L, 1L, 30L);
        assertThat(tally.badRows())
                .hasSize(Tally.EXAMPLES)
                .startsWith(new BadRow(file.toString(), "line 4", "the row has 1 field, and the header has 2"));
        assertThat(driver.getCounters().findCounter(Meter.INPUT_BYTES).getValue())
                .isEqualTo(Files.size(file));
    }

    private Path map(String rows, int blockBytes) throws IOException {
        Path file = Files.writeString(folder.resolve("in.csv"), "id,v\n" + rows);
        RuleSpec rules = new RuleSpec("${id}", RuleSpec.Shape.TEXT, "${v}", List.of(), null, "v != 'skip'");
        Input input = new FilesSource(Loads.files(file, null), Loads.configuration())
                .plan(new Demand(rules, Map.of(), false));
        Blocks.plan(
                driver.getConfiguration(),
                folder,
                new Plan(Recipe.of(rules, input, Loads.KEYS), List.of(KeyLayout.startOfSlot(8192)), blockBytes, 0));
        driver.addInput(
                NullWritable.get(), new Text(Json.write(input.files().get(0).whole())));
        return file;
    }
}
