package io.fastload.internal.sources.lake.delta;

import com.google.common.primitives.Longs;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.fastload.mr.source.DetourException;
import io.fastload.mr.source.SourceFiles;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.mr.source.internal.lake.LakeTable;
import io.fastload.rules.RuleException;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Opens a Delta table's folder. */
public final class DeltaReader implements LakeFormat.Reader {
    @Override
    public LakeFormat format() {
        return LakeFormat.DELTA;
    }

    @Override
    public LakeTable open(String location, @Nullable String snapshot, Configuration configuration) {
        Long version = snapshot == null ? null : Longs.tryParse(snapshot);
        if (snapshot != null && (version == null || version < 0)) {
            throw RuleException.at("source.snapshot", "a Delta table's snapshot is the number of a version");
        }
        Engine engine = DefaultEngine.create(configuration);
        try {
            Table table = Table.forPath(engine, location);
            Snapshot latest = table.getLatestSnapshot(engine);
            if (version != null && version > latest.getVersion()) {
                throw new FastLoadException(
                        Fault.NOT_READY,
                        SourceFiles.show(location) + " has no version " + version + ". Its latest is "
                                + latest.getVersion());
            }
            return new DeltaTable(version == null ? latest : table.getSnapshotAsOfVersion(engine, version), engine);
        } catch (TableNotFoundException e) {
            throw new FastLoadException(
                    Fault.NOT_READY,
                    "there is no Delta table at " + SourceFiles.show(location)
                            + ". For an Iceberg table, use source.iceberg",
                    e);
        } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
            throw DetourException.export(FastLoadException.describe(e));
        }
    }
}
