package io.fastload.cli.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.mr.hadoop.Progress;
import io.fastload.rules.template.Variables;
import io.fastload.sst.ErrorCode;
import io.fastload.sst.FastLoadException;
import io.fastload.sst.internal.RunStage;
import io.fastload.sst.repository.Repository;
import io.fastload.sst.repository.Run;
import io.fastload.sst.storage.LocalStorage;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunRecorderTest {
    @Test
    void aRunThatWasCancelledAMomentAgoDoesNotSwitch(@TempDir Path folder) {
        Repository repository = new Repository(new LocalStorage(folder));
        Job job = JobFile.parse(
                "the job",
                "{table: t, source: {files: /t.csv}, key: '${id}', value: {hash: [v]}}",
                new Variables(LocalDate.EPOCH, Map.of()));
        Run run = Run.start(job.table(), null);
        Progress unwatched = new Progress() {
            @Override
            public void at(String stage, double done) {}

            @Override
            public void note(String message) {}
        };
        RunRecorder recorder = new RunRecorder(
                () -> repository,
                run,
                new Order(job, null, Duration.ZERO, Set.of()),
                new Watch(unwatched, Map::of, () -> ""));
        recorder.at(RunStage.INGEST, 0);

        repository.runs().cancel(run.id(), "ann");

        FastLoadException stop = catchThrowableOfType(FastLoadException.class, () -> recorder.at(RunStage.SWITCH, 0));
        assertThat(recorder.fail(stop, null).failure()).contains(ErrorCode.CANCELLED);
    }
}
