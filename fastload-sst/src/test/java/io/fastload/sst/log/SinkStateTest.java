package io.fastload.sst.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which versions a sink that is behind keeps, and what happens past the limit. */
class SinkStateTest {
    private static final TableName TABLE = new TableName("t");

    private SiteState state = SiteState.EMPTY.routed(new RoutingTable(1, List.of(Route.NONE)), null);
    private int loads;

    private VersionId load() {
        VersionId id = VersionId.startedAt(Instant.EPOCH.plusSeconds(loads++));
        apply(
                new Change.Add(TABLE, id, KeyPattern.defaultFor(TABLE), Version.Traits.PLAIN),
                new Change.Switch(TABLE, id, 1),
                new Change.Retain(TABLE, new Retention(1, 0)),
                new SinkChange.Choose(TABLE, List.of(new SinkChange.Choice("s", "")), List.of()));
        state.require(TABLE).surplus(Instant.EPOCH).forEach(old -> apply(new Change.Remove(TABLE, old)));
        return id;
    }

    private void apply(Change... changes) {
        state = state.after(new LogEntry("site", Instant.EPOCH.plusSeconds(loads), "ann", List.of(changes)));
    }

    private VersionId startSending(VersionId id) {
        apply(new SinkChange.Sending(TABLE, "s", id, "token", SinkChange.Trust.POSITION, SinkState.Footprint.NONE));
        return id;
    }

    private VersionId sent() {
        VersionId id = startSending(load());
        apply(new SinkChange.Sent(TABLE, "s", id, "server", SinkState.Footprint.NONE));
        return id;
    }

    private SinkState sink() {
        return state.require(TABLE).sinks().list().get(0);
    }

    private Stream<VersionId> kept() {
        return state.require(TABLE).versions().stream().map(Version::id);
    }

    @Test
    void aSinkKeepsItsPositionAndItsTargetsUpToTheLimit() {
        VersionId position = sent();
        assertThat(sink().behindSince()).isNull();
        load();
        List<VersionId> targets = List.of(startSending(load()), startSending(load()), startSending(load()));
        assertThat(kept()).containsExactlyElementsOf(Lists.asList(position, targets.toArray(VersionId[]::new)));
        assertThat(sink())
                .extracting(SinkState::lost, SinkState::behindSince)
                .containsExactly(false, Instant.EPOCH.plusSeconds(2));

        VersionId last = startSending(load());

        assertThat(sink())
                .extracting(SinkState::lost, SinkState::position, SinkState::targets)
                .containsExactly(true, null, List.of(last));
        VersionId next = load();
        assertThat(kept()).containsExactly(last, next);
    }

    @Test
    void discardingAVersionThatASinkHoldsLosesTheSink() {
        VersionId position = sent();
        load();

        apply(new Change.Remove(TABLE, position, true));

        assertThat(sink().lost()).isTrue();
    }

    @Test
    void aStateWithSinksIsStoredSoThatRelease01RefusesIt() {
        sent();
        byte[] stored = Json.writeStored(state, state.format());

        assertThat(Json.readStored(stored, SiteState.class, "checkpoint")).isEqualTo(state);
        assertThatThrownBy(() -> Json.readStored(stored, SiteState.class, "checkpoint", 2))
                .hasMessageContaining("Upgrade FastLoad");
    }
}
