package io.fastload.cli.internal.site;

import java.time.Duration;

/**
 * One site of a job's rollout.
 *
 * @param after how long the site before it must have served the version
 */
public record Stage(String site, Duration after) {}
