package io.fastload.cli.internal.checks;

import static java.util.Objects.requireNonNull;

import io.fastload.cli.config.Checks;
import io.fastload.cli.config.Job;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.RuleException;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Store;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.store.StoreType;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;

/** Refuses, before anything is built, a job or a load that needs what the site's store cannot do. */
public final class StoreChecks {
    private StoreChecks() {}

    /** All that can be told from the job alone, which a preview and the console check too. */
    public static void requireFit(Job job, Store kind) {
        StoreType store = Stores.of(kind);
        Checks checks = job.checks();
        if (!job.rules().indexes().isEmpty()) {
            require(store, Capability.INDEXES, job, "indexes");
        }
        if (job.rules().options().sharesKeys()) {
            require(store, Capability.SHARED_KEYS, job, "share_keys");
        }
        if (!job.sinks().isEmpty()) {
            require(store, Capability.SINKS, job, "sinks");
        }
        if (!job.merges()) {
            require(store, Capability.REPLACE, job, "mode");
        }
        if (job.rules().shape() == RuleSpec.Shape.ZSET) {
            require(store, Capability.SORTED_SETS, job, "value.zset");
        }
        if (job.file().has("checks.max_shrink")
                || !checks.maxShrink().equals(Checks.defaults(job.mode()).maxShrink())) {
            requireWholeTable(store, job, "checks.max_shrink", "checks.max_shrink", ". Use max_deletes");
        }
        if (checks.maxGrowth() != null) {
            requireWholeTable(store, job, "checks.max_growth", "checks.max_growth", ". Use max_bytes");
        }
        if (checks.maxChanged() != null) {
            requireWholeTable(store, job, "checks.max_changed", "checks.max_changed", "");
        }
        if (!checks.mustHaveKeys().isEmpty()) {
            require(store, Capability.WHOLE_TABLE, job, "checks.must_have_keys");
        }
        if (String.valueOf(checks.maxDeletes()).endsWith("%")) {
            requireWholeTable(store, job, "checks.max_deletes", "a percentage of the table", ". Give a number");
        }
    }

    /** Where the store cannot queue loads, a later one does not carry a held one's data along. */
    public static void requireNoHold(TableState table) {
        StoreType store = Stores.of(table.store());
        if (table.hold() != null) {
            store.refusal(
                            Capability.QUEUED_LOADS,
                            table.name() + " is held by " + table.hold().by())
                    .ifPresent(reason -> {
                        throw new FastLoadException(ErrorCode.TABLE_BUSY, reason);
                    });
        }
        table.newerThanLive().stream()
                .filter(version -> version.stage() == Version.Stage.HELD && !store.can(Capability.QUEUED_LOADS))
                .findFirst()
                .ifPresent(held -> {
                    throw new FastLoadException(
                            ErrorCode.TABLE_BUSY,
                            "version " + held.id() + " of " + table.name()
                                    + " was held, and has yet to be loaded. Switch to it or discard it, then retry");
                });
    }

    /** Refuses a load whose data is older than this version's, where it would go over it. */
    public static void requireRoomUnder(Manifest newer) {
        Stores.of(newer.store())
                .refusal(
                        Capability.LAYERS,
                        newer.table() + " already has newer data, for "
                                + Units.dataTime(requireNonNull(newer.dataTime())))
                .ifPresent(reason -> {
                    throw new FastLoadException(Fault.DATA, reason);
                });
    }

    private static void require(StoreType store, Capability capability, Job job, String setting) {
        store.refusal(capability, setting).ifPresent(reason -> {
            throw job.file().blame(RuleException.at(setting, reason));
        });
    }

    private static void requireWholeTable(StoreType store, Job job, String setting, String subject, String advice) {
        store.refusal(Capability.WHOLE_TABLE, subject).ifPresent(reason -> {
            throw job.file().blame(RuleException.at(setting, reason + advice));
        });
    }
}
