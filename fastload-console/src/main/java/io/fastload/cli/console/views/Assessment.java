package io.fastload.cli.console.views;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table's summary, and what its metrics need beside it. */
record Assessment(
        Tables.Summary summary,
        LoadStanding loads,
        @Nullable Recorded failure,
        List<Recorded> queued,
        long missedDeadlines,
        double unreadableShare) {}
