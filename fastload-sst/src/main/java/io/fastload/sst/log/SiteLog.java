package io.fastload.sst.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fastload.sst.Actor;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.Json;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.OptimisticCommit;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.log.internal.Archive;
import io.fastload.sst.log.internal.BrokenLogException;
import io.fastload.sst.log.internal.Checkpoints;
import io.fastload.sst.log.internal.Head;
import io.fastload.sst.log.internal.LogFiles;
import io.fastload.sst.log.internal.Witnesses;
import io.fastload.sst.storage.Storage;
import io.fastload.sst.storage.internal.FolderFullException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The site's append-only log. Entry n is a file that only one writer can create, so commits need no lock. */
public final class SiteLog {
    private static final Logger LOG = LoggerFactory.getLogger(SiteLog.class);
    private static final int CHECKPOINT_EVERY = Archive.BLOCK;
    /** So that a reader who is a little behind, and release 0.1, need no archive. */
    private static final int RECENT_KEPT = 200;

    private static final int PACKS_A_COMMIT = 10;

    private final Storage storage;
    private final InstantSource clock;
    private final Storage.Guard fence;
    private final String actor;
    private final LogFiles files;
    private final Checkpoints checkpoints;
    private final LogReader reader;
    private final Witnesses witnesses = new Witnesses();
    private boolean whole;
    private Optional<String> stamp = Optional.empty();
    private boolean quiet;

    public SiteLog(Storage storage) {
        this(storage, SystemClock.UTC, () -> true);
    }

    /** @param fence is asked just before each commit takes effect, and may throw */
    public SiteLog(Storage storage, InstantSource clock, Storage.Guard fence) {
        this(storage, clock, fence, Actor.name());
    }

    /** @param actor who its commits name */
    public SiteLog(Storage storage, InstantSource clock, Storage.Guard fence, String actor) {
        this.actor = actor;
        this.storage = storage;
        this.clock = clock;
        this.fence = fence;
        files = new LogFiles(storage);
        checkpoints = new Checkpoints(storage);
        reader = new LogReader(storage, files, checkpoints);
    }

    /** The newest state. It fails if the log is not whole, or is no longer the one that was read. */
    public synchronized SiteState read() {
        return attempt("read", () -> advance(!whole || reader.state().entries() == 0));
    }

    /** The same as {@link #read}. */
    public SiteState confirm() {
        return read();
    }

    /** For one who asks all day. With nothing new it costs HDFS one call, and it may miss a commit until the next poll. */
    public synchronized SiteState poll() {
        Optional<String> now = attempt("read", () -> storage.stamp(LogFiles.FOLDER));
        boolean unchanged = now.isPresent() && now.equals(stamp);
        if (!(unchanged && quiet)) {
            // A new stamp is read twice, since a second commit in the same millisecond leaves it as it is.
            stamp = Optional.empty();
            read();
            stamp = now;
            quiet = unchanged;
        }
        return reader.state();
    }

    /** Whether calls are dear enough for {@link #poll} to spare them. */
    public synchronized boolean isRemote() {
        return stamp.isPresent();
    }

    /** How far it has been read. This never waits. */
    public LogPosition position() {
        return reader.position();
    }

    /** Those who are asked how far they have seen, before anything is committed or deleted. */
    public Witnesses witnesses() {
        return witnesses;
    }

    /** The newest state, with proof that the log has lost nothing which the repository, the nodes or these tables' runs know of. */
    public synchronized SiteState prove(Set<TableName> tables) {
        attempt("read", () -> advance(true));
        witnesses.hear(tables, this::requireReached);
        return reader.state();
    }

    /** @param witness who has seen that far, for the message */
    public synchronized void requireReached(LogPosition seen, String witness) {
        attempt("read", () -> {
            // What another site's log had says nothing of this one.
            if (seen.site().equals(read().site()) || reader.state().entries() == 0) {
                reader.requireReached(seen, witness);
            }
            return true;
        });
    }

