package io.fastload.ingest.metrics;

import static java.util.stream.Collectors.toMap;

import io.fastload.ingest.disk.BlockCache;
import io.fastload.ingest.disk.NodeFolder;
import io.fastload.ingest.disk.Transfer;
import io.fastload.ingest.store.Catalog;
import io.fastload.ingest.store.ReadMeter;
import io.fastload.ingest.store.Shard;
import io.fastload.ingest.store.Snapshot;
import io.fastload.sst.TableName;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.manifest.Manifest;
import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.datapoints.DistributionDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** A node's figures, for Prometheus. docs/operations.md lists them. */
public final class Metrics {
    private static final String TABLE = "table";

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter reads = counter("fastload_reads_total", "Keys looked up");
    private final Counter misses = counter("fastload_misses_total", "Keys looked up and not found");
    private final Histogram latency = Histogram.builder()
            .name("fastload_read_seconds")
            .help("Time to look up a key")
            .labelNames(TABLE)
            .classicOnly()
            .classicUpperBounds(10e-6, 25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 1e-3, 2.5e-3, 5e-3, 10e-3, 25e-3, 0.1, 1)
            .withoutExemplars()
            .register(registry);

    public ReadMeter meterOf(TableName table) {
        CounterDataPoint tableReads = reads.labelValues(table.name());
        CounterDataPoint tableMisses = misses.labelValues(table.name());
        DistributionDataPoint tableLatency = latency.labelValues(table.name());
        return new ReadMeter() {
            @Override
            public void retire() {
                reads.remove(table.name());
                misses.remove(table.name());
                latency.remove(table.name());
            }

            @Override
            public void read(boolean found, long nanos) {
                tableReads.inc();
                if (!found) {
                    tableMisses.inc();
                }
                tableLatency.observe(nanos / 1e9);
            }
        };
    }

    public void gauge(String name, String help, LongSupplier value) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .callback(out -> out.call((double) value.getAsLong()))
                .register(registry);
    }

    public void counter(String name, String help, LongSupplier value) {
        CounterWithCallback.builder()
                .name(name)
                .help(help)
                .callback(out -> out.call((double) value.getAsLong()))
                .register(registry);
    }

    /** @param values by the teams' names */
    public void counterOfTeams(String name, String help, Supplier<Map<String, Long>> values) {
        CounterWithCallback.builder()
                .name(name)
                .help(help)
                .labelNames("team")
                .callback(out -> values.get().forEach((team, value) -> out.call(value.doubleValue(), team)))
                .register(registry);
    }

    /** Adds the figures of what a node serves and downloads. */
    public void watch(Catalog catalog, NodeFolder disk) {
        watch(catalog, disk, () -> false);
    }

    /** @param blind whether the node cannot tell which versions are live */
    public void watch(Catalog catalog, NodeFolder disk, BooleanSupplier blind) {
        BlockCache cache = disk.cache();
        counter("fastload_cache_hits_total", "Blocks that were found in the cache", cache::hits);
        counter("fastload_cache_misses_total", "Blocks that were read from the disk", cache::misses);
        gauge("fastload_cache_bytes", "The size of the cache", cache::capacity);
        gauge("fastload_cache_index_bytes", "The size of the served index and filter blocks", catalog::indexBytes);
        gauge(
                "fastload_cache_too_small",
                "1 while the cache has no room for them",
                () -> catalog.indexBytes() > cache.roomForIndexes() ? 1 : 0);
        perTable(
                catalog,
                "fastload_table_behind",
                "1 while the node cannot serve the live version whole, or its repository hangs",
                (data, table) -> Optional.of(table.covers(data.owned()) && !blind.getAsBoolean() ? 0L : 1L));
        perTable(
                catalog,
                "fastload_table_keys",
                "Keys in the node's slots",
                (data, table) -> shardOf(table).map(data::keysOf));
        perTable(
                catalog,
                "fastload_data_age_seconds",
                "Time since the date and hour that the served data is for, or since its build if it has none",
                (data, table) -> shardOf(table).map(shard -> -secondsUntil(dataTime(shard.manifest()))));
        perTable(
                catalog,
                "fastload_expires_in_seconds",
                "Time until the served keys expire, if they do",
                (data, table) -> shardOf(table)
                        .flatMap(shard -> expiry(shard.manifest()))
                        .map(Metrics::secondsUntil));
        perVersion("fastload_table_version", "The version that is served. The value is the time of its build", out -> {
            try (Snapshot data = catalog.snapshot()) {
                data.shards()
                        .forEach(shard -> out.call(
                                (double) shard.manifest().builtAt().getEpochSecond(),
                                shard.table().name(),
                                shard.version().name()));
            }
        });
        perTransfer(
                disk,
                "fastload_download_done_bytes",
                "What a running download has fetched",
                transfer -> transfer.doneBytes().get());
        perTransfer(
                disk,
                "fastload_download_size_bytes",
                "What a running download must fetch in all",
                Transfer::totalBytes);
        gauge(
                "fastload_downloads",
                "Versions that are being downloaded",
                () -> disk.transfers().size());
        gauge("fastload_disk_free_bytes", "Room on the disk of the node's folder", disk::freeBytes);
    }

    public byte[] scrape() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, registry.scrape());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toByteArray();
    }

    private Counter counter(String name, String help) {
        return Counter.builder()
                .name(name)
                .help(help)
                .labelNames(TABLE)
                .withoutExemplars()
                .register(registry);
    }

    private void perTable(
            Catalog catalog, String name, String help, BiFunction<Snapshot, Snapshot.Table, Optional<Long>> value) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .labelNames(TABLE)
                .callback(out -> {
                    try (Snapshot data = catalog.snapshot()) {
                        data.tables()
                                .forEach(table -> value.apply(data, table)
                                        .ifPresent(number -> out.call(
                                                number.doubleValue(),
                                                table.live().name().name())));
                    }
                })
                .register(registry);
    }

    private void perTransfer(NodeFolder disk, String name, String help, ToLongFunction<Transfer> value) {
        perVersion(
                name,
                help,
                out -> disk.transfers().stream()
                        .collect(toMap(
                                transfer -> List.of(transfer.table(), transfer.version()),
                                transfer -> transfer,
                                (earlier, later) -> later))
                        .values()
                        .forEach(transfer -> out.call(
                                (double) value.applyAsLong(transfer),
                                transfer.table().name(),
                                transfer.version().name())));
    }

    private void perVersion(String name, String help, Consumer<GaugeWithCallback.Callback> values) {
        GaugeWithCallback.builder()
                .name(name)
                .help(help)
                .labelNames(TABLE, "version")
                .callback(values)
                .register(registry);
    }

    private static Optional<Shard> shardOf(Snapshot.Table table) {
        return Optional.ofNullable(table.shard());
    }

    private static Instant dataTime(Manifest manifest) {
        LocalDateTime time = manifest.dataTime();
        return time == null
                ? manifest.builtAt()
                : time.atZone(ZoneId.systemDefault()).toInstant();
    }

    /** A full load that is about to expire counts, even if merges on top of it will last longer. */
    private static Optional<Instant> expiry(Manifest manifest) {
        return Optional.ofNullable(manifest.runs().get(0).expiresAt())
                .filter(SystemClock.now()::isBefore)
                .or(() -> Optional.ofNullable(manifest.expiresAt()));
    }

    private static long secondsUntil(Instant time) {
        return Duration.between(SystemClock.now(), time).toSeconds();
    }
}
