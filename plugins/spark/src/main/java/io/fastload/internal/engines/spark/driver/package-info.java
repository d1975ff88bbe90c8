/** What runs among Spark's classes. It uses only those and Java's. */
package io.fastload.internal.engines.spark.driver;
