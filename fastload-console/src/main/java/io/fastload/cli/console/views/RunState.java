package io.fastload.cli.console.views;

import io.fastload.cli.terminal.Units;
import io.fastload.sst.repository.Run;

/** Where a run stands. The API shows each by its word. */
enum RunState {
    QUEUED,
    RUNNING,
    /** Between two tries. */
    WAITING,
    SUCCEEDED,
    FAILED,
    KILLED,
    CANCELLED;

    private final String word = Units.word(this);

    String word() {
        return word;
    }

    static RunState of(Run run) {
        return run.course() != null && run.course().cancelledBy() != null && run.isOver()
                ? CANCELLED
                : valueOf(run.outcome().name());
    }
}
