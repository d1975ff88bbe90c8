/** Parts of a site's settings that are no promise. */
package io.fastload.cli.internal.site;
