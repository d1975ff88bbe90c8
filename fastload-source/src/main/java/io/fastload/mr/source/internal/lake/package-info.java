/** Iceberg and Delta tables as a source. A plug-in reads their records. */
package io.fastload.mr.source.internal.lake;
