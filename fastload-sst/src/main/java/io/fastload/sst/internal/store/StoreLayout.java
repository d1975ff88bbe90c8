package io.fastload.sst.internal.store;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.sst.Store;
import io.fastload.sst.file.Compression;
import io.fastload.sst.file.SstWriter;
import io.fastload.sst.layout.KeyOrder;
import io.fastload.sst.layout.KeyPattern;
import java.io.IOException;
import java.nio.file.Path;

/** How a job orders and encodes one load for a store. Implementations are records, which travel to the tasks as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface StoreLayout {
    Store store();

    default RowFormat rowFormat() {
        return RowFormat.PRINTED;
    }

    /** The same, for nodes that read only format 2. */
    default StoreLayout printed() {
        return this;
    }

    Pass firstPass(RuleSpec rules);

    KeyOrder keyOrder(KeyPattern keys, Pass pass);

    /** @param expiresAt in milliseconds since 1970, or {@link StoredValue#NEVER} */
    Encoding encoding(KeyPattern keys, Pass pass, long expiresAt, Encoding.Target target);

    /** @param slot that of the file's first key */
    SstWriter newFile(Path path, Compression compression, long expiresAt, int slot) throws IOException;

    /** The size at which a file is closed, for a load whose records have this many bytes. */
    default long fileBytes(long usual, long mappedBytes) {
        return usual;
    }
}
