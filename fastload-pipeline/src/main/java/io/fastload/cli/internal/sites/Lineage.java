package io.fastload.cli.internal.sites;

import io.fastload.sst.VersionId;
import io.fastload.sst.log.Descent;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A version and those whose data it has, oldest first.
 *
 * @param marks by which a site remembers that it rolled each back, where they are known
 */
record Lineage(List<VersionId> versions, Map<VersionId, String> marks) {
    /** @param earlier the table's past rollouts, which know of versions that are no longer kept */
    static Lineage of(TableState table, Version version, List<SiteRollout> earlier) {
        Descent descent = table.descentOf(version.id());
        Map<VersionId, String> marks = new HashMap<>();
        earlier.forEach(past -> marks.put(past.version(), past.mark()));
        table.versions().forEach(kept -> marks.put(kept.id(), kept.traits().content()));
        Set<VersionId> versions = new LinkedHashSet<>();
        if (descent.merges().isEmpty()) {
            // A full load keeps the merges that are newer than it, in their own files.
            earlier.stream()
                    .filter(past -> past.isMerge()
                            && version.traits().merge()
                            && version.traits().uses().contains(past.version()))
                    .forEach(past -> versions.add(past.version()));
        }
        if (descent.fullLoad() != null) {
            versions.add(descent.fullLoad());
            marks.put(descent.fullLoad(), descent.content());
        }
        if (descent.omitted() > 0) {
            earlier.stream()
                    .filter(past -> Objects.equals(past.fullLoad(), descent.fullLoad())
                            && past.version()
                                    .started()
                                    .isBefore(descent.merges().get(0).version().started()))
                    .forEach(past -> versions.add(past.version()));
        }
        descent.merges().forEach(merge -> versions.add(merge.version()));
        versions.add(version.id());
        return new Lineage(List.copyOf(versions), marks);
    }

    /** The one that a site has rolled back, unless it has since been switched to that or to a later one. */
    Optional<VersionId> rolledBackIn(TableState site) {
        return versions.stream()
                .skip(site.live().map(versions::indexOf).orElse(-1) + 1L)
                .filter(id -> site.bad().contains(marks.getOrDefault(id, ""))
                        || site.version(id).filter(site::isBad).isPresent())
                .findFirst();
    }
}
