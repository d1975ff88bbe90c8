package io.fastload.cli.config;

import static java.util.stream.Collectors.toSet;

import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.collect.CollectorSettings;
import io.fastload.collect.registry.Env;
import io.fastload.rules.Spelling;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Fault;
import io.fastload.sst.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a site file says of its collectors.
 *
 * @param warehouse null if the site has its own repository, and names no warehouse
 */
public record CollectSettings(
        @Nullable String warehouse,
        Duration grace,
        Duration flush,
        long spoolBytes,
        long quarantineBytes,
        Map<String, Team> groups) {
    private static final String USUAL = "default";
    private static final long LEAST_BYTES = 1_000_000;
    private static final Duration LONGEST_GRACE = Duration.ofHours(24);

    /**
     * A group of collectors.
     *
     * @param topics by name; empty for all
     */
    public record Team(String database, Set<String> topics) {
        public boolean takes(String topic) {
            return topics.isEmpty() || topics.contains(topic);
        }

        public String databaseIn(Env env) {
            return env == Env.PROD ? database : database + "_test";
        }
    }

    static CollectSettings usual(@Nullable String warehouse) {
        return new CollectSettings(
                warehouse,
                Duration.ofMinutes(5),
                Duration.ofMinutes(1),
                4_000_000_000L,
                250_000_000,
                Map.of(USUAL, new Team(USUAL, Set.of())));
    }

    static CollectSettings read(Section top, CollectSettings embedded) {
        CollectSettings usual = top.find("repository").isPresent() ? usual(null) : embedded;
        if (top.find("collect").isEmpty()) {
            return usual;
        }
        Section collect = section(top.require("collect"));
        String database = collect.find("database").map(TopicFile::name).orElse(USUAL);
        return new CollectSettings(
                collect.find("warehouse").map(CollectSettings::warehouse).orElse(usual.warehouse),
                collect.find("grace")
                        .map(grace -> time(grace, Duration.ZERO, LONGEST_GRACE))
                        .orElse(usual.grace),
                collect.find("flush")
                        .map(flush -> time(flush, Duration.ofSeconds(1), Duration.ofHours(1)))
                        .orElse(usual.flush),
                collect.find("spool")
                        .map(size -> SiteFile.bytes(size, size.parsed(Quantities::bytes), LEAST_BYTES))
                        .orElse(usual.spoolBytes),
                collect.find("quarantine")
                        .map(size -> SiteFile.bytes(size, size.parsed(Quantities::bytes), LEAST_BYTES))
                        .orElse(usual.quarantineBytes),
                collect.find("groups")
                        .map(groups -> groups(groups, database))
                        .orElse(Map.of(USUAL, new Team(database, Set.of()))));
    }

    static Section section(Setting collect) {
        return collect.section("warehouse", "database", "grace", "flush", "spool", "quarantine", "groups", "senders");
    }

    public CollectorSettings of(Path folder, Env env, String group) {
        Team team = groups.get(group);
        if (team == null) {
            throw new FastLoadException(Fault.USAGE, Spelling.unknown("group", group, groups.keySet()));
        }
        if (warehouse == null) {
            throw new FastLoadException(
                    Fault.USAGE,
                    "the site file needs collect.warehouse: the folder, shared by all collectors, in which their tables go");
        }
        return new CollectorSettings(
                folder,
                env,
                group,
                team::takes,
                warehouse,
                team.databaseIn(env),
                grace,
                flush,
                spoolBytes,
                quarantineBytes);
    }

    private static String warehouse(Setting setting) {
        String location = setting.locate(setting.text());
        if (!location.matches("(?s)(hdfs:|viewfs:|file:)?/.*")) {
            throw setting.wrong(
                    "collect.warehouse is a local folder or on HDFS. In other file systems a file does not appear at once");
        }
        return location;
    }

    static Duration time(Setting setting, Duration least, Duration most) {
        Duration time = setting.parsed(Quantities::time);
        if (time.compareTo(least) < 0 || time.compareTo(most) > 0) {
            throw setting.wrong(setting.label() + " is from " + least.toSeconds() + "s to " + most.toHours() + "h");
        }
        return time;
    }

    private static Map<String, Team> groups(Setting setting, String database) {
        Map<String, Team> groups = new LinkedHashMap<>();
        for (Setting entry : setting.entries()) {
            if (!TableName.isValid(entry.name())) {
                throw entry.wrong("a group's name has up to 128 ASCII letters, digits, \"_\" and \"-\"");
            }
            Section group = entry.section("topics", "database");
            Team team = new Team(
                    group.find("database").map(TopicFile::name).orElse(database),
                    group.find("topics").stream()
                            .flatMap(topics -> topics.items().stream())
                            .map(TopicFile::name)
                            .collect(toSet()));
            groups.forEach((name, other) -> {
                if (other.database.equals(team.database)
                        && (other.topics.isEmpty()
                                || team.topics.isEmpty()
                                || !Collections.disjoint(other.topics, team.topics))) {
                    throw entry.wrong("groups " + name + " and " + entry.name()
                            + " take the same topics, so each needs a database of its own");
                }
            });
            groups.put(Column.fold(entry.name()), team);
        }
        if (groups.isEmpty()) {
            throw setting.wrong("collect.groups has no group");
        }
        return groups;
    }
}
