package io.fastload.cli.config.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fastload.cli.config.ConsoleSettings;
import io.fastload.cli.config.SiteFile;
import io.fastload.cli.config.SiteSettings;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.internal.Team;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.internal.StandingProblems;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The site file of a server, whose teams and secrets are read again while it runs. All else stays as it was at the start.
 * A secret is read only on a machine that has asked for one of its kind.
 */
public final class FollowedSiteFile {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private final Path file;
    private final Path home;
    private final Consumer<String> warnings;
    private final List<Followed> secrets = new CopyOnWriteArrayList<>();
    private final StandingProblems problems = new StandingProblems();
    private final Set<String> found = ConcurrentHashMap.newKeySet();
    private final Logins logins;
    private volatile SiteSettings latest;
    private volatile List<Team> teams;
    private HashCode seen = HashCode.fromInt(0);

    /** Which of the teams' secrets a server needs. */
    public enum Logins {
        REDIS,
        CONSOLE,
        NONE
    }

    private FollowedSiteFile(Path file, Path home, Logins logins, Consumer<String> warnings) {
        this.file = file;
        this.home = home;
        this.logins = logins;
        this.warnings = warnings;
        latest = SiteFile.read(file, home);
        teams = teamsOf(latest);
    }

    /** Returns settings that follow the file for as long as the process lives. */
    @SuppressWarnings("FutureReturnValueIgnored") // A look handles its own failures.
    public static SiteSettings follow(Path file, Path home, Logins logins, Consumer<String> warnings) {
        FollowedSiteFile followed = new FollowedSiteFile(file, home, logins, warnings);
        SiteSettings settings = followed.settings();
        Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                        .setDaemon(true)
                        .setNameFormat("site-file")
                        .build())
                .scheduleWithFixedDelay(followed::look, 0, BETWEEN_LOOKS.toMillis(), TimeUnit.MILLISECONDS);
        return settings;
    }

    private SiteSettings settings() {
        SiteSettings first = latest;
        ConsoleSettings console = first.console();
        Access senders = first.platform().senders();
        return new SiteSettings(
                first.repository(),
                first.hive(),
                first.keytab(),
                new Followed(site -> site.token().get()),
                new Followed(site -> site.password().get()),
                first.tls(),
                first.limits(),
                first.routing(),
                first.folders(),
                new ConsoleSettings(
                        console.url(),
                        console.folders(),
                        console.maxRuns(),
                        console.retryPause(),
                        new Followed(site -> site.console().readToken().get()),
                        console.tls(),
                        console.webhooks()),
                first.storeSettings(),
                first.collect(),
                first.platform()
                        .with(
                                () -> teams,
                                new Access(
                                        Secret.following(new Followed(site ->
                                                site.platform().senders().secret())),
                                        senders.tls())));
    }

    private void look() {
        found.clear();
        try {
            // Only once it has been the same twice, so that a file that is half written is not taken.
            HashCode before = seen;
            seen = MoreFiles.asByteSource(file).hash(Hashing.sha256());
            if (!seen.equals(before)) {
                return;
            }
            SiteSettings now = SiteFile.read(file, home);
            if (seen.equals(MoreFiles.asByteSource(file).hash(Hashing.sha256()))) {
                latest = now;
                teams = teamsOf(now);
                secrets.forEach(Followed::renew);
            }
        } catch (IOException | RuntimeException e) {
            warn("The site file cannot be used, so teams and secrets stay as they were: "
                    + FastLoadException.wrap(Fault.USAGE, "cannot read " + file, e)
                            .problem());
        }
        problems.retain(found);
    }

    /** A team whose secret cannot be read, or is also another's, cannot log in. That stops no other. */
    private List<Team> teamsOf(SiteSettings site) {
        List<Team> all = site.platform().teams().get();
        Map<String, Secret> read = new HashMap<>();
        for (Team team : all) {
            try {
                read.put(
                        team.name(),
                        logins == Logins.CONSOLE
                                ? team.token().get()
                                : logins == Logins.REDIS ? team.password().get() : Secret.NONE);
            } catch (FastLoadException e) {
                warn("The team " + team.name() + " cannot log in: " + e.problem());
            }
        }
        return all.stream()
                .map(team -> {
                    Secret own = read.getOrDefault(team.name(), Secret.NONE);
                    if (logins == Logins.CONSOLE
                            && (own.overlaps(site.token().get())
                                    || read.values().stream()
                                                    .filter(own::overlaps)
                                                    .count()
                                            > 1)) {
                        warn("The team " + team.name()
                                + " cannot log in, since its token is also that of another team or of the site.");
                        return team.with(Secret.NONE, Secret.NONE);
                    }
                    return logins == Logins.CONSOLE ? team.with(own, Secret.NONE) : team.with(Secret.NONE, own);
                })
                .toList();
    }

    private void warn(String problem) {
        found.add(problem);
        if (problems.raise(problem, problem)) {
            warnings.accept(problem);
        }
    }

    /** One of the site's own secrets. It stays as it was while it cannot be read. */
    private final class Followed implements Supplier<Secret> {
        private final Function<SiteSettings, Secret> reading;
        private volatile @Nullable Secret current;
        private final Secret following = Secret.following(() -> requireNonNull(current));

        Followed(Function<SiteSettings, Secret> reading) {
            this.reading = reading;
            secrets.add(this);
        }

        @Override
        public Secret get() {
            if (current == null) {
                current = read();
            }
            return following;
        }

        void renew() {
            Secret before = current;
            if (before == null) {
                return;
            }
            try {
                Secret now = read();
                if (before.isSet() && !now.isSet()) {
                    warn("The site file has lost a secret, which is still asked for until a restart.");
                } else {
                    current = now;
                }
            } catch (FastLoadException e) {
                warn("A secret stays as it was: " + e.problem());
            }
        }

        /** Adding nothing makes it read its files now, and not when it is first used. */
        private Secret read() {
            return reading.apply(latest).or(Secret.NONE);
        }
    }
}
