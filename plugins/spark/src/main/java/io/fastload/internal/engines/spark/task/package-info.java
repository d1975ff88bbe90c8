/** What runs in an executor, among FastLoad's own libraries. */
package io.fastload.internal.engines.spark.task;
