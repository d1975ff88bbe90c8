package io.fastload.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import io.fastload.cli.config.Checks;
import io.fastload.cli.config.ColumnLimits;
import io.fastload.cli.config.Limit;
import io.fastload.cli.terminal.Units;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.layout.Index;
import io.fastload.sst.log.Version;
import io.fastload.sst.manifest.Accounting;
import io.fastload.sst.manifest.ColumnProfile;
import io.fastload.sst.manifest.KeyChanges;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.Origin;
import io.fastload.sst.manifest.Written;
import io.fastload.sst.routing.SlotSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job's checks, which a version must pass before it goes live. Each gives the reasons to refuse it, with both figures. */
final class VersionChecks {
    private static final int BAD_ROWS_SHOWN = 5;
    private static final int FIELDS_SHOWN = 3;

    /**
     * The version that a new one is compared with.
     *
     * @param manifest null if it is corrupt
     */
    record Baseline(Version version, @Nullable Manifest manifest) {
        Optional<Long> keys() {
            return version.keyCount(manifest);
        }
    }

    /** A reason to refuse the version. */
    record Objection(ErrorCode code, String reason) {
        static Objection failed(String reason) {
            return new Objection(ErrorCode.CHECK_FAILED, reason);
        }

        static Objection changed(String reason) {
            return new Objection(ErrorCode.FIELDS_CHANGED, reason);
        }
    }

    private final Checks checks;
    private final Manifest manifest;
    private final Accounting rows;
    private final Optional<Baseline> baseline;

    VersionChecks(Checks checks, Manifest manifest, Optional<Baseline> baseline) {
        this.checks = checks;
        this.manifest = manifest;
        this.baseline = baseline;
        rows = manifest.accounting();
    }

    /** All that can be checked before a node has the version. */
    List<Objection> beforeNodes(Predicate<byte[]> hasKey) {
        List<Objection> objections = new ArrayList<>(ofRows());
        if (checks.maxBytes() != null && manifest.bytes() > checks.maxBytes()) {
            objections.add(Objection.failed("the version has " + Units.count(manifest.bytes(), "byte")
                    + ", and checks.max_bytes is " + Units.count(checks.maxBytes())));
        }
        objections.addAll(ofChanges());
        checks.ofValues()
                .columns()
                .forEach(limits -> ofColumn(limits).forEach(reason -> objections.add(Objection.failed(reason))));
        List<String> absent = checks.mustHaveKeys().stream()
                .filter(key -> Stream.of(
                                key,
                                manifest.keyPattern().prefix()
                                        + key
                                        + manifest.keyPattern().suffix())
                        .noneMatch(spelled -> hasKey.test(spelled.getBytes(UTF_8))))
                .map(Spelling::quote)
                .toList();
        if (!absent.isEmpty()) {
            objections.add(Objection.failed("the version lacks " + absent.size() + " of the "
                    + checks.mustHaveKeys().size() + " in checks.must_have_keys: " + String.join(", ", absent)));
        }
        if (!checks.allowFieldChanges() && rows.keys() > 0) {
            baseline.map(Baseline::manifest)
                    .ifPresent(before -> objections.addAll(ofFields(before.origin(), manifest.origin())));
        }
        if (!checks.allowFieldChanges()) {
            baseline.ifPresent(before ->
                    objections.addAll(ofIndexes(before.version().traits().indexes())));
        }
        if (baseline.isPresent() && baseline.get().manifest() == null) {
            objections.add(new Objection(
                    ErrorCode.VERSION_DAMAGED,
                    "the live version's manifest.json is corrupt, so nothing can be compared with it"));
        }
        baseline.map(Baseline::manifest)
                .filter(before -> !before.merge() && !manifest.merge())
                .map(before -> before.accounting().members())
                .ifPresent(before -> objections.addAll(ofMembers(before)));
        manifest.keysIn(SlotSet.ALL).ifPresent(keys -> objections.addAll(ofSize(keys)));
        return objections;
    }

    /** The checks that need the version's number of keys. Only the nodes can count those of one with layers. */
    List<Objection> ofSize(long after) {
        if (!Stores.of(manifest.store()).can(Capability.WHOLE_TABLE)) {
            return List.of();
        }
        long before = keysBefore();
        // A fold drops expired keys too, and that is no fault of the merge.
        long lost = manifest.merge() ? Math.min(before - after, rows.deletes()) : before - after;

        if (checks.maxShrink().isExceeded(lost, before)) {
            return List.of(Objection.failed(shrinking(before, after, "key")));
        }
        if (before > 0 && checks.maxGrowth() != null && checks.maxGrowth().isExceeded(after - before, before)) {
            return List.of(Objection.failed("the table would grow" + figures(before, after, "key")
                    + ", and checks.max_growth is " + checks.maxGrowth()));
        }
        return List.of();
    }

    /** Null if they are not known. A reused build may have been compared with a version that has since been replaced. */
    @Nullable
    KeyChanges changes() {
        VersionId before = baseline.map(known -> known.version().id()).orElse(null);
        return manifest.version().equals(before)
                ? KeyChanges.NONE
                : manifest.written().changesFrom(before);
    }

    private List<String> ofColumn(ColumnLimits limits) {
        Double meanBefore = baseline.map(Baseline::manifest)
                .filter(before -> !manifest.merge())
                .map(before -> before.written().baseMeans().get(Column.fold(limits.column())))
                .orElse(null);
        return ColumnProfile.find(manifest.written().profile(), limits.column())
                .map(found -> new ColumnCheck(limits, found, meanBefore).reasons())
                .orElse(
                        rows.rowsRead() == 0
                                ? List.of()
                                : List.of("the version has no profile of column " + Spelling.printable(limits.column())
                                        + " for checks.columns. To make one, add --rebuild"));
    }

