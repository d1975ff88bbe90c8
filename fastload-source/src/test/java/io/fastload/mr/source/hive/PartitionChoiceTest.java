package io.fastload.mr.source.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fastload.mr.source.internal.partition.Partition;
import io.fastload.mr.source.internal.partition.PartitionChoice;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartitionChoiceTest {
    private static final List<Column> COLUMNS =
            Schema.parse("dt string, hour string, n int").columns();
    private static final List<Partition> ALL = Stream.of(
                    "dt=2024-02-28/hour=23/n=1",
                    "dt=2024-02-29/hour=9/n=1",
                    "dt=2024-02-29/hour=10/n=1",
                    "dt=2024-02-28/hour=007/n=2",
                    "dt=__HIVE_DEFAULT_PARTITION__/hour=1/n=1")
            .map(Partition::named)
            .toList();

    @Test
    void latestGoesByNumbersAndIsNeverNull() {
        assertThat(choose(Map.of("DT", List.of(), "hour", List.of()))).containsExactly(ALL.get(2));
    }

    @Test
    void latestIsAmongThePartitionsThatAreNamed() {
        assertThat(choose(Map.of("dt", List.of(), "n", List.of("02")))).containsExactly(ALL.get(3));
    }

    @Test
    void aStringValueMatchesOnlyAsTyped() {
        assertThat(choose(Map.of("hour", List.of("007", "9")))).containsExactly(ALL.get(1), ALL.get(3));
        assertThatThrownBy(() -> choose(Map.of("hour", List.of("7")))).hasMessageContaining("no partition hour=7");
    }

    @Test
    void everyNamedPartitionMustBeThere() {
        assertThatThrownBy(() -> choose(Map.of("dt", List.of(), "n", List.of("1", "2"))))
                .isInstanceOfSatisfying(
                        FastLoadException.class, e -> assertThat(e.fault()).isEqualTo(Fault.NOT_READY))
                .hasMessageContaining("n=2");
    }

    @Test
    void latestOfNothingIsNotReady() {
        assertThatThrownBy(() -> new PartitionChoice("t", COLUMNS, Map.of("dt", List.of())).from(List.of()))
                .hasMessage("t has no partition yet");
    }

    private static List<Partition> choose(Map<String, List<String>> wanted) {
        return new PartitionChoice("t", COLUMNS, wanted).from(ALL);
    }
}
