package io.fastload.cli.internal.sites;

import com.google.common.collect.Lists;
import io.fastload.cli.internal.site.Stage;
import io.fastload.cli.notify.Alerts;
import io.fastload.cli.site.Site;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.repository.Repository;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Takes a table's rollouts as far as they can go now. All that it knows is in the repositories, so any process may go
 * on where another stopped.
 *
 * @param news is told of each rollout that has reached a site, stopped, or begun to fail
 */
public record SiteRollouts(Repository home, Destination.Finder sites, Consumer<SiteRollout> news) {

    /** Ends a step, from inside a copy if need be. */
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Stop(String why) {
            super(why, null, false, false);
        }
    }

    /** Stops and failures also go to the job's webhooks. */
    public static SiteRollouts of(Site site, String actor, Consumer<String> say, Consumer<SiteRollout> news) {
        return new SiteRollouts(site.repository(), new OtherSites(site, actor, say), rollout -> {
            if (rollout.problem() != null) {
                Alerts.ofTable(
                        site,
                        rollout.table(),
                        rollout.webhooks(),
                        rollout.state() == SiteRollout.State.STOPPED ? "rollout_stopped" : "rollout_failure",
                        rollout.sentence(),
                        say);
            }
            news.accept(rollout);
        });
    }

    /** Does nothing while another process is at it. */
    public void advance(TableName table) {
        try (Closeable lock = home.storage().tryLock("locks/rollout." + table).orElse(null)) {
            if (lock != null) {
                RolloutRecords records = new RolloutRecords(home);
                List<SiteRollout> underWay = new ArrayList<>(records.underWay(table));
                List<VersionId> order = home.log().read().table(table).stream()
                        .flatMap(here -> here.versions().stream())
                        .map(Version::id)
                        .toList();
                underWay.sort(Comparator.comparingInt(rollout -> order.indexOf(rollout.version())));
                underWay.forEach(rollout -> advance(rollout, records));
            }
        } catch (IOException e) {
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot lock the rollouts of " + table, e);
        }
    }

    private void advance(SiteRollout first, RolloutRecords records) {
        SiteRollout rollout = first;
        while (rollout.state().isOpen()) {
            SiteRollout next = step(rollout, records);
            if (next.equals(rollout)) {
                return;
            }
            records.save(next);
            if (next.done() > rollout.done() || (next.state() != rollout.state() && next.problem() != null)) {
                news.accept(next);
            }
            if (next.state() == SiteRollout.State.FAILING) {
                return;
            }
            rollout = next;
        }
    }

    private SiteRollout step(SiteRollout rollout, RolloutRecords records) {
        TableState here = home.log().read().table(rollout.table()).orElse(null);
        Version version = here == null ? null : here.version(rollout.version()).orElse(null);
        if (here == null || version == null) {
            return rollout.in(SiteRollout.State.OVERTAKEN, null);
        }
        if (version.stage().isNew()) {
            return rollout;
        }
        if (rollout.since() == null) {
            return rollout.after(0, home.clock().instant());
        }
        Lineage lineage = Lineage.of(
                here,
                version,
                Stream.concat(records.ended(rollout.table()).stream(), records.underWay(rollout.table()).stream())
                        .toList());
        try {
            requireSoundSoFar(rollout, lineage);
            if (home.clock().instant().isBefore(rollout.due())) {
                return rollout.in(SiteRollout.State.WAITING, null);
            }
            rollout.stages().stream()
                    .skip(rollout.done() + 1L)
                    .forEach(later -> requireNoObjectionIfThere(later, rollout, lineage));
            reach(rollout.stages().get(rollout.done()), rollout, lineage);
            return rollout.after(rollout.done() + 1, home.clock().instant());
        } catch (Stop e) {
            return rollout.in(SiteRollout.State.STOPPED, e.getMessage());
        } catch (FastLoadException e) {
            if (e.code() == ErrorCode.INTERRUPTED || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            return rollout.in(
                    e.fault() == Fault.DATA ? SiteRollout.State.STOPPED : SiteRollout.State.FAILING, e.problem());
        }
    }

    private void reach(Stage stage, SiteRollout rollout, Lineage lineage) {
        Optional<TableState> there = tableAt(stage, rollout);
        there.ifPresent(table -> requireNoObjection(stage.site(), table, rollout, lineage));
        if (there.filter(table -> serves(table, rollout, home.log().read().require(rollout.table())))
                .isPresent()) {
            return;
        }
        VersionCopy.State state = sites.with(
                        stage.site(),
                        site -> new VersionCopy(home, site, rollout.table(), rollout.version())
                                .run(VersionCopy.Goal.LIVE, () -> requireSoundSoFar(rollout, lineage)))
                .state();
        if (state != VersionCopy.State.LIVE) {
            throw new Stop(
                    state == VersionCopy.State.HELD
                            ? "the table is held at " + stage.site()
                            : "its data was rolled back at " + stage.site());
        }
    }

    /** Home and each site that it has reached must still serve it or a later version. One that is away cannot say so, and is waited for. */
    private void requireSoundSoFar(SiteRollout rollout, Lineage lineage) {
        TableState here = home.log().read().require(rollout.table());
        Map<String, Optional<TableState>> reached = new LinkedHashMap<>(Map.of(AllSites.HOME, Optional.of(here)));
        rollout.stages().stream()
                .limit(rollout.done())
                .forEach(stage -> reached.put(stage.site(), tableAt(stage, rollout)));
        reached.forEach((name, table) -> {
            table.ifPresent(found -> requireNoObjection(name, found, rollout, lineage));
            if (table.filter(found -> serves(found, rollout, here)).isEmpty()) {
                throw new Stop(name + " no longer serves it");
            }
        });
    }

    private void requireNoObjectionIfThere(Stage stage, SiteRollout rollout, Lineage lineage) {
        try {
            tableAt(stage, rollout).ifPresent(table -> requireNoObjection(stage.site(), table, rollout, lineage));
        } catch (FastLoadException e) {
            LoggerFactory.getLogger(SiteRollouts.class).info("A later site is away, which holds up no earlier one", e);
        }
    }

    private static void requireNoObjection(String site, TableState table, SiteRollout rollout, Lineage lineage) {
        lineage.rolledBackIn(table).ifPresent(bad -> {
            throw new Stop((bad.equals(rollout.version()) ? "it" : "it was built on version " + bad + ", which")
                    + " was rolled back at " + site);
        });
        if (table.hold() != null) {
            throw new Stop(
                    "the table is held at " + site + " by " + table.hold().by());
        }
    }

    /** Whether a site serves the version, or one that home made after it. */
    private static boolean serves(TableState site, SiteRollout rollout, TableState here) {
        List<VersionId> order = Lists.transform(here.versions(), Version::id);
        return order.contains(rollout.version())
                && site.live().map(order::indexOf).orElse(-1) >= order.indexOf(rollout.version());
    }

    private Optional<TableState> tableAt(Stage stage, SiteRollout rollout) {
        return sites.with(stage.site(), site -> site.state().table(rollout.table()));
    }
}
