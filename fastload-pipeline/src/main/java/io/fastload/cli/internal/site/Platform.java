package io.fastload.cli.internal.site;

import io.fastload.ingest.access.Access;
import io.fastload.ingest.access.internal.Team;
import io.fastload.mr.hadoop.HadoopSettings;
import io.fastload.mr.hadoop.internal.JavaHome;
import io.fastload.mr.hadoop.internal.S3Access;
import io.fastload.mr.source.internal.lake.LakeCatalog;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Where a site's jobs run, how they reach its data, and who shares it.
 *
 * @param yarnJavaHome the Java of a job's containers; null for the cluster's own
 * @param engine the Hadoop settings that choose the engine and set it up
 * @param s3 reads the keys
 * @param catalogs those of Iceberg, by their names in lower case
 * @param sites by their names in lower case
 * @param senders what a collector asks of them
 */
public record Platform(
        @Nullable String yarnJavaHome,
        Map<String, String> engine,
        @Nullable Supplier<S3Access> s3,
        Map<String, Supplier<LakeCatalog>> catalogs,
        Supplier<List<Team>> teams,
        Map<String, OtherSite> sites,
        Access senders) {
    public static final Platform NONE = new Platform(null, Map.of(), null, Map.of(), List::of, Map.of(), Access.OPEN);

    public Platform with(Supplier<List<Team>> otherTeams, Access otherSenders) {
        return new Platform(yarnJavaHome, engine, s3, catalogs, otherTeams, sites, otherSenders);
    }

    /** For a site that another one's command reaches. Its keys stay out of the login, which has that one's. */
    public Configuration beside(Configuration first) {
        Configuration configuration = new Configuration(first);
        if (s3 != null) {
            s3.get().applyApart(configuration);
        }
        return configuration;
    }

    /** @param given the settings that were given with -D */
    public Configuration hadoop(Map<String, String> given, HadoopSettings.@Nullable Keytab keytab) {
        Map<String, String> all = new LinkedHashMap<>(engine);
        all.putAll(given);
        Configuration configuration = HadoopSettings.load(JavaHome.addedTo(all, yarnJavaHome), keytab);
        if (s3 != null) {
            s3.get().applyTo(configuration);
        }
        return configuration;
    }

    public Optional<Team> team(String name) {
        return teams.get().stream().filter(team -> team.name().equals(name)).findFirst();
    }
}
