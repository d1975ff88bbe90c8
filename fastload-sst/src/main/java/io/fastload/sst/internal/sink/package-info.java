/** What a sink's plug-in implements, and which keys it is sent. */
package io.fastload.sst.internal.sink;