    /**
     * Commits the changes that {@code decide} makes of the newest state, and asks it again if another writer gets in first.
     * If this throws for want of the repository, the entry may have been written all the same.
     */
    @CanIgnoreReturnValue
    public synchronized SiteState commit(Function<SiteState, List<Change>> decide) {
        return OptimisticCommit.commit(
                "the repository's log",
                new Entries(),
                state -> Optional.of(decide.apply(state)).filter(changes -> !changes.isEmpty()));
    }

    /** The state after the last entry that can be reached, whether or not the log is whole. It is for a repair. */
    public SiteState reachable() {
        LogReader fresh = new LogReader(storage, files, checkpoints);
        try {
            attempt("read", () -> {
                fresh.advanceWhole();
                return true;
            });
        } catch (FastLoadException e) {
            if (!BrokenLogException.caused(e)) {
                throw e;
            }
        }
        return fresh.state();
    }

    /** Entries count from 1. Empty for one that is missing or damaged. */
    public Optional<LogEntry> entry(long number) {
        return attempt("read", () -> files.find(number).flatMap(json -> files.parseIfSound(number, json)));
    }

    /** Archives all that is due, of which a commit does only a bounded part, and writes the head that release 0.1 did not. */
    public synchronized void tidy() {
        SiteState state = prove(Set.of());
        attempt("write", () -> {
            if (Head.in(storage).map(head -> head.state().entries()).orElse(0L) < state.entries()) {
                new Head(reader.position(), new String(reader.latest(), UTF_8), state).saveIn(storage);
            }
            return true;
        });
        if (state.entries() > RECENT_KEPT) {
            attempt("archive", () -> checkpoint(Integer.MAX_VALUE));
        }
    }

    private SiteState advance(boolean prove) throws IOException {
        if (prove) {
            whole = false;
            reader.advanceWhole();
            whole = true;
        } else {
            reader.advance();
        }
        return reader.state();
    }

    private boolean append(SiteState base, List<Change> changes) throws IOException {
        String site = base.entries() == 0 ? UUID.randomUUID().toString() : base.site();
        LogEntry entry = new LogEntry(site, clock.instant(), actor, changes);
        SiteState next = base.after(entry);
        int format = Change.formatOf(changes);
        byte[] json = Json.writeStored(entry, format);
        try {
            if (!files.append(next.entries(), json, reader.latest(), fence)) {
                return false;
            }
        } catch (FolderFullException e) {
            checkpoints.save(base);
            files.archiveThrough(base.entries() - 1, PACKS_A_COMMIT);
            return false;
        }
        reader.accept(next, json, entry.at());
        try {
            new Head(reader.position(), new String(json, UTF_8), next).saveIn(storage);
            // An earlier release can start from the checkpoint after an entry that it cannot read.
            if (format > next.format()
                    || next.entries() % CHECKPOINT_EVERY == 0
                    || next.entries() - reader.checkpointed() > 2 * CHECKPOINT_EVERY) {
                checkpoint(PACKS_A_COMMIT);
            }
        } catch (IOException e) {
            LOG.warn("Cannot tidy up after a commit, which stands", e);
        }
        return true;
    }

    @CanIgnoreReturnValue
    private boolean checkpoint(int mostPacks) throws IOException {
        checkpoints.save(reader.state());
        reader.noteCheckpoint();
        files.archiveThrough((reader.state().entries() - RECENT_KEPT) / Archive.BLOCK * Archive.BLOCK, mostPacks);
        return true;
    }

    @CanIgnoreReturnValue
    private static <T> T attempt(String verb, Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            Throwables.throwIfUnchecked(e);
            throw FastLoadException.wrap(Fault.UNAVAILABLE, "cannot " + verb + " the repository's log", e);
        }
    }

    private final class Entries implements OptimisticCommit.Log<SiteState, List<Change>> {
        @Override
        public SiteState newest() {
            return prove(Set.of());
        }

        @Override
        public Optional<SiteState> append(SiteState base, List<Change> changes) {
            witnesses.hear(base.requireLegal(changes), SiteLog.this::requireReached);
            return reader.state().equals(base) && attempt("write", () -> SiteLog.this.append(base, changes))
                    ? Optional.of(reader.state())
                    : Optional.empty();
        }

        @Override
        public long length(SiteState state) {
            return state.entries();
        }
    }
}
