/** Reading settings in ways that are no promise. */
package io.fastload.cli.config.internal;
