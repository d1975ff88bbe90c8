package io.fastload.cli.internal.sites;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.internal.site.Stage;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.Version;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Shelf;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The rollouts of a site. Those that are under way have a folder of their own, so that a console finds them with one listing. */
public final class RolloutRecords {
    private static final int ENDED_KEPT = 200;

    private final Shelf<SiteRollout> open;
    private final Shelf<SiteRollout> ended;

    public RolloutRecords(Repository repository) {
        open = repository.shelf("rollouts", SiteRollout.class).under("open");
        ended = repository.shelf("rollouts", SiteRollout.class).under("ended");
    }

    /** Does nothing for a version whose rollout is under way or done. */
    public void open(TableName table, Version version, List<Stage> stages, List<String> webhooks) {
        if (open.readIfSound(nameOf(table, version.id())).isEmpty()
                && ended.under(table.name())
                        .readIfSound(version.id().name())
                        .filter(past -> past.state() == SiteRollout.State.DONE
                                && past.stages().equals(stages))
                        .isEmpty()) {
            save(new SiteRollout(
                    table,
                    version.id(),
                    version.traits().content(),
                    requireNonNull(version.descent()).fullLoad(),
                    stages,
                    webhooks,
                    0,
                    null,
                    SiteRollout.State.PENDING,
                    null));
        }
    }

    /** Lets a version's rollout be tried again, if it was stopped. */
    public void reopen(TableName table, VersionId version) {
        ended.under(table.name())
                .readIfSound(version.name())
                .filter(past -> past.state() == SiteRollout.State.STOPPED
                        && open.readIfSound(nameOf(table, version)).isEmpty())
                .ifPresent(past -> save(
                        past.in(past.since() == null ? SiteRollout.State.PENDING : SiteRollout.State.WAITING, null)));
    }

    public Set<TableName> tablesUnderWay() {
        return open.names().stream()
                .map(name -> name.replaceFirst("\\..*", ""))
                .filter(TableName::isValid)
                .map(TableName::new)
                .collect(Collectors.toSet());
    }

    /** Oldest first. */
    public List<SiteRollout> underWay(TableName table) {
        return open.names().stream()
                .filter(name -> name.startsWith(table + "."))
                .flatMap(name -> open.readIfSound(name).stream())
                .toList();
    }

    public Optional<SiteRollout> find(TableName table, VersionId version) {
        return open.readIfSound(nameOf(table, version))
                .or(() -> ended.under(table.name()).readIfSound(version.name()));
    }

    /** Oldest first. */
    List<SiteRollout> ended(TableName table) {
        Shelf<SiteRollout> shelf = ended.under(table.name());
        return shelf.names().stream()
                .flatMap(name -> shelf.readIfSound(name).stream())
                .toList();
    }

    @CanIgnoreReturnValue
    SiteRollout save(SiteRollout rollout) {
        if (rollout.state().isOpen()) {
            open.replace(nameOf(rollout.table(), rollout.version()), rollout);
            return rollout;
        }
        Shelf<SiteRollout> shelf = ended.under(rollout.table().name());
        shelf.replace(rollout.version().name(), rollout);
        open.delete(nameOf(rollout.table(), rollout.version()));
        // One that reached no site cannot have been rolled back at one, so those go first.
        List<String> names = shelf.names();
        if (names.size() > ENDED_KEPT) {
            shelf.delete(names.stream()
                    .limit(names.size() - 1L)
                    .filter(name -> shelf.readIfSound(name)
                            .filter(past -> past.done() > 0)
                            .isEmpty())
                    .findFirst()
                    .orElse(names.get(0)));
        }
        return rollout;
    }

    private static String nameOf(TableName table, VersionId version) {
        return table + "." + version;
    }
}
