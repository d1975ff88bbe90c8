package io.fastload.sst.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fastload.sst.Store;
import io.fastload.sst.VersionId;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.layout.Index;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.routing.SlotSet;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A version that the site keeps.
 *
 * @param reason why a check refused it; otherwise empty
 * @param keyPattern null if it is the table's
 * @param keys as the nodes counted them; null until they have
 * @param descent null until it is in a table
 */
public record Version(
        VersionId id,
        Stage stage,
        String reason,
        @Nullable KeyPattern keyPattern,
        Traits traits,
        @Nullable Long keys,
        @Nullable Descent descent) {
    public enum Stage {
        /** Built, and on its way to the nodes. */
        BUILT,
        /** A check refused it. It stays for a look, and nodes do not fetch it. */
        REFUSED,
        /** On the nodes, waiting for a switch. */
        PREPARED,
        /** On the nodes, and it would be live but for a hold on its table. */
        HELD,
        /** Live now, or live before. */
        SERVED,
        /** Left by a rollback, or the same data as a version that was. */
        ROLLED_BACK;

        /** The one table of legal moves. No commit makes another. */
        public boolean mayBecome(Stage next) {
            return next == this
                    || switch (this) {
                        case BUILT, REFUSED, PREPARED, HELD -> next != BUILT;
                        case SERVED -> next == ROLLED_BACK;
                        case ROLLED_BACK -> next == SERVED;
                    };
        }

        public boolean isOnNodes() {
            return this != BUILT && this != REFUSED;
        }

        public boolean isWaiting() {
            return this == PREPARED || this == HELD;
        }

        /** Whether it is a version that has never been live, and that nobody has turned away from. */
        public boolean isNew() {
            return this != SERVED && this != ROLLED_BACK;
        }
    }

    /**
     * The load that made a version.
     *
     * @param parent the version that a merge was put on top of; null for a full load, and for a merge into an empty table
     * @param dataTime as the run was given it
     * @param newestHour the {@link DataHour} of the version's newest data
     * @param redated the version whose files it took over whole, for another date
     */
    public record Load(
            boolean merge,
            @Nullable VersionId parent,
            @Nullable LocalDateTime dataTime,
            int newestHour,
            @Nullable VersionId redated) {}

    /**
     * What commits decide by, so that they need no manifest.
     *
     * @param merge whether it has data from merges, and so may go live only in place of its base
     * @param base the version that was live when its load began
     * @param uses the other versions in whose folders it has files
     * @param content the same for two loads of the same rows and date; empty if unknown
     * @param indexes whose keys it claims too
     * @param load null if release 0.1 made the version
     * @param sharedFields those that it owns in hashes which other tables may add to; null if its keys are its own
     * @param copiedFrom the random name of the site that built it; null if this one did
     */
    public record Traits(
            boolean merge,
            @Nullable VersionId base,
            List<VersionId> uses,
            @Nullable Instant expiresAt,
            String content,
            List<Index> indexes,
            Store store,
            @Nullable Load load,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<String> sharedFields,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String copiedFrom) {
        public static final Traits PLAIN = new Traits(false, null, List.of(), null, "");

        public Traits {
            indexes = requireNonNullElse(indexes, List.of());
            store = requireNonNullElse(store, Store.BUILTIN);
        }

        public Traits(
                boolean merge,
                @Nullable VersionId base,
                List<VersionId> uses,
                @Nullable Instant expiresAt,
                String content) {
            this(merge, base, uses, expiresAt, content, List.of(), Store.BUILTIN);
        }

        public Traits(
                boolean merge,
                @Nullable VersionId base,
                List<VersionId> uses,
                @Nullable Instant expiresAt,
                String content,
                List<Index> indexes,
                Store store) {
            this(merge, base, uses, expiresAt, content, indexes, store, null, null, null);
        }

        public Traits madeBy(Load made) {
            return new Traits(merge, base, uses, expiresAt, content, indexes, store, made, sharedFields, copiedFrom);
        }

        public Traits sharing(@Nullable List<String> fields) {
            return new Traits(merge, base, uses, expiresAt, content, indexes, store, load, fields, copiedFrom);
        }

        /** For another site, where it has no base to follow. */
        public Traits copied(String site) {
            return new Traits(
                    false,
                    null,
                    uses,
                    expiresAt,
                    content,
                    indexes,
                    store,
                    load == null ? null : new Load(load.merge, load.parent, load.dataTime, load.newestHour, null),
                    sharedFields,
                    requireNonNullElse(copiedFrom, site));
        }

        public static Traits of(Manifest manifest, @Nullable VersionId base, String content) {
            return new Traits(
                    manifest.hasMerges(),
                    base,
                    manifest.files().stream()
                            .map(SstFile::version)
                            .filter(folder -> !folder.equals(manifest.version()))
                            .distinct()
                            .toList(),
                    manifest.expiresAt(),
                    content,
                    manifest.indexList(),
                    manifest.store());
        }
    }

    public Version {
        traits = requireNonNullElse(traits, Traits.PLAIN);
    }

    public Version(
            VersionId id,
            Stage stage,
            String reason,
            @Nullable KeyPattern keyPattern,
            Traits traits,
            @Nullable Long keys) {
        this(id, stage, reason, keyPattern, traits, keys, null);
    }

    /** As the nodes counted them, or else as the manifest knows them. */
    public Optional<Long> keyCount(@Nullable Manifest manifest) {
        return Optional.ofNullable(keys)
                .or(() -> Optional.ofNullable(manifest).flatMap(known -> known.keysIn(SlotSet.ALL)));
    }

    /** Its own keys, then those of each index. */
    public List<KeyPattern> claims() {
        return Stream.concat(
                        Stream.of(requireNonNull(keyPattern)),
                        traits.indexes().stream().map(Index::keyPattern))
                .toList();
    }

    public boolean isCopy() {
        return traits.copiedFrom() != null;
    }

    public boolean sharesKeys() {
        return traits.sharedFields() != null;
    }

    public boolean isExpired() {
        return isExpiredAt(SystemClock.now());
    }

    public boolean isExpiredAt(Instant now) {
        return traits.expiresAt() != null && !traits.expiresAt().isAfter(now);
    }

    Version at(Stage next, String why) {
        return new Version(id, next, why, keyPattern, traits, keys, descent);
    }

    Version counted(long count) {
        return new Version(id, stage, reason, keyPattern, traits, count, descent);
    }

    /** Fills in what a version has from its table, and from those before it. */
    Version placed(KeyPattern otherwise, List<Version> earlier) {
        return keyPattern != null && descent != null
                ? this
                : new Version(
                        id,
                        stage,
                        reason,
                        requireNonNullElse(keyPattern, otherwise),
                        traits,
                        keys,
                        descent != null ? descent : Descent.of(this, earlier));
    }
}
