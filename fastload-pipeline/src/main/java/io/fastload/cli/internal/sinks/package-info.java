/** Keeps a table's sinks equal to its live version. */
package io.fastload.cli.internal.sinks;
