/** Protobuf's descriptor sets, which jobs and topics both name. */
package io.fastload.rules.mapping.internal;
