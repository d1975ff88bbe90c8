package io.fastload.cli.pipeline;

import com.google.common.hash.Hashing;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.process.Release;
import io.fastload.mr.Built;
import io.fastload.mr.source.Input;
import io.fastload.rules.type.ColumnType;
import io.fastload.sst.Json;
import io.fastload.sst.manifest.DataHour;
import io.fastload.sst.manifest.Manifest;
import io.fastload.sst.manifest.Origin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Describes what a version is made from, so that a later load can tell whether it would make the same. */
final class Origins {
    /** The parts of a job that act only before or after a build. Every other part is in the digest. */
    static final Set<String> IGNORED_OF_A_JOB =
            Set.of("file", "checks", "retention", "schedule", "webhooks", "sinks", "rollout");

    /**
     * The parts of a site that only say how things are reached or served. Every other part is in the digest. What Hive
     * says of a table is there as the input, whichever server said it.
     */
    static final Set<String> IGNORED_OF_A_SITE = Set.of(
            "repository",
            "hive",
            "keytab",
            "token",
            "password",
            "tls",
            "limits",
            "routing",
            "folders",
            "console",
            "storeSettings",
            "collect",
            "platform");

    /** Of the site's platform, only the Java and the engine that run a build are in the digest. */
    private static final Set<String> IGNORED_OF_A_PLATFORM = Set.of("s3", "catalogs", "teams", "sites", "senders");

    /** The names of those Hadoop settings by which the libraries decode files. */
    private static final String OF_READERS = "^(orc|parquet|avro|hive|io\\.compression)\\.";

    private Origins() {}

    /** @param before the version whose fields stay if the load has no values to tell them by */
    static Origin of(Order order, Built built, String digest, Optional<Manifest> before) {
        Input input = built.input();
        List<Origin.Field> fields = built.accounting().keys() == 0
                ? before.map(manifest -> manifest.origin().fields()).orElse(null)
                : input.compile(order.job().rules()).fields().stream()
                        .map(field -> new Origin.Field(
                                field.name(),
                                (field.type().kind().isString() ? ColumnType.STRING : field.type()).name()))
                        .toList();
        return new Origin(
                input.description(),
                order.dataTime(),
                Json.tree(order.job().rules()),
                digest,
                input.schema().columns().stream()
                        .map(column ->
                                new Origin.Field(column.name(), column.type().name()))
                        .toList(),
                fields,
                input.files().stream()
                        .map(file -> new Origin.Input(file.path(), file.bytes(), Instant.ofEpochMilli(file.modified())))
                        .toList(),
                built.content());
    }

    /**
     * The same for two loads that would build the same. It has the release in it, so an upgrade builds every table
     * again. It is empty if the input's snapshot has no id.
     */
    static String digest(Order order, Input input, String snapshot, SiteSettings site, Configuration hadoop) {
        Job job = order.job();
        if (snapshot.isEmpty()) {
            return "";
        }
        return Fingerprint.of(List.of(
                snapshot,
                Release.version(),
                Fingerprint.without(IGNORED_OF_A_JOB, job),
                job.merges() ? DataHour.of(order.dataTime()) : 0,
                Fingerprint.without(IGNORED_OF_A_SITE, site),
                site.store(),
                Fingerprint.without(IGNORED_OF_A_PLATFORM, site.platform()),
                hadoop.getValByRegex(OF_READERS),
                Fingerprint.without(Set.of("description", "files"), input)));
    }

    /** The same for two loads of the same keys and values for the same time, however they were read. Empty for one that no rollback is to keep out. */
    static String content(Order order, long rowSum) {
        if (order.has(Order.Flag.ALLOW_ROLLED_BACK)) {
            return "";
        }
        Job job = order.job();
        return Hashing.sha256()
                .hashBytes(Json.write(List.of(
                        rowSum,
                        job.keyPattern(),
                        job.mode(),
                        String.valueOf(job.ttl()),
                        DataHour.of(order.dataTime()))))
                .toString()
                .substring(0, 32);
    }
}
