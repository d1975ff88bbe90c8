package io.fastload.cli.config;

import static java.util.Objects.requireNonNull;

import io.fastload.cli.internal.site.Platform;
import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.Secret;
import io.fastload.ingest.access.Tls;
import io.fastload.ingest.access.internal.Team;
import io.fastload.ingest.disk.DiskLimits;
import io.fastload.mr.hadoop.HadoopSettings;
import io.fastload.mr.source.hive.HiveServer;
import io.fastload.sst.Store;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.sink.SinkAccess;
import io.fastload.sst.internal.sink.SinkSettings;
import io.fastload.sst.routing.Route;
import io.fastload.sst.routing.RoutingTable;
import io.fastload.sst.routing.SlotSet;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A site file, with the embedded default for whatever it leaves out. Secrets are read only when they are needed, so a machine needs only those of its own part.
 *
 * @param repository a local folder, or a URI of HDFS or S3
 * @param hive is given the default staging folder
 * @param token what admin calls present
 * @param password what Redis clients present
 * @param folders where each node keeps its data, by its id
 *
 */
public record SiteSettings(
        String repository,
        @Nullable Function<String, HiveServer> hive,
        HadoopSettings.@Nullable Keytab keytab,
        Supplier<Secret> token,
        Supplier<Secret> password,
        @Nullable Tls tls,
        DiskLimits limits,
        RoutingTable routing,
        Map<String, Path> folders,
        ConsoleSettings console,
        StoreSettings storeSettings,
        CollectSettings collect,
        Platform platform) {
    /** @param serverPassword gives the password of a store's own servers, or an empty one */
    public record StoreSettings(Store store, Supplier<String> serverPassword, Map<String, SiteSink> sinks) {
        static final StoreSettings DEFAULT = new StoreSettings(Store.BUILTIN, () -> "", Map.of());
    }

    public record SiteSink(SinkSettings settings, Supplier<SinkAccess> access) {}

    public static final Route EMBEDDED_NODE = new Route("local", "", "", SlotSet.ALL, null);

    public SiteSettings(
            String repository,
            @Nullable Function<String, HiveServer> hive,
            HadoopSettings.@Nullable Keytab keytab,
            Supplier<Secret> token,
            Supplier<Secret> password,
            @Nullable Tls tls,
            DiskLimits limits,
            RoutingTable routing,
            Map<String, Path> folders) {
        this(
                repository,
                hive,
                keytab,
                token,
                password,
                tls,
                limits,
                routing,
                folders,
                ConsoleSettings.DEFAULT,
                StoreSettings.DEFAULT,
                CollectSettings.usual(null),
                Platform.NONE);
    }

    public SiteSettings(
            String repository,
            @Nullable Function<String, HiveServer> hive,
            HadoopSettings.@Nullable Keytab keytab,
            Supplier<Secret> token,
            Supplier<Secret> password,
            @Nullable Tls tls,
            DiskLimits limits,
            RoutingTable routing,
            Map<String, Path> folders,
            ConsoleSettings console,
            @Nullable Supplier<String> kvrocksPassword,
            CollectSettings collect) {
        this(
                repository,
                hive,
                keytab,
                token,
                password,
                tls,
                limits,
                routing,
                folders,
                console,
                kvrocksPassword == null
                        ? StoreSettings.DEFAULT
                        : new StoreSettings(Store.KVROCKS, kvrocksPassword, Map.of()),
                collect,
                Platform.NONE);
    }

    public static SiteSettings embedded(Path home) {
        return new SiteSettings(
                home.resolve("repository").toString(),
                null,
                null,
                () -> Secret.NONE,
                () -> Secret.NONE,
                null,
                DiskLimits.defaults(),
                new RoutingTable(1, List.of(EMBEDDED_NODE)),
                Map.of(EMBEDDED_NODE.id(), embeddedFolder(home)),
                ConsoleSettings.DEFAULT,
                StoreSettings.DEFAULT,
                CollectSettings.usual("file:" + home.resolve("warehouse")),
                Platform.NONE);
    }

    public static Path embeddedFolder(Path home) {
        return home.resolve("node");
    }

    public Store store() {
        return storeSettings.store();
    }

    /** @deprecated use {@link #storeSettings} */
    @Deprecated
    public @Nullable Supplier<String> kvrocksPassword() {
        return store() == Store.KVROCKS ? storeSettings.serverPassword() : null;
    }

    public boolean hasEmbeddedNode() {
        return routing.nodes().get(0).equals(EMBEDDED_NODE);
    }

    /** By name, in lower case. */
    public Map<String, SiteSink> sinks() {
        return storeSettings.sinks();
    }

    /** The team that has a table, if any. */
    public Optional<Team> teamOf(TableName table) {
        return Team.owning(table, platform.teams().get());
    }

    public Path folderOf(String node) {
        return requireNonNull(folders.get(node));
    }

    /** The embedded node's admin API is on loopback, and so has no TLS. */
    public Access adminAccess(Route node) {
        return new Access(token.get(), node.isEmbedded() ? null : tls, platform.teams(), console.readToken());
    }

    public Access redisAccess() {
        return new Access(password.get(), tls, platform.teams());
    }
}
