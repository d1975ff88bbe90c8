package io.fastload.cli.config;

import com.google.common.base.Suppliers;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.cli.terminal.Units;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.Tls;
import io.fastload.ingest.access.internal.SecretFile;
import io.fastload.ingest.disk.DiskLimits;
import io.fastload.mr.hadoop.HadoopSettings;
import io.fastload.rules.type.Column;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.Store;
import io.fastload.sst.internal.storages.Storages;
import io.fastload.sst.internal.store.Capability;
import io.fastload.sst.internal.stores.Stores;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a site file. */
public final class SiteFile {
    private SiteFile() {}

    public static SiteSettings read(Path path, Path home) {
        return read(new YamlFile(path), home);
    }

    static SiteSettings read(YamlFile file, Path home) {
        SiteSettings embedded = SiteSettings.embedded(home);
        Section top = file.read(
                "repository",
                "store",
                "hive",
                "kerberos",
                "yarn",
                "engine",
                "s3",
                "catalogs",
                "teams",
                "sites",
                "token_file",
                "redis",
                "tls",
                "agent",
                "nodes",
                "collect",
                "console",
                "webhooks",
                "sinks");
        boolean noNodes = top.find("nodes")
                .filter(given -> !given.isList()
                        && !given.isMap()
                        && !given.isEmpty()
                        && Column.fold(given.text()).equals("none"))
                .isPresent();
        Optional<NodesSection> nodes =
                top.find("nodes").filter(given -> !noNodes).map(NodesSection::new);
        if (top.find("token_file").isEmpty()) {
            nodes.ifPresent(NodesSection::requireLoopback);
        }

        Optional<Setting> named = top.find("store");
        Store store = named.map(setting -> setting.choice(Store.class)).orElse(embedded.store());
        if (nodes.isEmpty()) {
            Stores.of(store).refusal(Capability.SERVED_BY_AGENT, "store").ifPresent(reason -> {
                throw named.orElseThrow().wrong(reason);
            });
        }
        nodes.ifPresent(section -> section.requireFitFor(Stores.of(store)));
        Optional<Setting> password =
                top.find("redis").map(redis -> redis.section("password_file").require("password_file"));
        return new SiteSettings(
                top.find("repository").map(SiteFile::repository).orElse(embedded.repository()),
                top.find("hive").map(HiveSection::read).orElse(null),
                top.find("kerberos").map(SiteFile::keytab).orElse(null),
                secret(top.find("token_file")),
                secret(password),
                top.find("tls").map(SiteFile::tls).orElse(null),
                top.find("agent").map(agent -> limits(agent, embedded.limits())).orElse(embedded.limits()),
                noNodes
                        ? new RoutingTable(1, List.of(Route.NONE))
                        : nodes.map(NodesSection::routing).orElse(embedded.routing()),
                nodes.map(NodesSection::folders).orElse(embedded.folders()),
                ConsoleSettings.read(top),
                new SiteSettings.StoreSettings(
                        store,
                        () -> password.map(SiteFile::secretText).orElse(""),
                        top.find("sinks").map(SinksSection::ofSite).orElse(Map.of())),
                CollectSettings.read(top, embedded.collect()),
                PlatformSections.read(top));
    }

    private static String repository(Setting setting) {
        String location = setting.locate(setting.text());
        if (Storages.isRemote(location)) {
            return location;
        }
        if (!location.matches("(?s)(file:)?/(//)?[^/].*")) {
            throw setting.wrong(
                    "the repository is a local folder, on HDFS or in s3a://. Other file systems cannot create a file only if it is absent, which commits need");
        }
        return setting.resolve(location.replaceFirst("^file:", "")).toString();
    }

    private static HadoopSettings.Keytab keytab(Setting setting) {
        Section kerberos = setting.section("principal", "keytab");

        return new HadoopSettings.Keytab(
                kerberos.require("principal").text(),
                kerberos.require("keytab").file().toString());
    }

    private static Tls tls(Setting setting) {
        Section tls = setting.section("certificate", "key", "ca");
        return new Tls(
                tls.require("certificate").file(),
                tls.require("key").file(),
                tls.find("ca").map(Setting::file).orElse(null));
    }

    private static DiskLimits limits(Setting setting, DiskLimits defaults) {
        Section agent = setting.section("download_rate", "cache", "min_free", "scrub_rate");
        return new DiskLimits(
                agent.find("download_rate").map(SiteFile::rate).orElse(defaults.downloadRate()),
                agent.find("cache")
                        .map(cache -> bytes(cache, cache.parsed(Quantities::bytes), 1_000_000))
                        .orElse(defaults.cacheBytes()),
                agent.find("min_free")
                        .map(free -> free.parsed(Quantities::bytes))
                        .orElse(defaults.minFree()),
                agent.find("scrub_rate").map(SiteFile::rate).orElse(defaults.scrubRate()));
    }

    static long rate(Setting rate) {
        return bytes(rate, rate.parsed(Quantities::bytesPerSecond), 1000);
    }

    /** So small a size has most likely lost its unit. */
    static long bytes(Setting setting, long bytes, long least) {
        if (bytes < least) {
            throw setting.wrong(
                    setting.label() + " is at least " + Units.bytes(least) + ". Give it a unit, as in 200MB");
        }
        return bytes;
    }

    /** While files of the same name with .old or .new at its end exist, their secrets are accepted too. */
    static Supplier<Secret> secret(Optional<Setting> file) {
        return Suppliers.memoize(() -> file.map(setting -> Stream.of(".old", ".new")
                        .map(ending -> Path.of(setting.file() + ending))
                        .filter(Files::exists)
                        .map(other -> new Secret(secretText(setting, other)))
                        .reduce(new Secret(secretText(setting)), Secret::or))
                .orElse(Secret.NONE));
    }

    static String secretText(Setting setting) {
        return secretText(setting, setting.file());
    }

    private static String secretText(Setting setting, Path file) {
        try {
            String text = SecretFile.read(file);
            if (text.isEmpty()) {
                throw setting.wrong("the file that " + setting.label() + " names is empty");
            }
            return text;
        } catch (IOException e) {
            // The value is not shown: it may be the secret itself, put there by mistake.
            throw setting.wrong("cannot read the file that " + setting.label() + " names: "
                    + FastLoadException.describe(e).replace(setting.file().toString(), "it"));
        }
    }
}
