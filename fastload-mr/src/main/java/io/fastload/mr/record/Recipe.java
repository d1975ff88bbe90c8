package io.fastload.mr.record;

import io.fastload.mr.source.Input;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.mapping.Rules;
import io.fastload.rules.type.Column;
import io.fastload.rules.type.Schema;
import io.fastload.sst.internal.row.RowSchema;
import io.fastload.sst.internal.store.Pass;
import io.fastload.sst.internal.store.RowFormat;
import io.fastload.sst.internal.store.StoreLayout;
import io.fastload.sst.internal.stores.builtin.BuiltinStore;
import io.fastload.sst.layout.Index;
import io.fastload.sst.layout.KeyOrder;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.layout.Keyspaces;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to turn a source's rows into records, and those into a store's entries.
 */
public record Recipe(
        RuleSpec rules,
        Schema stored,
        List<Column> partitionColumns,
        KeyPattern keyPattern,
        StoreLayout layout,
        Pass pass) {
    /** The first pass for FastLoad's own nodes. */
    public Recipe(RuleSpec rules, Schema stored, List<Column> partitionColumns, KeyPattern keyPattern) {
        this(rules, stored, partitionColumns, keyPattern, new BuiltinStore(), new BuiltinStore().firstPass(rules));
    }

    /** @deprecated use {@link #storedAs} and {@link #next} */
    @Deprecated
    public Recipe(
            RuleSpec rules,
            Schema stored,
            List<Column> partitionColumns,
            KeyPattern keyPattern,
            @Nullable KvrocksTarget kvrocks,
            boolean second) {
        this(
                rules,
                stored,
                partitionColumns,
                keyPattern,
                KvrocksTarget.layoutOf(kvrocks),
                !second
                        ? KvrocksTarget.layoutOf(kvrocks).firstPass(rules)
                        : kvrocks == null ? new Pass.IndexEntries() : new Pass.KeysOfMembers());
    }

    public static Recipe of(RuleSpec rules, Input input, KeyPattern keyPattern) {
        return new Recipe(rules, input.stored(), input.partitionColumns(), keyPattern);
    }

    /** The first pass for a store. */
    public Recipe storedAs(StoreLayout target) {
        return new Recipe(rules, stored, partitionColumns, keyPattern, target, target.firstPass(rules));
    }

    /** Empty if this pass writes all that there is. */
    public Optional<Recipe> next() {
        return pass.next().map(second -> new Recipe(rules, stored, partitionColumns, keyPattern, layout, second));
    }

    public static List<Index> indexesOf(RuleSpec rules) {
        return rules.indexes().stream()
                .map(index -> new Index(index.name(), index.prefix(), index.unique()))
                .toList();
    }

    public Keyspaces keyspaces() {
        return new Keyspaces(keyPattern, indexesOf(rules));
    }

    /** Whether each record ends in its {@link IndexKeys}. */
    public boolean handsOverIndexKeys() {
        return pass instanceof Pass.IndexedRows;
    }

    /** Whether the records are {@link MemberRecord}s. */
    public boolean gathers() {
        return pass.gathers(rules);
    }

    /** Of the table's own keys. */
    public KeyOrder keyOrder() {
        return layout.keyOrder(keyPattern, pass);
    }

    /** Empty unless this pass makes typed rows. */
    public Optional<RowSchema> rowSchema() {
        return layout.rowFormat() == RowFormat.TYPED && pass instanceof Pass.First
                ? RowSchema.of(new Rules(rules, stored.with(partitionColumns)))
                : Optional.empty();
    }

    public Encoder encoder() {
        return pass instanceof Pass.Second ? new HandoverEncoder(gathers()) : new RowEncoder(this);
    }

    /** Turns a record's key back into the one that clients ask for. */
    public UnaryOperator<byte[]> decoder() {
        return rules.indexes().isEmpty() ? keyOrder()::decode : keyspaces()::decode;
    }

    /** @deprecated use {@link #storedAs} */
    @Deprecated
    public Recipe into(@Nullable KvrocksTarget target) {
        return new Recipe(rules, stored, partitionColumns, keyPattern, target, second());
    }

    /** @deprecated use {@link #layout} */
    @Deprecated
    public @Nullable KvrocksTarget kvrocks() {
        return KvrocksTarget.from(layout);
    }

    /** @deprecated use {@link #pass} */
    @Deprecated
    public boolean second() {
        return pass instanceof Pass.Second;
    }

    /** @deprecated use {@link #pass} */
    @Deprecated
    public boolean writesKvrocksMembers() {
        return pass instanceof Pass.MembersApart;
    }
}
