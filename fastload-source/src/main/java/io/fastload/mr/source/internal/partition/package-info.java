/** A table's partitions, and a job's choice among them. */
package io.fastload.mr.source.internal.partition;
