package io.fastload.collect.registry;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the topics' log.
 *
 * @param revision what runs from now on; null for a rollback
 * @param backTo for a rollback, the number of the revision that runs again, or 0 for none
 * @param retyped the tables that start anew with this revision's types, since they had no rows
 */
public record Publication(
        Env env,
        long topic,
        @Nullable Revision revision,
        int backTo,
        String by,
        Instant at,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Set<String> retyped) {
    /** Stands in for an entry that cannot be read, and changes nothing. */
    static final Publication UNREADABLE = new Publication(Env.TEST, -1, null, 0, "", Instant.EPOCH);

    public Publication(Env env, long topic, @Nullable Revision revision, int backTo, String by, Instant at) {
        this(env, topic, revision, backTo, by, at, Set.of());
    }

    public Publication {
        retyped = requireNonNullElse(retyped, Set.of());
        requireNonNull(env);
        requireNonNull(at);
        checkArgument(revision == null || revision.spec().topic() == topic, "its revision is another topic's");
    }
}