    private List<Objection> ofChanges() {
        Limit limit = checks.maxChanged();
        KeyChanges changes = changes();
        if (limit == null
                || baseline.isEmpty()
                || (changes != null && !limit.isExceeded(changes.changed(), keysBefore()))) {
            return List.of();
        }
        if (changes != null) {
            return List.of(Objection.failed("the values of " + Units.count(changes.changed(), "key") + " of "
                    + Units.count(keysBefore()) + " would change, and checks.max_changed is " + limit));
        }
        Written written = manifest.written();
        boolean tried = baseline.get().version().id().equals(written.comparedWith());
        return List.of(Objection.failed(
                "the version could not be compared with the live one, and checks.max_changed is " + limit
                        + (tried
                                ? ". The live version may be damaged: see fastload verify " + manifest.table()
                                : ". To compare again, add --rebuild")));
    }

    /** Half of an export of lists may still have all their keys. */
    private List<Objection> ofMembers(long before) {
        Long after = rows.members();
        return after != null && checks.maxShrink().isExceeded(before - after, before)
                ? List.of(Objection.failed(shrinking(before, after, "member")))
                : List.of();
    }

    private String shrinking(long before, long after, String unit) {
        return "the table would shrink" + figures(before, after, unit) + ", and checks.max_shrink is "
                + checks.maxShrink();
    }

    private static String figures(long before, long after, String unit) {
        return " from " + Units.count(before, unit) + " to " + Units.count(after);
    }

    private List<Objection> ofRows() {
        List<Objection> objections = new ArrayList<>();
        if (checks.maxBadRows().isExceeded(rows.rowsRejected(), rows.rowsRead())) {
            objections.add(new Objection(
                    ErrorCode.BAD_ROWS,
                    Units.count(rows.rowsRejected(), "bad row") + " in " + Units.count(rows.rowsRead())
                            + ", and checks.max_bad_rows is " + checks.maxBadRows()
                            + rows.badRows().stream()
                                    .limit(BAD_ROWS_SHOWN)
                                    .map(row -> "\n  " + row)
                                    .collect(joining())));
        }
        long good = rows.rowsRead() - rows.rowsRejected();
        if (good < checks.minRows()) {
            objections.add(Objection.failed(Units.count(good, "good row")
                    + (rows.rowsFiltered() > 0
                            ? " after source.where left out " + Units.count(rows.rowsFiltered())
                            : "")
                    + ", and checks.min_rows is " + Units.count(checks.minRows())));
        }
        if (checks.maxDeletes() != null && checks.maxDeletes().isExceeded(rows.deletes(), keysBefore())) {
            objections.add(Objection.failed(Units.count(rows.deletes(), "delete")
                    + (!Stores.of(manifest.store()).can(Capability.WHOLE_TABLE)
                            ? ""
                            : " in a table of " + Units.count(keysBefore(), "key"))
                    + ", and checks.max_deletes is " + checks.maxDeletes()));
        }
        checks.maxNull().forEach((column, limit) -> {
            long nulls = rows.nulls().getOrDefault(column, 0L);
            if (limit.isExceeded(nulls, good - rows.deletes())) {
                objections.add(Objection.failed(
                        "column " + Spelling.printable(column) + " is NULL in " + Units.count(nulls, "row") + " of "
                                + Units.count(good - rows.deletes()) + ", and checks.max_null is " + limit));
            }
        });
        return objections;
    }

    private List<Objection> ofIndexes(List<Index> before) {
        return before.stream()
                .filter(index -> !manifest.indexList().contains(index))
                .map(index -> "index " + index.name()
                        + (manifest.indexList().stream()
                                        .anyMatch(other -> other.name().equals(index.name()))
                                ? " would change its prefix or its type"
                                : " would vanish")
                        + ". If clients are ready for that, set checks.allow_field_changes")
                .map(Objection::changed)
                .toList();
    }

    private List<Objection> ofFields(Origin before, Origin after) {
        List<String> changes = new ArrayList<>();
        if (!shapeOf(before).equals(shapeOf(after))) {
            changes.add("the values would change from " + shapeOf(before) + " to " + shapeOf(after));
        } else if (before.fields() != null && after.fields() != null) {
            Map<String, String> types = after.fields().stream().collect(toMap(Origin.Field::name, Origin.Field::type));
            for (Origin.Field field : before.fields()) {
                String type = types.get(field.name());
                if (!field.type().equals(type)) {
                    changes.add("field " + Spelling.quote(field.name())
                            + (type == null ? " would vanish" : " would change from " + field.type() + " to " + type));
                }
            }
        }
        return changes.isEmpty()
                ? List.of()
                : List.of(Objection.changed(String.join(", and ", Iterables.limit(changes, FIELDS_SHOWN))
                        + (changes.size() > FIELDS_SHOWN
                                ? ", and " + Units.count(changes.size() - FIELDS_SHOWN) + " more would vanish or change"
                                : "")
                        + (manifest.merge() ? ". A merge replaces each of its keys' values whole" : "")
                        + ". If clients are ready for that, set checks.allow_field_changes"));
    }

    private static String shapeOf(Origin origin) {
        return Ascii.toLowerCase(origin.rules().path("shape").asText());
    }

    private long keysBefore() {
        return baseline.flatMap(Baseline::keys).orElse(0L);
    }
}
