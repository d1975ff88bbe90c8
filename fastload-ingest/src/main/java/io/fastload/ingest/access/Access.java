package io.fastload.ingest.access;

import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.FastLoadException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What guards one port.
 *
 * @param tls null for plain TCP
 * @param teams those who may use a Redis port besides the default user, and from whom an admin port keeps the names of tables
 * @param watcher the read-only token, which is read only when it is needed
 */
public record Access(Secret secret, @Nullable Tls tls, Supplier<List<Team>> teams, Supplier<Secret> watcher) {
    public Access(Secret secret, @Nullable Tls tls, Supplier<List<Team>> teams) {
        this(secret, tls, teams, () -> Secret.NONE);
    }

    public Access(Secret secret, @Nullable Tls tls) {
        this(secret, tls, List::of);
    }

    public static final Access OPEN = new Access(Secret.NONE, null);

    /** Whether a monitor that sends this Authorization header may see the names of all tables. */
    public boolean showsTablesTo(String authorization) {
        if (teams.get().isEmpty() || !secret.isSet() || secret.admits(authorization)) {
            return true;
        }
        try {
            return watcher.get().isSet() && watcher.get().admits(authorization);
        } catch (FastLoadException e) {
            LoggerFactory.getLogger(Access.class).debug("This machine lacks the read-only token", e);
            return false;
        }
    }
}
