package io.fastload.cli.console.jobs;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.cli.config.Schedule;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Shelf;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that are kept in the repository, each as numbered revisions. */
public final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final int HISTORY_SHOWN = 100;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(3);

    /** A job's latest revision, and what it says. */
    public record Current(Revision revision, Job job) {
        public String name() {
            return revision.name();
        }

        /** Empty while it is paused. */
        public Optional<Schedule> schedule() {
            return Optional.ofNullable(revision.paused() ? null : job.schedule());
        }
    }

    private final Shelf<Revision> shelf;
    private final InstantSource clock;
    private final Map<String, Current> parsed = new ConcurrentHashMap<>();
    /** What the latest look at each job gave, deleted ones too. */
    private final Map<String, Current> found = new ConcurrentSkipListMap<>();

    private final Stopwatch sinceLook = Stopwatch.createUnstarted();
    /** A revision never changes. */
    private final Cache<String, Revision> revisions =
            CacheBuilder.newBuilder().maximumSize(5000).build();

    public Jobs(Repository repository) {
        clock = repository.clock();
        shelf = repository.shelf("jobs", Revision.class);
    }

    /** As {@link #all}, from a look that may be a few seconds old. What this console has saved or found since is in it. */
    public List<Current> recent() {
        return everyRecent().filter(job -> !job.revision().deleted()).toList();
    }

    /** The latest revisions that name a table, of deleted jobs too, in no order. */
    public List<Revision> revisionsFor(TableName table) {
        return everyRecent()
                .filter(job -> job.revision().table().equals(table))
                .flatMap(job -> soundFrom(job.name(), job.revision().revision()))
                .filter(revision -> revision.table().equals(table))
                .toList();
    }

    /** When a job was made, or made again after it had been deleted. Of one with a long history, the oldest revision shown stands for that. */
    public Instant created(Current job) {
        return Streams.findLast(
                        soundFrom(job.name(), job.revision().revision()).takeWhile(revision -> !revision.deleted()))
                .orElse(job.revision())
                .at();
    }

    /** A warning for each job that would undo the drop of a table. */
    public List<String> returnsOf(TableName table) {
        return all().stream()
                .filter(job -> job.job().table().equals(table) && job.schedule().isPresent())
                .map(job -> "Warning: the console's job " + job.name() + " is scheduled, and will bring " + table
                        + " back. Pause or delete it.")
                .toList();
    }

    private Stream<Current> everyRecent() {
        synchronized (sinceLook) {
            if (!sinceLook.isRunning() || sinceLook.elapsed().compareTo(BETWEEN_LOOKS) > 0) {
                all();
                sinceLook.reset().start();
            }
        }
        return found.values().stream();
    }

    /** By name. One that is corrupt does not hide the others. */
    @CanIgnoreReturnValue
    public List<Current> all() {
        List<Current> all = new ArrayList<>();
        Set<String> gone = new HashSet<>(found.keySet());
        for (String name : shelf.names()) {
            gone.remove(name);
            try {
                find(name).ifPresent(all::add);
            } catch (FastLoadException e) {
                if (e.fault() == Fault.UNAVAILABLE) {
                    throw e;
                }
                LOG.warn("Cannot read the job {}: {}", name, e.problem());
                gone.add(name);
            }
        }
        found.keySet().removeAll(gone);
        return all;
    }

    /** While its latest revision is damaged, a job is its last sound one, paused, since nobody knows what the damaged one said. */
    @CanIgnoreReturnValue
    public Optional<Current> find(String name) {
        Optional<Current> job = read(name);
        // Of two looks that race, the one that saw more stays.
        job.ifPresent(now -> found.merge(
                name,
                now,
                (before, after) ->
                        before.revision().revision() > after.revision().revision()
                                        && latest(name) > after.revision().revision()
                                ? before
                                : after));
        return job.filter(current -> !current.revision().deleted());
    }

    private Optional<Current> read(String name) {
        int latest = latest(name);
        Current known = parsed.get(name);
        if (known == null || known.revision().revision() != latest) {
            Optional<Revision> sound = soundFrom(name, latest).findFirst();
            if (sound.isEmpty()) {
                return Optional.empty();
            }
            if (sound.get().revision() != latest) {
                Revision last = sound.get();
                Revision standIn = new Revision(
                        name,
                        latest,
                        last.table(),
                        last.yaml(),
                        true,
                        last.deleted(),
                        last.by(),
                        last.at(),
                        last.scheduledSince(),
                        last.team());
                return Optional.of(new Current(standIn, last.parse()));
            }
            known = new Current(sound.get(), sound.get().parse());
            parsed.put(name, known);
        }
        return Optional.of(known);
    }

    public Revision revision(String name, int number) {
        return shelf.under(name)
                .read(fileOf(number))
                .orElseThrow(() -> new FastLoadException(Fault.OTHER, "job " + name + " has no revision " + number));
    }

    /** Newest first. */
    public List<Revision> history(String name) {
        return soundFrom(name, latest(name)).toList();
    }

    private Stream<Revision> soundFrom(String name, int latest) {
        return IntStream.iterate(latest, number -> number > 0, number -> number - 1)
                .limit(HISTORY_SHOWN)
                .mapToObj(number -> sound(name, number))
                .flatMap(Optional::stream);
    }

    private Optional<Revision> sound(String name, int number) {
        String key = name + "/" + number;
        Optional<Revision> revision = Optional.ofNullable(revisions.getIfPresent(key))
                .or(() -> shelf.under(name).readIfSound(fileOf(number)));
        revision.ifPresent(known -> revisions.put(key, known));
        return revision;
    }

    /**
     * Returns nothing if the job is no longer as the caller saw it. Saving what is already there changes nothing.
     *
     * @param seen the revision that was edited, or 0 for a new job
     */
    public Optional<Revision> save(String name, int seen, String yaml, boolean paused, String by) {
        return save(name, seen, yaml, paused, by, null);
    }

    /** @param team null for the site's own token */
    public Optional<Revision> save(
            String name, int seen, String yaml, boolean paused, String by, @Nullable String team) {
        Job job = JobFile.parse("job " + name, yaml, DataTime.ANY.variables());
        int latest = latest(name);
        Optional<Current> before = find(name);
        Optional<Revision> same = before.map(Current::revision)
                .filter(old -> old.yaml().equals(yaml)
                        && old.paused() == paused
                        && shelf.under(name).readIfSound(fileOf(latest)).isPresent());
        if (same.isPresent() || seen != (before.isPresent() ? latest : 0)) {
            return same;
        }
        Instant now = clock.instant();
        Instant since = before.filter(old -> timesOf(old.job()).equals(timesOf(job)))
                .map(old -> old.revision().scheduledSince())
                .orElse(now);
        return add(new Revision(
                name,
                latest + 1,
                job.table(),
                yaml,
                paused,
                false,
                by,
                now,
                since,
                before.map(Current::revision)
                        .filter(old -> old.yaml().equals(yaml) && team == null)
                        .map(Revision::team)
                        .orElse(team)));
    }

    /** Its history stays. Returns nothing if someone else got in first. */
    public Optional<Revision> delete(Revision last, String by) {
        Instant now = clock.instant();
        return add(
                new Revision(last.name(), last.revision() + 1, last.table(), last.yaml(), false, true, by, now, now));
    }

    private Optional<Revision> add(Revision revision) {
        boolean added = shelf.under(revision.name()).create(fileOf(revision.revision()), revision);
        find(revision.name());
        return added ? Optional.of(revision) : Optional.empty();
    }

    private int latest(String name) {
        return shelf.under(name).names().stream()
                .map(Ints::tryParse)
                .filter(Objects::nonNull)
                .max(Integer::compare)
                .orElse(0);
    }

    private static String timesOf(Job job) {
        return job.schedule() == null ? "" : job.schedule().times().toString();
    }

    private static String fileOf(int number) {
        return Strings.padStart(String.valueOf(number), 9, '0');
    }
}
