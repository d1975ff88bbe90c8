/** Plans an Iceberg table with Iceberg's library. */
package io.fastload.internal.sources.lake.iceberg;
