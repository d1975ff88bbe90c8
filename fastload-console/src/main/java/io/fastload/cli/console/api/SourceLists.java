package io.fastload.cli.console.api;

import io.fastload.cli.console.http.Call;
import io.fastload.cli.console.http.Operation;
import io.fastload.cli.console.http.Refusal;
import io.fastload.cli.site.Site;
import io.fastload.ingest.access.internal.Team;
import io.fastload.mr.source.hive.HiveCatalog;
import io.fastload.mr.source.internal.lake.LakeCatalog;
import io.fastload.rules.RuleException;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What there is to pick from in Hive and in the site's catalogs. A team is shown only what it may read. */
record SourceLists(Site site) {
    Map<String, Operation> all() {
        return Map.of(
                "listDatabases", call -> Map.of("databases", databases(call, hive(), "")),
                "listHiveTables", call -> Map.of("tables", tables(call, hive(), "")),
                "listPartitions", call -> Map.of("partitions", partitions(call)),
                "listCatalogDatabases",
                        call -> Map.of("databases", databases(call, catalog(call), call.text("catalog") + ".")),
                "listCatalogTables", call -> Map.of("tables", tables(call, catalog(call), call.text("catalog") + ".")));
    }

    /** @param qualifier what a team's sources have before the name of one of these databases */
    private List<String> databases(Call call, LakeCatalog catalog, String qualifier) {
        return catalog.databases(site.hadoop()).stream()
                .filter(database -> mayRead(call, team -> team.mayReadIn(qualifier + database)))
                .toList();
    }

    private List<String> tables(Call call, LakeCatalog catalog, String qualifier) {
        String database = call.text("database");
        if (!mayRead(call, team -> team.mayReadIn(qualifier + database))) {
            throw Refusal.notFound("database " + Spelling.quote(database));
        }
        try {
            return catalog.tables(database, site.hadoop()).stream()
                    .filter(table -> mayRead(call, team -> team.mayRead(qualifier + database + "." + table)))
                    .toList();
        } catch (RuleException e) {
            throw new FastLoadException(Fault.USAGE, e.problem(), e);
        }
    }

    private Map<String, List<String>> partitions(Call call) {
        String table = call.text("database") + "." + call.text("name");
        if (!mayRead(call, team -> team.mayRead(table))) {
            throw Refusal.notFound("Hive table " + Spelling.quote(table));
        }
        return hive().partitions(table);
    }

    private LakeCatalog catalog(Call call) {
        String name = call.text("catalog");
        return Optional.ofNullable(site.settings().platform().catalogs().get(Column.fold(name)))
                .filter(known -> mayRead(call, team -> team.mayReadIn(name)))
                .orElseThrow(() -> Refusal.notFound("catalog " + Spelling.quote(name)))
                .get();
    }

    private static boolean mayRead(Call call, Predicate<Team> test) {
        return call.team() == null || test.test(call.team());
    }

    private HiveCatalog hive() {
        return new HiveCatalog(site.hive());
    }
}
