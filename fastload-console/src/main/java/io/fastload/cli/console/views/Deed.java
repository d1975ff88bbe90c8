package io.fastload.cli.console.views;

import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.SinkChange;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A change in the log, in the words of a table's history. */
record Deed(TableName table, String action, @Nullable VersionId version, String detail) {
    /** Empty for book-keeping, and for what is of no one table. */
    static Optional<Deed> of(Change change) {
        return Optional.ofNullable(ofServing(change)).or(() -> Optional.ofNullable(ofKeeping(change)));
    }

    private static @Nullable Deed ofServing(Change change) {
        if (change instanceof Change.Switch done) {
            return new Deed(done.table(), "switch", done.version(), done.forced() ? "forced" : "");
        } else if (change instanceof Change.RollBack done) {
            return new Deed(done.table(), "rollback", done.to(), "from " + done.from());
        } else if (change instanceof Change.RollBackFullLoad done) {
            return new Deed(done.table(), "rollback", done.to(), "from " + done.from() + ", past its full load");
        } else if (change instanceof Change.Refuse done) {
            return new Deed(done.table(), "refuse", done.version(), done.reason());
        } else if (change instanceof Change.Shun done) {
            return new Deed(
                    done.table(), "keep_out", done.version(), "it has the data of a version that was rolled back");
        }
        return change instanceof Change.Prepare done
                ? new Deed(done.table(), "prepare", done.version(), done.held() ? "the table is held" : "")
                : null;
    }

    private static @Nullable Deed ofKeeping(Change change) {
        if (change instanceof Change.SetHold done) {
            return new Deed(
                    done.table(),
                    done.hold() == null ? "release" : "hold",
                    null,
                    done.hold() == null ? "" : done.hold().reason());
        } else if (change instanceof Change.Remove done) {
            return new Deed(done.table(), done.discarded() ? "discard" : "remove", done.version(), "");
        } else if (change instanceof SinkChange.Choose done) {
            return new Deed(
                    done.table(),
                    "sinks",
                    null,
                    done.sinks().isEmpty()
                            ? "none"
                            : done.sinks().stream().map(SinkChange.Choice::name).collect(Collectors.joining(", ")));
        } else if (change instanceof Change.Copy done) {
            return new Deed(done.table(), "copy", done.version(), "from another site");
        } else if (change instanceof Change.Retain done) {
            return new Deed(done.table(), "retain", null, "");
        }
        return change instanceof Change.Drop done ? new Deed(done.table(), "drop", null, "") : null;
    }
}
