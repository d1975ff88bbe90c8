/** Where a task attempt's files go, under any engine. */
package io.fastload.mr.write.internal;
