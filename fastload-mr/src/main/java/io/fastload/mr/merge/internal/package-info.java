/** A fold's plan and tasks, free of any engine. */
package io.fastload.mr.merge.internal;
