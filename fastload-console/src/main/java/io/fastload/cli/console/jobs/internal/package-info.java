/** Checks of jobs, which the console and the check command share. */
package io.fastload.cli.console.jobs.internal;
