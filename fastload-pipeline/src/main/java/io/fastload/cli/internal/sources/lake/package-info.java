/** Iceberg and Delta tables in a job file. */
package io.fastload.cli.internal.sources.lake;
