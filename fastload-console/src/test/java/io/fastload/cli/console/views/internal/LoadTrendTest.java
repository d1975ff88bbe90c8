package io.fastload.cli.console.views.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.sst.VersionId;
import io.fastload.sst.manifest.ColumnProfile;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.repository.internal.LoadHistory;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadTrendTest {
    private static LoadHistory.Figures load(int day, double mean, long nulls, KeyChanges changes) {
        return new LoadHistory.Figures(
                new VersionId("2024020" + day + "-030000-aaaaaa"),
                Instant.EPOCH,
                null,
                false,
                1000,
                changes,
                List.of(
                        new ColumnProfile("name", "string", 1000, 0, 0, "1", String.valueOf(day * 100), null, 900),
                        new ColumnProfile("rating", "double", 1000, nulls, 0, "1.0", "5.0", mean, 5)));
    }

    @Test
    void aLoadIsComparedWithTheLastThatWentLive() {
        List<LoadHistory.Figures> past = List.of(
                load(1, 4, 0, new KeyChanges(1000, 0, 0)),
                load(2, 4.1, 10, new KeyChanges(5, 20, 0)),
                load(3, 1, 300, new KeyChanges(12, 900, 0)),
                load(4, 4, 0, new KeyChanges(5, 25, 0)));

        LoadTrend trend =
                LoadTrend.of(past, null, version -> !version.equals(past.get(2).version()));

        assertThat(trend.column()).isEqualTo("rating");
        assertThat(trend.loads())
                .map(load -> load.moved() + " " + load.profile().moved())
                .containsExactly("[] []", "[] []", "[changed] [nulls, mean]", "[] []");
        assertThat(trend.columns())
                .allSatisfy(column -> assertThat(column.moved()).isEmpty());
    }
}
