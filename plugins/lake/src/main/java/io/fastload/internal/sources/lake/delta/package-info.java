/** Plans a Delta table with Delta Kernel. */
package io.fastload.internal.sources.lake.delta;
