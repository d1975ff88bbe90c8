package io.fastload.cli.config;

import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.ingest.access.internal.Team;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.Store;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code teams} of a site file. */
final class TeamsSection {
    private TeamsSection() {}

    static List<Team> read(Setting all, Section top) {
        List<Team> teams = new ArrayList<>();
        // Sorted, so that whatever overlaps a pattern or a prefix is next to it.
        NavigableMap<String, String> tables = new TreeMap<>();
        NavigableMap<String, String> prefixes = new TreeMap<>();
        for (Setting entry : all.entries()) {
            Team team = team(entry, top);
            team.tables()
                    .forEach(pattern -> claim(
                            pattern.endsWith("*") ? pattern.substring(0, pattern.length() - 1) : pattern + "\0",
                            tables,
                            "tables",
                            team,
                            entry));
            team.prefixes().forEach(prefix -> claim(prefix, prefixes, "keys", team, entry));
            teams.add(team);
        }
        return List.copyOf(teams);
    }

    private static void claim(String start, NavigableMap<String, String> taken, String what, Team team, Setting entry) {
        Stream.concat(
                        IntStream.rangeClosed(0, start.length()).mapToObj(end -> taken.get(start.substring(0, end))),
                        taken.subMap(start, start + Character.MAX_VALUE).values().stream())
                .filter(owner -> owner != null && !owner.equals(team.name()))
                .findFirst()
                .ifPresent(owner -> {
                    throw entry.wrong("the teams " + owner + " and " + team.name() + " could have the same " + what
                            + ", such as " + Spelling.quote(start.replace("\0", "")));
                });
        taken.put(start, team.name());
    }

    private static Team team(Setting entry, Section top) {
        if (!entry.name().matches("[a-z0-9][a-z0-9_-]{0,63}") || entry.name().equals("default")) {
            throw entry.wrong("a team's name has up to 64 small letters, digits, _ and -, and is not default");
        }
        Section team =
                entry.section("tables", "token_file", "redis_password_file", "sources", "prefixes", "sinks", "quota");
        if (top.find("token_file").isEmpty()) {
            team.forbid("needs the site's token_file too. Without that, anyone may do anything", "token_file");
        }
        if (top.find("redis").isEmpty()) {
            team.forbid(
                    "needs the site's redis.password_file too. Without that, anyone may read anything",
                    "redis_password_file");
        }
        if (top.find("store")
                .filter(store -> !Stores.of(store.choice(Store.class)).can(Capability.SERVED_BY_AGENT))
                .isPresent()) {
            team.forbid("is for FastLoad's own nodes. This store's server has its own users", "redis_password_file");
        }
        List<String> tables = team.require("tables").items().stream()
                .map(table -> pattern(table, "[\\w-]+\\*?|\\*", "price_*"))
                .toList();
        Map<Boolean, List<Setting>> sources = itemsOf(team, "sources")
                .collect(Collectors.partitioningBy(source -> source.text().contains("/")));
        return new Team(
                entry.name(),
                tables,
                SiteFile.secret(team.find("token_file")),
                SiteFile.secret(team.find("redis_password_file")),
                sources.getOrDefault(false, List.of()).stream()
                        .map(table -> Column.fold(pattern(
                                table,
                                "([\\p{L}\\w-]+\\.)+([\\p{L}\\w-]+|[\\p{L}\\w-]*\\*)|[\\p{L}\\w-]*\\*",
                                "dw.price_*")))
                        .toList(),
                sources.getOrDefault(true, List.of()).stream()
                        .map(folder -> folder.locate(pattern(folder, "[^*]+", "a folder with no *")))
                        .toList(),
                team.find("prefixes").isPresent()
                        ? itemsOf(team, "prefixes")
                                .map(prefix -> pattern(prefix, "[^*]+\\*?|\\*", "price_*")
                                        .replace("*", ""))
                                .toList()
                        : tables.stream()
                                .flatMap(table -> table.endsWith("*")
                                        ? Stream.of(table.replace("*", ""))
                                        : Stream.of(table + ":", table + "."))
                                .toList(),
                itemsOf(team, "sinks").map(sink -> sinkOf(sink, top)).toList(),
                quota(team.find("quota").map(quota -> quota.section("bytes", "reads", "runs"))));
    }

    private static Stream<Setting> itemsOf(Section team, String name) {
        return team.find(name).filter(list -> !list.isEmptyList()).stream().flatMap(list -> list.items().stream());
    }

    private static String pattern(Setting setting, String form, String example) {
        if (!setting.text().matches(form)) {
            throw setting.wrong(setting.label() + " cannot have " + Spelling.quote(setting.text())
                    + ". A * goes only at the end of a name. It takes, for example, " + example);
        }
        return setting.text();
    }

    private static String sinkOf(Setting sink, Section top) {
        List<String> known = top.find("sinks").stream()
                .flatMap(all -> all.entries().stream())
                .map(each -> Column.fold(each.name()))
                .toList();
        if (!known.contains(Column.fold(sink.text()))) {
            throw sink.wrong(Spelling.unknown("sink", sink.text(), known));
        }
        return Column.fold(sink.text());
    }

    private static Team.Quota quota(Optional<Section> quota) {
        Function<String, Optional<Setting>> find = name -> quota.flatMap(section -> section.find(name));
        return new Team.Quota(
                find.apply("bytes")
                        .map(bytes -> SiteFile.bytes(bytes, bytes.parsed(Quantities::bytes), 1000))
                        .orElse(Team.Quota.UNLIMITED),
                find.apply("reads")
                        .map(SinksSection::rate)
                        .filter(rate -> rate > 0)
                        .orElse(Team.Quota.UNLIMITED),
                find.apply("runs").map(runs -> positive(runs, runs.count())).orElse(Team.Quota.UNLIMITED));
    }

    private static long positive(Setting setting, long number) {
        if (number < 1) {
            throw setting.wrong(setting.label() + " is at least 1. For no limit, leave it out");
        }
        return number;
    }
}
