package io.fastload.cli.config;

import io.fastload.cli.internal.site.Stage;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.rules.mapping.RuleSpec;
import io.fastload.rules.template.Variables;
import io.fastload.rules.type.Column;
import io.fastload.sst.TableName;
import io.fastload.sst.file.Compression;
import io.fastload.sst.layout.KeyPattern;
import io.fastload.sst.log.Retention;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a job file. */
public final class JobFile {
    private static final int MOST_VERSIONS = 1000;

    private JobFile() {}

    public static Job read(Path path, Variables variables) {
        return read(new YamlFile(path), variables);
    }

    /** A job that is kept in the repository, or is being written. */
    public static Job parse(String name, String yaml, Variables variables) {
        return read(new YamlFile(name, yaml), variables);
    }

    /** A file's job, with another text in its place. */
    public static Job parseAs(Path path, String yaml, Variables variables) {
        return read(new YamlFile(path, yaml), variables);
    }

    /** Of a job that may be wrong or unfinished elsewhere. */
    public static Optional<Schedule> scheduleOf(String yaml) {
        return new YamlFile("the job", yaml)
                .top().entries().stream()
                        .filter(setting -> Column.fold(setting.name()).equals("schedule"))
                        .findFirst()
                        .map(Schedule::read);
    }

    static Job read(YamlFile file, Variables variables) {
        Section top = file.read(
                "table",
                "source",
                "key",
                "value",
                "indexes",
                "duplicates",
                "checks",
                "prefix",
                "suffix",
                "mode",
                "delete_when",
                "ttl",
                "compression",
                "keep_versions",
                "keep_for",
                "schedule",
                "notify",
                "share_keys",
                "sinks",
                "rollout");
        TableName table = top.require("table").parsed(TableName::new);
        SourceSection source = new SourceSection(top.require("source"), variables);
        Job.Mode mode =
                top.find("mode").map(setting -> setting.choice(Job.Mode.class)).orElse(Job.Mode.REPLACE);
        if (mode != Job.Mode.MERGE) {
            top.forbid(
                    "is for a job with mode: merge. To leave rows out of a full load, use source.where", "delete_when");
        }
        Checks checks =
                top.find("checks").map(setting -> Checks.read(setting, mode)).orElse(Checks.defaults(mode));
        if (mode == Job.Mode.MERGE) {
            top.forbid(
                    "cannot go with mode: merge, which does not see the rows that it replaces, and so could not take them out of an index. Load the whole table, into FastLoad's own nodes",
                    "indexes");
        }
        KeyPattern keys = new KeyPattern(
                top.find("prefix")
                        .map(JobFile::affix)
                        .orElse(KeyPattern.defaultFor(table).prefix()),
                top.find("suffix").map(JobFile::affix).orElse(""));
        RuleSpec rules = rules(
                top,
                source,
                checks,
                top.find("indexes")
                        .map(indexes -> IndexesSection.read(indexes, table, keys))
                        .orElse(List.of()));
        Job job = new Job(
                file,
                table,
                source.spec(),
                source.isDated(),
                rules,
                keys,
                mode,
                top.find("ttl").map(JobFile::ttl).orElse(null),
                top.find("compression")
                        .map(setting -> setting.choice(Compression.class))
                        .orElse(Compression.LZ4),
                retention(top, mode).orElse(null),
                checks,
                source.isHourly(),
                top.find("schedule").map(Schedule::read).orElse(null),
                top.find("notify").stream()
                        .flatMap(names -> names.items().stream())
                        .map(JobFile::webhook)
                        .distinct()
                        .toList(),
                top.find("sinks").map(SinksSection::ofJob).orElse(List.of()),
                top.find("rollout").map(JobFile::rollout).orElse(List.of()));
        // Parses the templates and the conditions, before anything is connected to.
        job.applying(rules::namedColumns);
        return job;
    }

