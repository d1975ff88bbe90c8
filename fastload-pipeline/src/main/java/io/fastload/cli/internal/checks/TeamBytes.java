package io.fastload.cli.internal.checks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fastload.cli.terminal.Units;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.file.SstFile;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a team's tables take: the files of all their kept versions, each counted once. */
public record TeamBytes(Repository repository, Team team) {
    public long in(SiteState state) {
        return state.tables().stream()
                .filter(table -> team.owns(table.name()))
                .mapToLong(table -> table.versions().stream()
                        .flatMap(version -> repository.readableManifest(table.name(), version.id()).stream())
                        .flatMap(manifest -> manifest.files().stream())
                        .collect(
                                Collectors.toMap(file -> file.version() + "/" + file.name(), SstFile::bytes, Math::max))
                        .values()
                        .stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .sum();
    }

    /**
     * Refuses a new version that would leave the team over its quota, and with more than it has now.
     *
     * @param adding the changes that add it. Its manifest is in the repository
     * @param retention null to leave the table's as it is
     * @param switches whether it is to go live, and so push older versions out
     */
    public void requireRoom(
            SiteState state, List<Change> adding, Manifest version, @Nullable Retention retention, boolean switches) {
        if (team.quota().bytes() == Team.Quota.UNLIMITED) {
            return;
        }
        TableName table = version.table();
        SiteState after = state.with(adding);
        if (switches && after.require(table).hold() == null) {
            after = after.with(List.of(
                    new Change.Retain(
                            table,
                            requireNonNullElse(retention, after.require(table).retention())),
                    new Change.Switch(
                            table,
                            version.version(),
                            requireNonNull(after.routing()).number())));
            after = after.with(after.require(table).surplus(repository.clock().instant()).stream()
                    .<Change>map(old -> new Change.Remove(table, old))
                    .toList());
        }
        long needed = in(after);
        if (needed > team.quota().bytes() && needed > in(state)) {
            throw new FastLoadException(
                    ErrorCode.OVER_QUOTA,
                    "with this version of " + table + " the team " + team.name() + " would have " + Units.bytes(needed)
                            + ", and its quota is " + Units.bytes(team.quota().bytes()) + ". It has "
                            + Units.bytes(in(state))
                            + " now. Nothing was sent to the nodes. Keep fewer versions, or discard some");
        }
    }
}
