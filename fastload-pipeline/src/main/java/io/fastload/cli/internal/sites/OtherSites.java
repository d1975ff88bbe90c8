package io.fastload.cli.internal.sites;

import static java.util.Objects.requireNonNullElse;

import io.fastload.cli.config.SiteFile;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.internal.checks.TeamBytes;
import io.fastload.cli.internal.site.OtherSite;
import io.fastload.cli.site.Site;
import io.fastload.ingest.rollout.Rollout;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.log.Change;
import io.fastload.sst.log.Retention;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.routing.RoutingTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens the sites that a site file names. Each is opened anew for each use, so one that is away holds up nothing else. */
public record OtherSites(Site home, String actor, Consumer<String> warnings) implements Destination.Finder {
    private static final int THREADS = 4;

    @Override
    public <T> T with(String name, Function<Destination, T> use) {
        return with(named(name), use);
    }

    public <T> T with(OtherSite other, Function<Destination, T> use) {
        return at(other, site -> use.apply(new Opened(other, site, warnings)));
    }

    public OtherSite named(String name) {
        Map<String, OtherSite> known = home.settings().platform().sites();
        return Optional.ofNullable(known.get(Column.fold(name)))
                .orElseThrow(() ->
                        new FastLoadException(ErrorCode.WRONG_SITE, Spelling.unknown("site", name, known.keySet())));
    }

    /** A failure names the site. */
    public <T> T at(OtherSite other, Function<Site, T> use) {
        Path folder =
                requireNonNullElse(other.home(), home.home().resolve("sites").resolve(other.name()));
        try {
            SiteSettings settings = SiteFile.read(other.file(), folder);
            if (other.home() == null
                    && (settings.hasEmbeddedNode()
                            || settings.repository()
                                    .equals(SiteSettings.embedded(folder).repository()))) {
                throw new FastLoadException(
                        ErrorCode.WRONG_SITE,
                        other.file()
                                + " does not name both a repository and nodes, so its home is needed too. Give it as sites.NAME.home, or with --to-home");
            }
            return home.other(folder, settings).as(actor, use);
        } catch (FastLoadException e) {
            throw new FastLoadException(e.code(), "site " + other.name() + ": " + e.problem(), e);
        }
    }

    /** As {@link Destination#state}. */
    static SiteState stateOf(Site site) {
        site.requireRepository();
        return site.state();
    }

    private record Opened(OtherSite other, Site site, Consumer<String> warnings) implements Destination {
        @Override
        public String name() {
            return other.name();
        }

        @Override
        public Repository repository() {
            return site.repository();
        }

        @Override
        public SiteState state() {
            return stateOf(site);
        }

        @Override
        public Rollout nodes() {
            return site.rollout(warning -> warnings.accept("site " + name() + ": " + warning));
        }

        @Override
        public RoutingTable routing(SiteState state) {
            return site.routing(state);
        }

        @Override
        public long rate() {
            return other.rate();
        }

        @Override
        public int threads() {
            return THREADS;
        }

        @Override
        public void requireFit() {
            VersionCopy.requireCopyable(site.settings().store());
            site.requireRepository();
            List<String> tooOld = site.nodes().tooOldForNewEntries();
            if (!tooOld.isEmpty()) {
                throw new FastLoadException(
                        ErrorCode.NODE_UNFIT,
                        "the agent of " + String.join(" and of ", tooOld) + " is too old for copies. Upgrade it");
            }
        }

        @Override
        public void requireRoom(
                SiteState state, List<Change> adding, Manifest version, Retention retention, boolean switches) {
            site.settings()
                    .teamOf(version.table())
                    .ifPresent(team ->
                            new TeamBytes(repository(), team).requireRoom(state, adding, version, retention, switches));
        }
    }
}
