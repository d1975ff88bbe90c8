/** Gathers the profile of the served columns while rows are mapped. */
package io.fastload.mr.internal.profile;
