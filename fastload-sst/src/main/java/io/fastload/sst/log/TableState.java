package io.fastload.sst.log;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.layout.Index;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.layout.Keyspaces;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as the log knows it.
 *
 * @param keyPattern the live version's, or else the first one's
 * @param versions all that are kept, oldest first
 * @param served the way back: the live version, then the one that each further rollback leads to
 * @param hold set while loads must not switch
 * @param bad the content of the latest versions that were rolled back. It outlasts them
 */
public record TableState(
        TableName name,
        KeyPattern keyPattern,
        List<Version> versions,
        List<VersionId> served,
        @Nullable Hold hold,
        Retention retention,
        List<String> bad,
        Sinks sinks) {
    private static final int BAD_KEPT = 20;

    public record Hold(String by, Instant at, String reason) {}

    public TableState {
        List<Version> placed = new ArrayList<>();
        for (Version version : versions) {
            placed.add(version.placed(keyPattern, placed));
        }
        versions = List.copyOf(placed);
        served = List.copyOf(served);
        retention = requireNonNullElse(retention, Retention.DEFAULT);
        bad = requireNonNullElse(bad, List.of());
        sinks = requireNonNullElse(sinks, Sinks.NONE);
    }

    public TableState(
            TableName name,
            KeyPattern keyPattern,
            List<Version> versions,
            List<VersionId> served,
            @Nullable Hold hold,
            Retention retention,
            List<String> bad) {
        this(name, keyPattern, versions, served, hold, retention, bad, Sinks.NONE);
    }

    static TableState empty(TableName name, KeyPattern keyPattern) {
        return new TableState(name, keyPattern, List.of(), List.of(), null, Retention.DEFAULT, List.of());
    }

    public Optional<VersionId> live() {
        return served.stream().findFirst();
    }

    public Store store() {
        return versions.stream()
                .findFirst()
                .map(version -> version.traits().store())
                .orElse(Store.BUILTIN);
    }

    /** The live version's. */
    public List<Index> indexes() {
        return live().map(id -> require(id).traits().indexes()).orElse(List.of());
    }

    /** Whether a key is the table's, or that of an index of its live version. */
    public boolean owns(byte[] key) {
        return new Keyspaces(keyPattern, indexes()).encode(key) != null;
    }

    /** Whether its live version shares its hashes with other tables. */
    public boolean sharesKeys() {
        return live().filter(id -> require(id).sharesKeys()).isPresent();
    }

    /** Whether any version has come from another site. */
    public boolean hasCopies() {
        return versions.stream().anyMatch(Version::isCopy);
    }

    /** The fields that any kept version owns in shared hashes. */
    public List<String> sharedFields() {
        return versions.stream()
                .flatMap(version -> Stream.ofNullable(version.traits().sharedFields()))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** Where a rollback leads. */
    public Optional<VersionId> previous() {
        return served.stream().skip(1).findFirst();
    }

    /** The version that was served just before the live full load. A full rollback leads there. */
    public Optional<VersionId> beforeFullLoad() {
        return live().map(this::descentOf)
                .filter(live -> live.fullLoad() != null)
                .flatMap(live -> served.stream()
                        .filter(id -> !descentOf(id).hasSameFullLoad(live))
                        .findFirst());
    }

    public Descent descentOf(VersionId id) {
        return requireNonNull(require(id).descent());
    }

    public boolean isLive(VersionId id) {
        return live().equals(Optional.of(id));
    }

    public Optional<Version> version(VersionId id) {
        return versions.stream().filter(version -> version.id().equals(id)).findFirst();
    }

    /** A version that the caller has seen in the log. */
    public Version require(VersionId id) {
        return version(id)
                .orElseThrow(() -> new FastLoadException(
                        ErrorCode.TABLE_BUSY, "another command removed version " + id + " of " + name + " meanwhile"));
    }

    public List<Version> newestFirst() {
        return Lists.reverse(versions);
    }

    /** Newest first. With no live version, that is all of them. */
    public List<Version> newerThanLive() {
        return newestFirst().stream()
                .takeWhile(version -> !isLive(version.id()))
                .toList();
    }

    /** Whether it is for an operator to switch to or discard. A held version is no longer, once a later one is live. */
    public boolean isWaiting(Version version) {
        return version.stage() == Version.Stage.PREPARED
                || (version.stage() == Version.Stage.HELD && newerThanLive().contains(version));
    }

    /** Whether it was prepared for a table that has moved on: it is a merge whose base is not live, or merges have overtaken it. */
    public boolean isStale(Version version) {
        return version.stage().isWaiting()
                && (version.traits().merge()
                        ? !live().equals(Optional.ofNullable(version.traits().base())) && isWaiting(version)
                        : isWaiting(version)
                                && !newerThanLive().contains(version)
                                && require(live().orElseThrow()).traits().merge());
    }

    /** Those that a switch could serve, newest first. */
    public List<Version> ready() {
        return newestFirst().stream()
                .filter(version -> isWaiting(version) && !isStale(version))
                .toList();
    }

    /** Whether a rollback has turned away from this version's data. */
    public boolean isBad(Version version) {
        return !isLive(version.id())
                && (version.stage() == Version.Stage.ROLLED_BACK
                        || bad.contains(version.traits().content()));
    }

    /** The versions that its retention no longer covers, and that no sink needs. */
    public List<VersionId> surplus(Instant now) {
        return retention.surplus(this, now).stream()
                .filter(id -> !sinks.need(id))
                .toList();
    }

    /** The versions whose folders in the repository hold files of those that are kept. */
    public Set<VersionId> folders() {
        return versions.stream()
                .flatMap(version -> Stream.concat(Stream.of(version.id()), version.traits().uses().stream()))
                .collect(toSet());
    }

    TableState add(Version version) {
        if (!folders().containsAll(version.traits().uses())) {
            throw new FastLoadException(
                    ErrorCode.TABLE_BUSY,
                    "another command removed the version of " + name + " that this load builds on");
        }
        return append(version);
    }

    TableState append(Version version) {
        return with(Stream.concat(versions.stream(), Stream.of(version)).toList(), served, bad);
    }

    TableState change(VersionId id, UnaryOperator<Version> change) {
        Version changed = change.apply(require(id));
        return with(
                versions.stream()
                        .map(version -> version.id().equals(id) ? changed : version)
                        .toList(),
                served,
                bad);
    }

    /** The live version keeps its stage. */
    TableState mark(VersionId id, Version.Stage stage, String reason) {
        return isLive(id) ? this : change(id, version -> version.at(stage, reason));
    }

    /** A copy may have been served before its own site rolled it back. It then leaves the way back. */
    TableState shun(VersionId id) {
        TableState marked = mark(id, Version.Stage.ROLLED_BACK, "");
        return isLive(id) || !require(id).isCopy()
                ? marked
                : with(
                        marked.versions,
                        served.stream().filter(other -> !other.equals(id)).toList(),
                        bad);
    }

    TableState switchTo(VersionId id) {
        Set<String> accepted =
                ImmutableSet.of(require(id).traits().content(), descentOf(id).content());
        return with(
                mark(id, Version.Stage.SERVED, "").versions,
                Stream.concat(Stream.of(id), served.stream()).distinct().toList(),
                bad.stream().filter(other -> !accepted.contains(other)).toList());
    }

    /** If the versions between have gone, so that this also leaves the full load, that is marked too. */
    TableState rollBack(VersionId from, VersionId to) {
        requireUnmoved(from, previous(), to);
        boolean leavesFullLoad =
                served.stream().skip(1).noneMatch(id -> descentOf(id).hasSameFullLoad(descentOf(from)));
        return with(
                        versions,
                        served.subList(1, served.size()),
                        marking(
                                require(from).traits().content(),
                                leavesFullLoad ? descentOf(from).content() : ""))
                .mark(from, Version.Stage.ROLLED_BACK, "");
    }

    /** The merges on the full load leave the way back, and are not marked. */
    TableState rollBackFullLoad(VersionId from, VersionId to) {
        requireUnmoved(from, beforeFullLoad(), to);
        Descent left = descentOf(from);
        TableState back = with(
                versions,
                served.stream()
                        .filter(id -> !descentOf(id).hasSameFullLoad(left))
                        .toList(),
                marking(left.content()));
        VersionId fullLoad = requireNonNull(left.fullLoad());
        return version(fullLoad).isPresent() ? back.mark(fullLoad, Version.Stage.ROLLED_BACK, "") : back;
    }

    /** @param next this table after one change */
    void requireLegal(TableState next) {
        for (Version version : versions) {
            Version.Stage stage = next.version(version.id()).orElse(version).stage();
            if (!version.stage().mayBecome(stage)) {
                throw new FastLoadException(
                        ErrorCode.TABLE_BUSY,
                        "another command switched to or from version " + version.id() + " of " + name
                                + " meanwhile. Nothing was changed");
            }
        }
    }

    private void requireUnmoved(VersionId from, Optional<VersionId> target, VersionId to) {
        if (!isLive(from) || !target.equals(Optional.of(to))) {
            throw new FastLoadException(
                    ErrorCode.TABLE_BUSY, "another command switched " + name + " meanwhile. Nothing was rolled back");
        }
    }

    private List<String> marking(String... contents) {
        return Stream.concat(Stream.of(contents), bad.stream())
                .filter(content -> !content.isEmpty())
                .distinct()
                .limit(BAD_KEPT)
                .toList();
    }

    TableState remove(VersionId id) {
        checkArgument(!isLive(id), "%s is live", id);
        return with(
                        versions.stream()
                                .filter(version -> !version.id().equals(id))
                                .toList(),
                        served.stream().filter(other -> !other.equals(id)).toList(),
                        bad)
                .sendingTo(sinks.map(sink -> sink.versions().contains(id) ? sink.lose() : sink));
    }

    TableState holding(@Nullable Hold next) {
        return new TableState(name, keyPattern, versions, served, next, retention, bad, sinks);
    }

    TableState retaining(Retention next) {
        return new TableState(name, keyPattern, versions, served, hold, next, bad, sinks);
    }

    TableState sendingTo(Sinks next) {
        return new TableState(name, keyPattern, versions, served, hold, retention, bad, next);
    }

    /** Notes when each sink fell behind. */
    TableState stamped(Instant now) {
        return sinks.list().isEmpty() ? this : sendingTo(sinks.map(sink -> sink.stamped(live(), now)));
    }

    private TableState with(List<Version> kept, List<VersionId> way, List<String> marks) {
        KeyPattern keys = kept.stream()
                .filter(version -> way.isEmpty() || version.id().equals(way.get(0)))
                .findFirst()
                .map(Version::keyPattern)
                .orElse(keyPattern);
        return new TableState(name, keys, kept, way, hold, retention, marks, sinks);
    }
}
