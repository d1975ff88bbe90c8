package io.fastload.cli.console.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fastload.cli.console.views.internal.TeamUsage;
import io.fastload.cli.internal.sinks.SinkLag;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The loads of every table, for Prometheus. Each value follows from the repository, so a restart or a second console changes none. */
final class LoadMetrics {
    private final List<Assessment> tables;
    private final MetricSnapshots.Builder all = MetricSnapshots.builder();

    private LoadMetrics(List<Assessment> tables) {
        this.tables = tables;
    }

    static String of(List<Assessment> tables, List<TeamUsage> teams, boolean scheduling) throws IOException {
        LoadMetrics metrics = new LoadMetrics(tables);
        metrics.add(
                "load_last_success_timestamp_seconds",
                "When a run's data last went live",
                table ->
                        table.loads().lastSuccess().map(Instant::getEpochSecond).orElse(null));
        metrics.add(
                "load_failures",
                "Runs that have failed in a row, while the last failure stands",
                table -> table.failure() == null ? 0 : table.loads().failuresUpTo(table.failure()));
        metrics.add(
                "load_queued",
                "Runs that are queued, or wait for their next try",
                table -> table.queued().stream()
                        .filter(run -> !run.row().is(RunState.RUNNING))
                        .count());
        metrics.add(
                "load_running",
                "1 while a run is running",
                table -> table.summary().underWay() != null
                                && table.summary().underWay().is(RunState.RUNNING)
                        ? 1
                        : 0);
        metrics.add(
                "load_missed_deadlines",
                "Deadlines that have been missed since a load last went live",
                Assessment::missedDeadlines);
        metrics.add(
                "table_unreadable_ratio", "The share of the slots that no node serves", Assessment::unreadableShare);
        metrics.addOfSinks("sink_lag_seconds", "How long the sink has lacked the live version", SinkLag::lagSeconds);
        metrics.addOfSinks(
                "sink_failing",
                "1 while the sink is behind and its last try failed",
                sink -> sink.problem() == null ? 0 : 1);
        metrics.addOfTeams("team_bytes", "What the kept versions of the team's tables take", teams, TeamUsage::bytes);
        metrics.addOfTeams("team_quota_bytes", "What they may take", teams, TeamUsage::quotaBytes);
        metrics.addOfTeams(
                "team_runs", "The team's runs in the console's queue, running or not", teams, TeamUsage::queued);
        metrics.all.metricSnapshot(gauge("scheduler_up", "0 while the console that schedules is silent")
                .dataPoint(GaugeDataPointSnapshot.builder()
                        .value(scheduling ? 1 : 0)
                        .build())
                .build());
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        PrometheusTextFormatWriter.create().write(text, metrics.all.build());
        return text.toString(UTF_8);
    }

    private void add(String name, String help, Function<Assessment, @Nullable Number> value) {
        GaugeSnapshot.Builder gauge = gauge(name, help);
        for (Assessment table : tables) {
            Optional.ofNullable(value.apply(table))
                    .ifPresent(number -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                            .labels(Labels.of("table", table.summary().table().name()))
                            .value(number.doubleValue())
                            .build()));
        }
        all.metricSnapshot(gauge.build());
    }

    private void addOfSinks(String name, String help, ToLongFunction<SinkLag> value) {
        GaugeSnapshot.Builder gauge = gauge(name, help);
        for (Assessment table : tables) {
            table.summary()
                    .sinks()
                    .forEach(sink -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                            .labels(Labels.of("table", table.summary().table().name(), "sink", sink.name()))
                            .value((double) value.applyAsLong(sink))
                            .build()));
        }
        all.metricSnapshot(gauge.build());
    }

    private void addOfTeams(
            String name, String help, List<TeamUsage> teams, Function<TeamUsage, @Nullable Long> value) {
        GaugeSnapshot.Builder gauge = gauge(name, help);
        teams.forEach(team -> Optional.ofNullable(value.apply(team))
                .ifPresent(number -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                        .labels(Labels.of("team", team.name()))
                        .value(number.doubleValue())
                        .build())));
        all.metricSnapshot(gauge.build());
    }

    private static GaugeSnapshot.Builder gauge(String name, String help) {
        return GaugeSnapshot.builder().name("fastload_" + name).help(help);
    }
}
