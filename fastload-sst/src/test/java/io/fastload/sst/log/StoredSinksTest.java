package io.fastload.sst.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.sst.TableName;
import io.fastload.sst.storage.LocalStorage;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A log that was written with sinks and shared keys. Every later release must read it so. */
class StoredSinksTest {
    @Test
    void positionsTargetsAndSharedFieldsAreAsTheyWereStored() {
        SiteState state = new SiteLog(new LocalStorage(Path.of("src/test/stored/sinks"))).read();

        TableState ratings = state.require(new TableName("ratings"));
        assertThat(state.tables()).map(TableState::sharedFields).containsExactly(List.of("city"), List.of("rating"));
        assertThat(ratings.sinks().named("cache").orElseThrow())
                .extracting(SinkState::position, SinkState::targets)
                .containsExactly(
                        ratings.previous().orElseThrow(), List.of(ratings.live().orElseThrow()));
        assertThat(state.require(new TableName("homes"))
                        .sinks()
                        .named("cache")
                        .orElseThrow()
                        .behindSince())
                .isNull();
    }
}
