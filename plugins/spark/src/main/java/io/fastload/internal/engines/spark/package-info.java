/** The Spark engine: it plans a job, and runs it through spark-submit. */
package io.fastload.internal.engines.spark;
