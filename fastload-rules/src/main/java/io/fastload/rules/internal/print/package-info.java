/** Prints numbers and times straight into arrays. Each method returns where its text ends, and may scribble up to {@link io.fastload.rules.internal.print.Form#ROOM} bytes from its start. */
package io.fastload.rules.internal.print;
