/** A sink that keeps a compacted Kafka topic equal to a table. */
package io.fastload.internal.sinks.kafka;
