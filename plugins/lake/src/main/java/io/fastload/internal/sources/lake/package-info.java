/** Reads the rows of an Iceberg or Delta table's files. Tasks use only this package. */
package io.fastload.internal.sources.lake;
