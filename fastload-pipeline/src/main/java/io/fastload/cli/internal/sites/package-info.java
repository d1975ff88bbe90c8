/** Copies of a version at other sites, and rollouts from one site to the next. */
package io.fastload.cli.internal.sites;
