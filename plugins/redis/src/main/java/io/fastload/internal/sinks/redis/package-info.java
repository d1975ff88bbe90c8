/** A sink that writes a table's keys to Redis, Valkey or Redis Cluster. */
package io.fastload.internal.sinks.redis;
