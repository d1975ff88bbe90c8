package io.fastload.ingest.redis;

import io.fastload.ingest.store.Snapshot;
import io.fastload.sst.layout.Members;
import io.fastload.sst.layout.StoredValue;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The value at a command's first key, which must be of the command's type. */
final class Values {
    private Values() {}

    static @Nullable StoredValue of(byte type, Request request, Snapshot data) {
        StoredValue value = data.get(request.bytes(1));
        if (value != null && value.type() != type) {
            throw RedisError.wrongType();
        }
        return value;
    }

    /** A hash's names and values in turn; none if there is no such key. */
    static List<byte[]> parts(Request request, Snapshot data) {
        StoredValue value = of(StoredValue.HASH, request, data);
        return value == null ? List.of() : value.parts();
    }

    /** Looks a hash's values up by name. */
    static Function<byte[], byte @Nullable []> fields(Request request, Snapshot data) {
        return data.sharedFields(request.bytes(1)).orElseGet(() -> {
            StoredValue value = of(StoredValue.HASH, request, data);
            return value == null ? name -> null : value.fields();
        });
    }

    /** None if there is no such key. */
    static Members members(byte type, Request request, Snapshot data) {
        StoredValue value = of(type, request, data);
        return value == null ? Members.none() : value.members();
    }
}
