package io.fastload.cli.console.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.fastload.cli.config.SiteSettings;
import io.fastload.cli.console.jobs.Jobs;
import io.fastload.cli.console.schedule.RunQueue;
import io.fastload.cli.site.Site;
import io.fastload.sst.TableName;
import io.fastload.sst.VersionId;
import io.fastload.sst.internal.SystemClock;
import io.fastload.sst.log.Change;
import io.fastload.sst.repository.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Health and the report, of a log and runs that are written here. */
class HealthTest {
    private static final TableName TABLE = new TableName("t");
    private static final String JOB = "table: t\nsource: {files: /in}\nkey: \"${id}\"\nvalue: {hash: \"*\"}\n";

    @TempDir
    Path home;

    private Site site;
    private Jobs jobs;
    private RunIndex runs;
    private Tables tables;
    private Instant now = SystemClock.now().minus(Duration.ofDays(10));

    @BeforeEach
    void open() {
        site = new Site(home, SiteSettings.embedded(home), Map.of());
        jobs = new Jobs(site.repository());
        runs = new RunIndex(site.repository().runs(), new RunQueue(site.repository()));
        tables = new Tables(site, jobs, runs);
    }

    private Run record(int exitCode) throws IOException {
        now = now.plusSeconds(60);
        Run run = new Run(
                TABLE,
                VersionId.startedAt(now),
                now,
                "cron",
                "elsewhere",
                1,
                now.plusSeconds(5),
                exitCode,
                "it ended",
                null);
        site.repository().runs().save(run);
        return run;
    }

    private List<String> overview() throws IOException {
        return tables.overview().stream().map(Tables.Summary::health).toList();
    }

    @Test
    void aTableThatNeverLoadedLeavesTheOverviewAndANewJobDoesNotInheritItsFailure() throws IOException {
        record(3);
        assertThat(overview()).as("ten days on").isEmpty();
        now = SystemClock.now().minusSeconds(600);
        record(3);
        record(5);
        tables = new Tables(site, jobs, new RunIndex(site.repository().runs(), new RunQueue(site.repository())));
        assertThat(overview()).containsExactly("failed");
        assertThat(tables.metrics()).contains("fastload_load_failures{table=\"t\"} 2");

        jobs.save("t", 0, JOB, false, "someone");

        assertThat(tables.overview())
                .singleElement()
                .extracting(Tables.Summary::health, Tables.Summary::lastRun)
                .containsExactly("empty", null);
    }

    @Test
    void aDropEndsAFailure() throws IOException {
        now = SystemClock.now().minusSeconds(600);
        record(3);
        assertThat(overview()).containsExactly("failed");
        site.repository().log().commit(state -> List.of(new Change.Drop(TABLE)));
        assertThat(overview()).isEmpty();
    }

    @Test
    void pagesOfRunsFollowOneAnotherAndSeeWhatIsNew() throws IOException {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            ids.add(0, record(i % 2).id());
            assertThat(runs.latest(new RunIndex.Filter(null, null, null, null), 1))
                    .map(RunRow::id)
                    .containsExactly(ids.get(0));
        }
        assertThat(runs.latest(new RunIndex.Filter(TABLE, null, "failed", ids.get(1)), 9))
                .map(RunRow::id)
                .containsExactly(ids.get(3), ids.get(5));
    }

    @Test
    void aReportThatDoesNotWaitSaysWhatItLacks() throws IOException {
        record(0);
        assertThat(tables.report(null, 30, ZoneOffset.UTC, false))
                .extracting(Report::complete, report -> report.total().runs())
                .containsExactly(false, 0L);
        tables.warmUp();
        assertThat(tables.report(null, 30, ZoneOffset.UTC, false))
                .extracting(Report::complete, report -> report.total().runs())
                .containsExactly(true, 1L);
    }
}
