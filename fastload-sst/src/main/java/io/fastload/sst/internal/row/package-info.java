/** Typed rows: a {@code hash} or {@code json} value that is stored as its values alone, and printed when it is read. */
package io.fastload.sst.internal.row;
