/** Operations that the console alone wires up. */
package io.fastload.cli.console.api.internal;
