package io.fastload.cli.pipeline;

import static java.util.Objects.requireNonNull;

import io.fastload.cli.terminal.Units;
import io.fastload.mr.source.Input;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.store.StoreType;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.manifest.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * How a submit that succeeded left its table.
 *
 * @param manifest the version that this run built or reused; the one with newer data if the run came too late
 * @param input null if the source was not looked at
 * @param tableKeys all that the version has, which for a merge is more than it loaded; null if they were not counted
 * @param changes what serving the version changes for clients; null if that is not known
 */
public record Outcome(
        State state,
        Manifest manifest,
        boolean reused,
        @Nullable Input input,
        @Nullable Long tableKeys,
        @Nullable KeyChanges changes,
        long bytesWritten) {
    /** Of a run that wrote and changed nothing. */
    public Outcome(State state, Manifest manifest, boolean reused, @Nullable Input input, @Nullable Long tableKeys) {
        this(state, manifest, reused, input, tableKeys, KeyChanges.NONE, 0);
    }

    public enum State {
        LIVE,
        /** It waits for a switch. */
        PREPARED,
        /** It would be live but for a hold on the table. */
        HELD,
        /** An operator rolled this very data back, and a rerun does not undo that. */
        ROLLED_BACK,
        /** It was live, and an operator has switched to another since. */
        REPLACED,
        /** The table has data for a later date already. */
        SUPERSEDED;

        static State of(TableState table, Version version) {
            return switch (version.stage()) {
                case SERVED -> table.isLive(version.id()) ? LIVE : REPLACED;
                case HELD -> HELD;
                case ROLLED_BACK -> ROLLED_BACK;
                case PREPARED, BUILT, REFUSED -> PREPARED;
            };
        }
    }

    public String sentence() {
        StoreType store = Stores.of(manifest.store());
        String version = "Version " + manifest.version() + " of " + manifest.table();
        return (reused ? "The rules and the input are unchanged, so the build is reused. " : "")
                + switch (state) {
                    case LIVE ->
                        version
                                + (!store.can(Capability.SERVED_BY_AGENT)
                                        ? " is in " + store.label() + "."
                                                + (reused
                                                        ? " To load it over any online writes since, pass --rebuild."
                                                        : "")
                                        : " is live.");
                    case PREPARED -> version + " is prepared, and waits for a switch.";
                    case HELD -> version + " is prepared, and not live, because the table is held.";
                    case ROLLED_BACK ->
                        version
                                + (reused
                                        ? " was rolled back, and stays so"
                                        : " has the same data as one that was rolled back, and is not live")
                                + ". To load its rows anyway, pass --allow-rolled-back.";
                    case REPLACED -> version + " was live, and an operator has switched to another.";
                    case SUPERSEDED ->
                        "Nothing was loaded: " + manifest.table() + " already has newer data, for "
                                + Units.dataTime(requireNonNull(DataHour.time(manifest.floorHour())))
                                + ". To load it anyway, pass --allow-older.";
                };
    }
}
