package io.fastload.sst.internal.sink;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.fastload.sst.Json;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.SinkState;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.Origin;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a sink is told of the version that it is sent.
 *
 * @param shape the job's kind of value, in lower case
 * @param fields those of its values
 * @param expires whether any of its keys has a ttl
 */
public record SinkTable(
        String place,
        VersionId version,
        String shape,
        List<Origin.Field> fields,
        boolean expires,
        Territory territory) {
    /**
     * What is the table's in a server that all tables' keys go to.
     *
     * @param own the keys that it has, or had
     * @param foreign those that other tables have
     * @param shared the hashes in which only some fields are its own
     * @param fields the names of those
     */
    public record Territory(
            List<KeyPattern> own, List<KeyPattern> foreign, List<KeyPattern> shared, List<String> fields) {
        static Territory of(SiteState state, TableState table, SinkState.Footprint footprint) {
            List<TableState> others = state.tables().stream()
                    .filter(other -> !other.name().equals(table.name()))
                    .toList();
            Set<String> taken = others.stream()
                    .filter(other -> other.keyPattern().equals(table.keyPattern()))
                    .flatMap(other -> other.sharedFields().stream())
                    .collect(Collectors.toSet());
            List<KeyPattern> shared = state.tables().stream()
                    .flatMap(each -> each.versions().stream())
                    .filter(Version::sharesKeys)
                    .map(Version::keyPattern)
                    .distinct()
                    .filter(keys -> table.sharesKeys() || !keys.equals(table.keyPattern()))
                    .toList();
            return new Territory(
                    footprint.keys(),
                    others.stream()
                            .flatMap(other -> other.versions().stream())
                            .flatMap(version -> version.claims().stream())
                            .distinct()
                            .filter(keys -> !shared.contains(keys)
                                    && footprint.keys().stream().anyMatch(keys::overlaps))
                            .toList(),
                    shared,
                    footprint.fields().stream()
                            .filter(field -> !taken.contains(field))
                            .toList());
        }
    }

    /** @param live the manifest of the table's live version */
    public static SinkTable of(SiteState state, Manifest live, String place, SinkState.Footprint footprint) {
        return new SinkTable(
                place,
                live.version(),
                Ascii.toLowerCase(live.origin().rules().path("shape").asText()),
                requireNonNullElse(live.origin().fields(), List.of()),
                expires(live),
                Territory.of(state, state.require(live.table()), footprint));
    }

    public static boolean expires(Manifest version) {
        return version.runs().stream()
                .anyMatch(run -> run.expiresAt() != null || (!run.permanent() && version.format() > Json.FORMAT));
    }
}