    private static RuleSpec rules(Section top, SourceSection source, Checks checks, List<RuleSpec.IndexSpec> indexes) {
        String key = top.require("key").text();
        if (key.isEmpty() || key.endsWith("\n")) {
            throw top.require("key")
                    .wrong(
                            key.isEmpty()
                                    ? "key needs a value"
                                    : "the key ends in a line break. Write it on one line, in quotes");
        }
        ValueSection value = ValueSection.read(top.require("value"));
        Optional<RuleSpec.Winner> winner = top.find("duplicates").flatMap(JobFile::winner);
        boolean sharesKeys = top.find("share_keys").map(Setting::flag).orElse(false);
        if (sharesKeys && value.shape() != RuleSpec.Shape.HASH) {
            top.forbid("is for a hash, to which each table adds its own fields", "share_keys");
        }
        if (value.gather() != null) {
            top.forbid(
                    "lead to one row each, and a key of a list, set or zset has many. Load the other way round as a table of its own",
                    "indexes");
        }
        if (value.gather() != null
                && value.shape() != RuleSpec.Shape.ZSET
                && winner.isPresent()
                && top.find("delete_when").isEmpty()) {
            top.forbid(
                    "has nothing to decide: a list or set gathers all rows of a key. To keep only some, use value.order_by and value.limit",
                    "duplicates");
        }
        return new RuleSpec(
                key,
                value.shape(),
                value.text(),
                value.fields(),
                winner.orElse(null),
                source.where().orElse(null),
                top.find("delete_when").map(Setting::text).orElse(null),
                List.copyOf(checks.maxNull().keySet()),
                value.gather(),
                indexes,
                new RuleSpec.ValueOptions(value.message(), sharesKeys));
    }

    private static List<Stage> rollout(Setting setting) {
        Map<String, Stage> stages = new LinkedHashMap<>();
        for (Setting item : setting.isEmptyList() ? List.<Setting>of() : setting.items()) {
            Optional<Section> section = item.isMap() ? Optional.of(item.section("site", "after")) : Optional.empty();
            String site = Column.fold(
                    section.map(stage -> stage.require("site")).orElse(item).text());
            if (stages.put(
                            site,
                            new Stage(
                                    site,
                                    section.flatMap(stage -> stage.find("after"))
                                            .map(after -> after.parsed(Quantities::time))
                                            .orElse(Duration.ZERO)))
                    != null) {
                throw item.wrong("a rollout names each site once");
            }
        }
        return List.copyOf(stages.values());
    }

    static String webhook(Setting name) {
        if (name.text().contains("://")) {
            throw name.wrong("notify takes the name of a webhook. Its URL belongs in the site file, under webhooks");
        }
        return Column.fold(name.text());
    }

    static String affix(Setting setting) {
        if (setting.isEmpty() || setting.isNull()) {
            throw setting.wrong(setting.label() + " needs a value. For none, write \"\"");
        }
        if (setting.text().contains("${") || setting.text().contains("\n")) {
            throw setting.wrong(
                    setting.label() + " is plain text on one line, the same for every key. Columns belong in the key");
        }
        return setting.text();
    }

    private static Duration ttl(Setting setting) {
        Duration ttl = setting.parsed(Quantities::time);
        if (ttl.toSeconds() < 1) {
            throw setting.wrong("ttl is at least 1s. For keys that never expire, leave it out");
        }
        return ttl;
    }

    /** A merge that says nothing leaves it to the table's full load. */
    private static Optional<Retention> retention(Section top, Job.Mode mode) {
        Optional<Setting> versions = top.find("keep_versions");
        Optional<Duration> time = top.find("keep_for").map(setting -> setting.parsed(Quantities::time));
        if (versions.isPresent()
                && (versions.get().count() < 1 || versions.get().count() > MOST_VERSIONS)) {
            throw versions.get().wrong("keep_versions is from 1, for the live version alone, to " + MOST_VERSIONS);
        }
        return mode == Job.Mode.MERGE && versions.isEmpty() && time.isEmpty()
                ? Optional.empty()
                : Optional.of(new Retention(
                        versions.map(setting -> (int) setting.count()).orElse(Retention.DEFAULT.versions()),
                        time.map(Duration::toSeconds).orElse(0L)));
    }

    private static Optional<RuleSpec.Winner> winner(Setting duplicates) {
        if (!duplicates.isMap()) {
            if (Column.fold(duplicates.text()).equals("fail")) {
                return Optional.empty();
            }
            throw duplicates.wrong("duplicates is fail, or {keep: highest, by: COLUMN}, or the same with lowest");
        }
        Section section = duplicates.section("keep", "by");
        return Optional.of(new RuleSpec.Winner(
                section.require("keep").choice(RuleSpec.Keep.class),
                section.require("by").text()));
    }
}
