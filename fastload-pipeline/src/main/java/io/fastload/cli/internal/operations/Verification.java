package io.fastload.cli.internal.operations;

import static java.util.Objects.requireNonNull;

import io.fastload.cli.site.Site;
import io.fastload.ingest.rollout.Nodes;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Parallel;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every copy of every kept version of a table, checked against its manifest. */
public record Verification(TableName table, boolean ok, List<Copy> copies) {
    private static final int THREADS = 4;

    /** @param reachable false if the copy could not be looked at */
    public record Copy(VersionId version, String place, boolean reachable, List<String> problems) {}

    public static Verification of(Site site, TableState table) {
        List<Copy> copies = new ArrayList<>();
        for (Version version : table.newestFirst()) {
            copies.add(new Copy(
                    version.id(), "repository", true, inRepository(site.repository(), table.name(), version.id())));
            if (version.stage().isOnNodes() && !site.nodes().areNone()) {
                copies.addAll(onNodes(site.nodes(), table, version.id()));
            }
        }
        return new Verification(
                table.name(), copies.stream().allMatch(copy -> copy.problems().isEmpty()), copies);
    }

    private static List<String> inRepository(Repository repository, TableName table, VersionId version) {
        Optional<Manifest> manifest = repository.readableManifest(table, version);
        if (manifest.isEmpty()) {
            return List.of("its manifest is corrupt or missing");
        }
        return Parallel.map(manifest.get().files(), THREADS, file -> {
                    try {
                        repository.read(table, file, null);
                        return Optional.<String>empty();
                    } catch (FastLoadException e) {
                        return Optional.of(e.problem());
                    } catch (IOException e) {
                        throw FastLoadException.wrap(
                                Fault.UNAVAILABLE, "cannot read " + file.name() + " in the repository", e);
                    }
                })
                .stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** A node must have the live version. It fetches any other when that is needed. */
    private static List<Copy> onNodes(Nodes nodes, TableState table, VersionId version) {
        List<Copy> copies = new ArrayList<>();
        for (Nodes.Answer<Optional<List<String>>> answer :
                nodes.ask(node -> table.isLive(version) || node.status().has(table.name(), version)
                        ? Optional.of(node.verify(table.name(), version))
                        : Optional.<List<String>>empty())) {
            String place = "node " + answer.node().id();
            if (answer.failure() != null) {
                copies.add(new Copy(
                        version,
                        place,
                        answer.failure().fault() == Fault.DATA,
                        List.of(answer.failure().problem())));
            } else {
                requireNonNull(answer.value())
                        .ifPresent(problems -> copies.add(new Copy(version, place, true, problems)));
            }
        }
        return copies;
    }
}
