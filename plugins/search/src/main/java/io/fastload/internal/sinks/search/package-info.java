/** A sink that keeps an Elasticsearch or OpenSearch index equal to a table. */
package io.fastload.internal.sinks.search;
