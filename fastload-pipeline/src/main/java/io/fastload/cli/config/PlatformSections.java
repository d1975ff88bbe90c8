package io.fastload.cli.config;

import com.google.common.collect.ImmutableMap;
import io.fastload.cli.internal.site.OtherSite;
import io.fastload.cli.internal.site.Platform;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.Tls;
import io.fastload.ingest.access.internal.Team;
import io.fastload.mr.hadoop.internal.S3Access;
import io.fastload.mr.source.hive.HiveCatalog;
import io.fastload.mr.source.hive.HiveServer;
import io.fastload.mr.source.internal.lake.LakeCatalog;
import io.fastload.mr.source.internal.lake.LakeFormat;
import io.fastload.rules.type.Column;
import io.fastload.sst.TableName;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The {@code yarn}, {@code engine}, {@code s3}, {@code catalogs}, {@code sites} and {@code collect.senders} of a site file. */
final class PlatformSections {
    private enum Credentials {
        KEYS,
        INSTANCE
    }

    private PlatformSections() {}

    static Platform read(Section top) {
        List<Team> teams =
                top.find("teams").map(all -> TeamsSection.read(all, top)).orElse(List.of());
        return new Platform(
                top.find("yarn").map(PlatformSections::javaHome).orElse(null),
                top.find("engine").map(PlatformSections::engine).orElse(Map.of()),
                top.find("s3").map(PlatformSections::s3).orElse(null),
                top.find("catalogs").stream()
                        .flatMap(all -> all.entries().stream())
                        .collect(ImmutableMap.toImmutableMap(
                                each -> Column.fold(each.name()), PlatformSections::catalog)),
                () -> teams,
                top.find("sites").stream()
                        .flatMap(all -> all.entries().stream())
                        .map(PlatformSections::site)
                        .collect(ImmutableMap.toImmutableMap(OtherSite::name, site -> site)),
                top.find("collect")
                        .flatMap(collect -> CollectSettings.section(collect).find("senders"))
                        .map(PlatformSections::senders)
                        .orElse(Access.OPEN));
    }

    private static OtherSite site(Setting setting) {
        if (!TableName.isValid(setting.name()) || Column.fold(setting.name()).equals("home")) {
            throw setting.wrong("a site's name has letters, digits, _ and -, and is not home");
        }
        if (!setting.isMap()) {
            return new OtherSite(Column.fold(setting.name()), setting.file(), null, OtherSite.USUAL_RATE);
        }
        Section site = setting.section("file", "home", "rate");
        return new OtherSite(
                Column.fold(setting.name()),
                site.require("file").file(),
                site.find("home").map(Setting::file).orElse(null),
                site.find("rate").map(SiteFile::rate).orElse(OtherSite.USUAL_RATE));
    }

    private static Access senders(Setting setting) {
        Section senders = setting.section("token_file", "tls");
        return new Access(
                Secret.following(SiteFile.secret(senders.find("token_file"))),
                senders.find("tls")
                        .map(tls -> tls.section("certificate", "key"))
                        .map(tls -> new Tls(
                                tls.require("certificate").file(),
                                tls.require("key").file(),
                                null))
                        .orElse(null));
    }

    /** The folder is on the cluster's machines, so it need not be on this one. */
    private static String javaHome(Setting setting) {
        Setting home = setting.section("java_home").require("java_home");
        if (!home.text().matches("[/$]\\S*")) {
            throw home.wrong(
                    "yarn.java_home is the absolute path, without spaces, of Java 17 on the cluster's machines");
        }
        return home.text();
    }

    private static Map<String, String> engine(Setting setting) {
        if (!setting.isMap()) {
            if (!Column.fold(setting.text()).equals("mapreduce")) {
                throw setting.wrong(
                        "engine is mapreduce, or as in {spark: {home: /opt/spark, master: \"spark://HOST:7077\"}}");
            }
            return Map.of();
        }
        Section spark = setting.section("spark").require("spark").section("home", "master", "conf");
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("fastload.engine", "spark");
        settings.put("fastload.spark.home", spark.require("home").file().toString());
        spark.find("master").ifPresent(master -> settings.put("fastload.spark.master", master.text()));
        for (Setting each : spark.find("conf").map(Setting::entries).orElse(List.of())) {
            if (!each.name().startsWith("spark.")) {
                throw each.wrong("the name of a Spark setting starts with spark., as in spark.executor.memory");
            }
            settings.put("fastload.spark.conf." + each.name(), each.text());
        }
        return settings;
    }

    private static Supplier<S3Access> s3(Setting setting) {
        Section s3 = setting.section(
                "endpoint", "region", "path_style", "credentials", "access_key_file", "secret_key_file");
        URI endpoint = url(s3.require("endpoint"));
        String region = s3.require("region").text();
        boolean pathStyle = s3.find("path_style")
                .map(Setting::flag)
                .orElse(!endpoint.getHost().endsWith(".amazonaws.com"));
        if (s3.find("credentials").map(way -> way.choice(Credentials.class)).orElse(Credentials.KEYS)
                == Credentials.INSTANCE) {
            s3.forbid("is not used with credentials: instance", "access_key_file", "secret_key_file");
            return () -> new S3Access(endpoint, region, pathStyle, null);
        }
        Setting access = s3.require("access_key_file");
        Setting secret = s3.require("secret_key_file");
        return () -> new S3Access(
                endpoint,
                region,
                pathStyle,
                new S3Access.Keys(SiteFile.secretText(access), SiteFile.secretText(secret)));
    }

    private static Supplier<LakeCatalog> catalog(Setting setting) {
        if (!setting.name().matches("[\\w-]+")) {
            throw setting.wrong("a catalog's name has letters, digits, _ and -");
        }
        Section catalog = setting.section(
                "rest", "warehouse", "token_file", "credential_file", "metastore", "metastore_principal");
        if (catalog.oneOf("rest", "metastore").equals("metastore")) {
            catalog.forbid("is for a REST catalog", "warehouse", "token_file", "credential_file");
            HiveServer server =
                    new HiveServer(null, "", "", "", HiveSection.metastore(catalog), HiveServer.DEFAULT_TIMEOUT);
            return () -> new HiveCatalog(server);
        }
        catalog.forbid("is for a metastore", "metastore_principal");
        URI url = url(catalog.require("rest"));
        return () -> {
            Map<String, String> properties = new HashMap<>();
            catalog.find("warehouse").ifPresent(name -> properties.put("warehouse", name.text()));
            catalog.find("token_file").ifPresent(file -> properties.put("token", SiteFile.secretText(file)));
            catalog.find("credential_file").ifPresent(file -> properties.put("credential", SiteFile.secretText(file)));
            return LakeFormat.ICEBERG.reader().catalogAt(url, properties);
        };
    }

    private static URI url(Setting setting) {
        URI url = setting.parsed(
                text -> URI.create(text.matches("https?://[^@\\s]+") ? text.replaceFirst("/+$", "") : ""));
        if (url.getHost() == null) {
            throw setting.wrong(
                    setting.label() + " is a URL that starts with https:// or http://, with no password in it");
        }
        return url;
    }
}
