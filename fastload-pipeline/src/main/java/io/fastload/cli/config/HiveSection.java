package io.fastload.cli.config;

import com.google.common.base.Splitter;
import io.fastload.cli.internal.yaml.Section;
import io.fastload.cli.internal.yaml.Setting;
import io.fastload.mr.source.hive.HiveMetastore;
import io.fastload.mr.source.hive.HiveServer;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code hive} of a site file. */
final class HiveSection {
    private HiveSection() {}

    /** The result is given the default staging folder. */
    static Function<String, HiveServer> read(Setting setting) {
        Section hive = setting.section(
                "url", "user", "password_env", "staging", "timeout", "metastore", "metastore_principal", "time_zone");
        HiveMetastore metastore = metastore(hive);
        String url = metastore == null || hive.find("url").isPresent() ? url(hive.require("url")) : null;
        Duration timeout = hive.find("timeout").map(HiveSection::timeout).orElse(HiveServer.DEFAULT_TIMEOUT);
        String user = hive.find("user").map(Setting::text).orElse(System.getProperty("user.name"));
        Optional<String> staging = hive.find("staging").map(folder -> folder.locate(folder.text()));
        return defaultStaging -> new HiveServer(
                url,
                user,
                hive.find("password_env").map(HiveSection::password).orElse(""),
                staging.orElse(defaultStaging),
                metastore,
                timeout);
    }

    private static String url(Setting setting) {
        String url = setting.text().strip();
        if (!url.startsWith("jdbc:hive2://") || url.matches("jdbc:hive2://([/;?#].*)?")) {
            throw setting.wrong("hive.url names a HiveServer2, as in jdbc:hive2://127.0.0.1:10000"
                    + (url.startsWith("thrift:") ? ". A metastore goes in hive.metastore" : ""));
        }
        return url;
    }

    static @Nullable HiveMetastore metastore(Section hive) {
        Optional<Setting> principal = hive.find("metastore_principal");
        Optional<Setting> zone = hive.find("time_zone");
        Optional<Setting> addresses = hive.find("metastore");
        if (addresses.isEmpty()) {
            principal.or(() -> zone).ifPresent(stray -> {
                throw stray.wrong(stray.path() + " needs hive.metastore");
            });
            return null;
        }
        // Commas part the URIs in hive-site.xml, from where they are usually copied.
        List<URI> uris = addresses.get().items().stream()
                .flatMap(item -> Splitter.on(',')
                        .trimResults()
                        .splitToStream(item.text())
                        .map(text -> uri(text, item)))
                .toList();
        return new HiveMetastore(
                uris,
                principal.map(HiveSection::principal).orElse(null),
                zone.map(HiveSection::zone).orElse(ZoneOffset.UTC));
    }

    private static URI uri(String text, Setting setting) {
        URI uri = setting.parsed(whole -> URI.create(text.startsWith("thrift://") ? text : ""));
        if (uri.getHost() == null || uri.getPort() < 1 || uri.getPort() > 65_535) {
            throw setting.wrong("hive.metastore names a metastore with its port, as in thrift://127.0.0.1:9083");
        }
        return uri;
    }

    private static String principal(Setting setting) {
        if (!setting.text().matches("[^/@]+/[^/@]+@[^/@]+")) {
            throw setting.wrong("hive.metastore_principal has a host and a realm, as in hive/_HOST@EXAMPLE.COM");
        }
        return setting.text();
    }

    private static ZoneId zone(Setting setting) {
        try {
            return ZoneId.of(setting.text());
        } catch (DateTimeException e) {
            throw setting.wrong("hive.time_zone names a time zone, such as UTC or America/New_York");
        }
    }

    private static Duration timeout(Setting setting) {
        return CollectSettings.time(setting, Duration.ofSeconds(1), Duration.ofHours(24));
    }

    private static String password(Setting variable) {
        String password = System.getenv(variable.text());
        if (password == null) {
            // The value is not shown: it may be the password itself, put there by mistake.
            throw variable.wrong("the environment variable that hive.password_env names is not set");
        }
        return password;
    }
}
