package io.fastload.cli.console.jobs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fastload.cli.config.Job;
import io.fastload.cli.config.JobFile;
import io.fastload.rules.template.Variables;
import io.fastload.sst.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job as someone saved it. It never changes.
 *
 * @param revision from 1
 * @param paused whether its schedule is set aside
 * @param scheduledSince when its cron expression or zone last changed. No earlier time is made up for
 * @param team the one whose token saved it, and whose rights its runs have; null for the site's own
 */
public record Revision(
        String name,
        int revision,
        TableName table,
        String yaml,
        boolean paused,
        boolean deleted,
        String by,
        Instant at,
        Instant scheduledSince,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String team) {
    public Revision(
            String name,
            int revision,
            TableName table,
            String yaml,
            boolean paused,
            boolean deleted,
            String by,
            Instant at,
            Instant scheduledSince) {
        this(name, revision, table, yaml, paused, deleted, by, at, scheduledSince, null);
    }

    public Revision {
        requireNonNull(name);
        requireNonNull(yaml);
        requireNonNull(scheduledSince);
    }

    public Job parse(Variables variables) {
        return JobFile.parse("job " + name, yaml, variables);
    }

    /** With some date and hour, for what does not depend on them. */
    public Job parse() {
        return parse(DataTime.ANY.variables());
    }
}
