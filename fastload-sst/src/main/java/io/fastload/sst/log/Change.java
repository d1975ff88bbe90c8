package io.fastload.sst.log;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.routing.RoutingTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The legal moves of a site. A change that does not fit the state throws, and so is never written. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "change")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Change.Propose.class, name = "propose"),
    @JsonSubTypes.Type(value = Change.SetRouting.class, name = "route"),
    @JsonSubTypes.Type(value = Change.Add.class, name = "add"),
    @JsonSubTypes.Type(value = Change.Copy.class, name = "copy"),
    @JsonSubTypes.Type(value = Change.Refuse.class, name = "refuse"),
    @JsonSubTypes.Type(value = Change.Count.class, name = "count"),
    @JsonSubTypes.Type(value = Change.Prepare.class, name = "prepare"),
    @JsonSubTypes.Type(value = Change.Shun.class, name = "shun"),
    @JsonSubTypes.Type(value = Change.Switch.class, name = "switch"),
    @JsonSubTypes.Type(value = Change.RollBack.class, name = "rollback"),
    @JsonSubTypes.Type(value = Change.RollBackFullLoad.class, name = "rollback_full"),
    @JsonSubTypes.Type(value = Change.SetHold.class, name = "hold"),
    @JsonSubTypes.Type(value = Change.Retain.class, name = "retain"),
    @JsonSubTypes.Type(value = Change.Remove.class, name = "remove"),
    @JsonSubTypes.Type(value = Change.Drop.class, name = "drop"),
    @JsonSubTypes.Type(value = SinkChange.Choose.class, name = "sinks"),
    @JsonSubTypes.Type(value = SinkChange.Sending.class, name = "sending"),
    @JsonSubTypes.Type(value = SinkChange.Sent.class, name = "sent"),
    @JsonSubTypes.Type(value = SinkChange.Strayed.class, name = "strayed")
})
public sealed interface Change
        permits Change.Propose,
                Change.SetRouting,
                Change.Add,
                Change.Copy,
                Change.Refuse,
                Change.Count,
                Change.Prepare,
                Change.Shun,
                Change.Switch,
                Change.RollBack,
                Change.RollBackFullLoad,
                Change.SetHold,
                Change.Retain,
                Change.Remove,
                Change.Drop,
                SinkChange {
    /** The highest format of a log entry that this release reads. */
    int NEWEST_FORMAT = 3;

    SiteState applyTo(SiteState state);

    /** The lowest format that has all these kinds of change. */
    static int formatOf(List<Change> changes) {
        return changes.stream()
                        .anyMatch(change -> change instanceof RollBackFullLoad
                                || change instanceof Copy
                                || change instanceof SinkChange
                                || (change instanceof Add add && add.traits().sharedFields() != null))
                ? 3
                : Json.FORMAT;
    }

    /** Nodes start to fetch the slots that this table would give them. */
    record Propose(RoutingTable routing) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.routed(state.routing(), routing);
        }
    }

    /** Also ends any proposal. */
    record SetRouting(RoutingTable routing) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.routed(routing, null);
        }
    }

    /** A version's manifest is written, and it claims its keys. */
    record Add(TableName table, VersionId version, KeyPattern keyPattern, Version.Traits traits) implements Change {
        public Add {
            traits = requireNonNullElse(traits, Version.Traits.PLAIN);
        }

        @Override
        public SiteState applyTo(SiteState state) {
            state.checkClaim(table, keyPattern, traits.sharedFields());
            traits.indexes().forEach(index -> state.checkClaim(table, index.keyPattern()));
            state.requireStore(traits.store());
            return state.put(state.table(table)
                    .orElse(TableState.empty(table, keyPattern))
                    .add(new Version(version, Version.Stage.BUILT, "", keyPattern, traits, null)));
        }
    }

    /** A version of another site has all its files here. It stands alone, and keeps the descent that it has there. */
    record Copy(TableName table, VersionId version, KeyPattern keyPattern, Version.Traits traits, Descent descent)
            implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            state.checkClaim(table, keyPattern, traits.sharedFields());
            traits.indexes().forEach(index -> state.checkClaim(table, index.keyPattern()));
            state.requireStore(traits.store());
            return state.put(state.table(table)
                    .orElse(TableState.empty(table, keyPattern))
                    .append(new Version(version, Version.Stage.BUILT, "", keyPattern, traits, null, descent)));
        }
    }

    record Refuse(TableName table, VersionId version, String reason) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.update(table, known -> known.mark(version, Version.Stage.REFUSED, reason));
        }
    }

    /** The nodes have this many keys of a version. */
    record Count(TableName table, VersionId version, long keys) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.update(table, known -> known.change(version, kept -> kept.counted(keys)));
        }
    }

    /** @param held whether it waits only because of a hold */
    record Prepare(TableName table, VersionId version, boolean held) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.update(
                    table, known -> known.mark(version, held ? Version.Stage.HELD : Version.Stage.PREPARED, ""));
        }
    }

    /** A new version has the data of one that was rolled back. */
    record Shun(TableName table, VersionId version) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.update(table, known -> known.shun(version));
        }
    }

    /**
     * @param routing the number of the routing table that the nodes prepared the version for
     * @param forced whether an operator overruled a refusal. It is for the history alone
     */
    record Switch(
            TableName table,
            VersionId version,
            int routing,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean forced)
            implements Change {
        public Switch(TableName table, VersionId version, int routing) {
            this(table, version, routing, false);
        }

        @Override
        public SiteState applyTo(SiteState state) {
            return state.requireRouting(routing, table).update(table, known -> known.switchTo(version));
        }
    }

    /** @param routing as for a switch; 0 in format 1 */
    record RollBack(TableName table, VersionId from, VersionId to, int routing) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return (routing == 0 ? state : state.requireRouting(routing, table))
                    .update(table, known -> known.rollBack(from, to));
        }
    }

    /** Leaves the live full load, with all the merges on it, for the version that was served before. */
    record RollBackFullLoad(TableName table, VersionId from, VersionId to, int routing) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.requireRouting(routing, table).update(table, known -> known.rollBackFullLoad(from, to));
        }
    }

    /** @param hold null to release the table */
    record SetHold(TableName table, TableState.@Nullable Hold hold) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.update(table, known -> known.holding(hold));
        }
    }

    record Retain(TableName table, Retention retention) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.update(table, known -> known.retaining(retention));
        }
    }

    /** @param discarded whether an operator chose the version. It is for the history alone */
    record Remove(
            TableName table,
            VersionId version,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean discarded) implements Change {
        public Remove(TableName table, VersionId version) {
            this(table, version, false);
        }

        @Override
        public SiteState applyTo(SiteState state) {
            return state.update(table, known -> known.remove(version));
        }
    }

    record Drop(TableName table) implements Change {
        @Override
        public SiteState applyTo(SiteState state) {
            return state.without(table);
        }
    }
}
