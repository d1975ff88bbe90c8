package io.fastload.sst.internal.stores.builtin;

import io.fastload.rules.mapping.RuleSpec;
import io.fastload.sst.Store;
import io.fastload.sst.file.Compression;
import io.fastload.sst.file.SstWriter;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.store.Encoding;
import io.fastload.sst.internal.store.Pass;
import io.fastload.sst.internal.store.RowFormat;
import io.fastload.sst.internal.store.StoreLayout;
import io.fastload.sst.internal.store.StoreType;
import io.fastload.sst.layout.KeyLayout;
import io.fastload.sst.layout.KeyOrder;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.routing.RoutingTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** FastLoad's own nodes. They have every capability, and ingest the job's entries as they are. */
public record BuiltinStore(RowFormat rowFormat) implements StoreType, StoreLayout {
    /** One whose files can be read without a manifest's schemas. */
    public BuiltinStore() {
        this(RowFormat.PRINTED);
    }

    @Override
    public StoreLayout printed() {
        return new BuiltinStore();
    }

    @Override
    public String label() {
        return "FastLoad's own nodes";
    }

    @Override
    public Optional<String> refusal(Capability capability, Object subject) {
        return Optional.empty();
    }

    @Override
    public StoreLayout layout(RoutingTable routing) {
        return new BuiltinStore(RowFormat.TYPED);
    }

    @Override
    public Store store() {
        return Store.BUILTIN;
    }

    @Override
    public Pass firstPass(RuleSpec rules) {
        return rules.indexes().isEmpty() ? new Pass.Rows() : new Pass.IndexedRows();
    }

    @Override
    public KeyOrder keyOrder(KeyPattern keys, Pass pass) {
        return new KeyLayout(keys);
    }

    @Override
    public Encoding encoding(KeyPattern keys, Pass pass, long expiresAt, Encoding.Target target) {
        return asTheyAre(target);
    }

    /** For entries that are in the nodes' form already, as those of a fold are. */
    public static Encoding asTheyAre(Encoding.Target target) {
        return (bytes, key, keyLength, valueLength) ->
                target.fileFor(KeyLayout.slot(bytes, key)).put(bytes, key, keyLength, valueLength);
    }

    @Override
    public SstWriter newFile(Path path, Compression compression, long expiresAt, int slot) throws IOException {
        return new SstWriter(path, compression, expiresAt);
    }
}
