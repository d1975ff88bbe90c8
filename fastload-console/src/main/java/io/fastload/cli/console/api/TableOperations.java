package io.fastload.cli.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.Refusal;
import io.fastload.cli.console.schedule.Processes;
import io.fastload.cli.console.views.Tables;
import io.fastload.cli.internal.operations.KeyLookup;
import io.fastload.cli.internal.operations.Verification;
import io.fastload.cli.internal.operations.VersionDiff;
import io.fastload.cli.internal.sites.AllSites;
import io.fastload.cli.site.Site;
import io.fastload.rules.Spelling;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.log.TableState;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tables and nodes. What reads or changes a version is the operation that the command of that name calls. */
public record TableOperations(Site site, Tables tables, Processes processes) {
    private static final int MEMBERS_SHOWN = 1000;
    private static final int MOST_AT_ONCE = 4;

    public Map<String, Operation> all() {
        // Apart, so that slow reads never keep out a rollback.
        Places reads = new Places(MOST_AT_ONCE, "reads of versions");
        Places changes = new Places(MOST_AT_ONCE, "changes of tables");
        return ImmutableMap.<String, Operation>builder()
                .put(
                        "listTables",
                        call -> Map.of(
                                "tables",
                                tables.overview().stream()
                                        .filter(table -> call.sees(table.table()))
                                        .toList()))
                .put(
                        "getTable",
                        call -> tables.find(nameOf(call)).orElseThrow(() -> Refusal.notFound("table " + nameOf(call))))
                .put(
                        "listLoads",
                        call -> tables.trend(
                                nameOf(call),
                                call.text("mode").equals("merge"),
                                call.find("column").orElse(null),
                                call.number("limit")))
                .put("getKey", reads.limit(this::lookUp))
                .put(
                        "diff",
                        reads.limit(call -> site.as(
                                call.by(),
                                own -> VersionDiff.of(
                                                own.repository(),
                                                stateOf(site, call),
                                                List.of(call.text("from"), call.text("to")),
                                                VersionDiff.USUAL_EXAMPLES)
                                        .json())))
                .put(
                        "verify",
                        reads.limit(call -> site.as(call.by(), own -> Verification.of(own, stateOf(site, call)))))
                .putAll(Maps.transformValues(new TableChanges(site).all(), changes::limit))
                .put(
                        "getCluster",
                        call -> call.team() == null
                                ? tables.cluster()
                                : tables.cluster().only(call::sees))
                .put("listSites", reads.limit(call -> new AllSites(site).standing(List.of(nameOf(call)))))
                .put(
                        "metrics",
                        call -> new Operation.Download("", "text/plain; version=0.0.4", tables.metrics(call.team())))
                .buildOrThrow();
    }

    static TableState stateOf(Site site, Call call) {
        return site.state().table(nameOf(call)).orElseThrow(() -> Refusal.notFound("version of table " + nameOf(call)));
    }

    static TableName nameOf(Call call) {
        return call.parsed("table", TableName::new).orElseThrow();
    }

    private Object lookUp(Call call) {
        TableState table = stateOf(site, call);
        byte[] key = call.text("key").getBytes(UTF_8);
        Optional<String> version = call.find("version");
        if (version.isPresent() && table.version(new VersionId(version.get())).isEmpty()) {
            throw Refusal.notFound("version " + version.get() + " of " + table.name());
        }
        Refusal absent = Refusal.notFound("key " + Spelling.quote(call.text("key")) + " in " + table.name()
                + ", whose keys are " + table.keyPattern());
        if (version.isEmpty() && (table.live().isEmpty() || !table.owns(key))) {
            throw absent;
        }
        if (call.team() != null
                && site.state().tables().stream().anyMatch(other -> !call.sees(other.name()) && other.owns(key))) {
            throw Refusal.forbidden("a table of another team has a part of this key. Read it from a node");
        }
        try {
            return site.as(
                    call.by(),
                    own -> KeyLookup.of(own, key, version, MEMBERS_SHOWN).json());
        } catch (FastLoadException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? absent : e;
        }
    }
}
