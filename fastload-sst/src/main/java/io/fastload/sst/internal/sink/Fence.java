package io.fastload.sst.internal.sink;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SinkChange;
import io.fastload.sst.log.SinkState;
import io.fastload.sst.log.SiteLog;
import io.fastload.sst.log.SiteState;
import java.util.List;
import java.util.Optional;

/** A sender's right to send one version to one sink, which the log gives and another sender can take. */
public record Fence(TableName table, String sink, VersionId version, String token, SinkState.Footprint footprint) {
    /** It may send on while a later version goes live, or a long first load would never end. */
    public boolean holds(SiteState state) {
        return isOwn(state) && state.require(table).served().contains(version);
    }

    /** Fails unless it holds. If another sender has come, the log is told that this one's keys may have arrived late. */
    public void require(SiteLog log) {
        if (!holds(log.read())) {
            log.commit(this::leave);
            throw lost();
        }
    }

    /** As {@link #require}, for one who has sent nothing yet, and so must not disturb the next sender. */
    public void requireAtStart(SiteLog log) {
        if (!holds(log.read())) {
            throw lost();
        }
    }

    private FastLoadException lost() {
        return new FastLoadException(
                ErrorCode.TABLE_BUSY, "version " + version + " was rolled back, or another sender took over");
    }

    /** What a sender that stops early must commit. */
    public List<Change> leave(SiteState state) {
        return isOwn(state) || stateIn(state).isEmpty()
                ? List.of()
                : List.of(new SinkChange.Strayed(table, sink, version, footprint));
    }

    private boolean isOwn(SiteState state) {
        return stateIn(state).filter(known -> known.sender().equals(token)).isPresent();
    }

    private Optional<SinkState> stateIn(SiteState state) {
        return state.table(table).flatMap(known -> known.sinks().named(sink));
    }
}
