package io.fastload.sst.plan.internal;

import static java.util.Objects.requireNonNull;

import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.SiteState;
import io.fastload.sst.log.TableState;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.SortedRun;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a load stands among its table's versions: what it builds on, what it may reuse, and whether it comes too late. */
public final class LoadPlan {
    private final LoadRequest load;
    private final Manifests manifests;
    private final Instant now;
    private final Optional<TableState> table;
    private final Optional<Version> live;
    private final Optional<Manifest> liveManifest;
    /** The live version, unless loads have been held since. Then it is the last of those, so that no merge is lost. */
    private final Optional<Version> parent;

    private final Optional<Manifest> parentManifest;

    /** An earlier build that this load takes in place of making one. */
    public sealed interface Reuse {
        Manifest manifest();

        /** The version is the one that this load would make, or one that a rollback has turned away from. */
        record Whole(Manifest manifest) implements Reuse {}

        /** Its rows are right and its date is not, so a new version takes its files. */
        record Files(Manifest manifest) implements Reuse {}
    }

    public LoadPlan(LoadRequest load, SiteState state, Manifests manifests, Instant now) {
        this.load = load;
        this.manifests = manifests;
        this.now = now;
        table = state.table(load.table());
        live = table.flatMap(known -> known.live().map(known::require));
        parent = table.stream()
                .flatMap(known -> known.newerThanLive().stream())
                .filter(version -> version.stage() == Version.Stage.HELD && canBuildOn(version))
                .findFirst()
                .or(() -> live);
        liveManifest = live.flatMap(version -> manifests.of(load.table(), version.id()));
        parentManifest = parent.equals(live)
                ? liveManifest
                : parent.flatMap(version -> manifests.of(load.table(), version.id()));
    }

