/** Compares a load's sorted entries with the live version as they are written: counts what changes, and leaves out what the two share. */
package io.fastload.mr.internal.compare;
