package io.fastload.ingest.access;

import io.fastload.ingest.access.internal.Team;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What guards one port.
 *
 * @param tls null for plain TCP
 * @param teams those who may use a Redis port besides the default user
 */
public record Access(Secret secret, @Nullable Tls tls, Supplier<List<Team>> teams) {
    public Access(Secret secret, @Nullable Tls tls) {
        this(secret, tls, List::of);
    }

    public static final Access OPEN = new Access(Secret.NONE, null);
}