    /** Refuses a load that cannot follow the versions before it. */
    public void requireFit() {
        KeyPattern keys = baseline().map(Version::keyPattern).orElse(load.keys());
        if (!keys.equals(load.keys()) && (load.merge() || !load.has(LoadRequest.Option.CHANGE_PREFIX))) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "clients read " + load.table() + " as " + keys + ", and this job has the keys " + load.keys()
                            + (load.merge()
                                    ? ". A merge needs the table's prefix and suffix"
                                    : ". To change the prefix or the suffix, pass --change-prefix"));
        }
        if (load.merge() && parent.isPresent() && parentManifest.isEmpty()) {
            throw new FastLoadException(
                    ErrorCode.VERSION_DAMAGED,
                    "the manifest.json of version " + parent.get().id()
                            + " is corrupt, so nothing can be merged into it. Roll back, or load the whole table");
        }
        if (load.merge()
                && parent.isPresent()
                && !parent.get().traits().indexes().isEmpty()) {
            throw new FastLoadException(
                    Fault.USAGE,
                    load.table()
                            + " has indexes, which a merge would leave wrong: it does not see the rows that it replaces. Load the whole table");
        }
        if (load.indexed()
                && under().filter(manifest -> manifest.newestHour() > keepAfter())
                        .isPresent()) {
            throw new FastLoadException(
                    Fault.USAGE,
                    load.table() + " has merges that are newer than this load, up to "
                            + DataHour.text(requireNonNull(under().orElseThrow().dataTime()))
                            + ". It would keep them, and its indexes would lack their rows. Load data for that time or later");
        }
    }

    /** The version whose data is newer than this load's, and covers it. */
    public Optional<Manifest> superseding() {
        return Stream.concat(parentManifest.stream(), load.merge() ? Stream.empty() : liveManifest.stream())
                .filter(manifest -> load.dataTime() != null && DataHour.of(load.dataTime()) < manifest.floorHour())
                .findFirst();
    }

    /** The superseding version, unless the load was asked for all the same. Then nothing is loaded. */
    public Optional<Manifest> stoppedBy() {
        return superseding()
                .filter(newer -> !load.has(LoadRequest.Option.ALLOW_OLDER)
                        && (load.merge() || !load.has(LoadRequest.Option.NO_SWITCH)));
    }

    /**
     * The fields that the version will own in shared hashes, which for a load that keeps earlier keys include theirs.
     *
     * @param own the load's, or null if it shares no keys
     */
    public @Nullable List<String> sharedFields(@Nullable List<String> own) {
        Optional<Version> under = load.merge() || !kept().isEmpty() ? parent : Optional.empty();
        if (under.filter(version -> version.sharesKeys() != (own != null)).isPresent()) {
            throw new FastLoadException(
                    Fault.USAGE,
                    load.table() + " was loaded " + (own == null ? "with" : "without")
                            + " share_keys, and this load would keep "
                            + (load.merge() ? "its keys" : "its newer merges")
                            + ". Only a full load that replaces them all can change that setting");
        }
        return own == null
                ? null
                : Stream.concat(
                                own.stream(),
                                under.map(version -> version.traits().sharedFields()).stream()
                                        .flatMap(List::stream))
                        .distinct()
                        .toList();
    }

    public LoadRequest request() {
        return load;
    }

    /** The version that is live now. */
    public @Nullable VersionId base() {
        return live.map(Version::id).orElse(null);
    }

    /** The held version whose data this load takes along. */
    public Optional<VersionId> held() {
        return parent.filter(version -> load.merge() && !parent.equals(live)).map(Version::id);
    }

    /** What the checks compare with, and what a merge goes on top of. */
    public Optional<Version> baseline() {
        return load.merge() ? parent : live;
    }

    public Optional<Manifest> baselineManifest() {
        return load.merge() ? parentManifest : liveManifest;
    }

    /** @param digest of all that decides a build's rows; empty if that cannot be known */
    public Optional<Reuse> reuse(String digest) {
        if (digest.isEmpty() || load.has(LoadRequest.Option.REBUILD) || table.isEmpty()) {
            return Optional.empty();
        }
        for (Version version : table.get().newestFirst()) {
            boolean bad = table.get().isBad(version);
            Optional<Manifest> same =
                    (bad ? !load.has(LoadRequest.Option.ALLOW_ROLLED_BACK) : !load.expires() && isCurrent(version))
                            ? manifests
                                    .of(load.table(), version.id())
                                    .filter(manifest ->
                                            manifest.origin().digest().equals(digest))
                            : Optional.empty();
            if (same.isPresent()) {
                return bad || !hasOtherDate(same.get())
                        ? same.map(Reuse.Whole::new)
                        : same.filter(LoadPlan::hasOnlyItsOwnRows).map(Reuse.Files::new);
            }
        }
        return Optional.empty();
    }

    /** The {@link DataHour} that the load counts for. */
    public int hour() {
        int own = DataHour.of(load.dataTime());
        return load.merge() && (load.dataTime() == null || superseding().isPresent())
                ? parentManifest.map(Manifest::newestHour).orElse(own)
                : own;
    }

    /** The version whose merges after {@link #keepAfter} a full load keeps. */
    public Optional<Manifest> under() {
        return parentManifest.filter(
                manifest -> superseding().isEmpty() && manifest.keyPattern().equals(load.keys()));
    }

    /** The runs of {@link #under} that have such merges. */
    public List<SortedRun> kept() {
        return under().stream()
                .flatMap(manifest -> manifest.runs().stream())
                .filter(run -> run.newestHour() > keepAfter())
                .toList();
    }

    /** A load with no date counts as yesterday's in UTC, so that it keeps the same merges on every machine. */
    public int keepAfter() {
        int covered = DataHour.of(
                load.dataTime() != null
                        ? load.dataTime()
                        : LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(1).atStartOfDay());
        return Math.max(covered, under().map(Manifest::floorHour).orElse(covered));
    }

    /**
     * What the log is to know of the version that this load has made.
     *
     * @param redated the version whose files it took, if any
     */
    public Version.Traits traitsOf(Manifest made, String content, @Nullable VersionId redated) {
        VersionId under = load.merge() ? parent.map(Version::id).orElse(null) : null;
        return Version.Traits.of(made, base(), content)
                .madeBy(new Version.Load(load.merge(), under, load.dataTime(), made.newestHour(), redated));
    }

    private boolean hasOtherDate(Manifest manifest) {
        return !load.merge()
                && load.dataTime() != null
                && !load.dataTime().equals(manifest.origin().dataTime());
    }

    private static boolean hasOnlyItsOwnRows(Manifest manifest) {
        return !manifest.hasMerges()
                && manifest.runs().equals(manifest.baseRuns())
                && manifest.origin().rowSum() != null;
    }

    private boolean isCurrent(Version version) {
        return parent.equals(Optional.of(version))
                || (parent.equals(live) && version.stage().isNew() && hasSameBase(version));
    }

    /** A held version that is older than the live one was asked for by --allow-older. Merges go on from it, and a full load does not. */
    private boolean canBuildOn(Version held) {
        boolean older = live.filter(served -> SwitchPlan.isOlder(load.table(), held, served, manifests))
                .isPresent();
        return hasSameBase(held) ? load.merge() || !older : !held.traits().merge() && !older;
    }

    private boolean hasSameBase(Version version) {
        return Objects.equals(version.traits().base(), base());
    }
}
