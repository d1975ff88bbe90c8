/** Conditions as sources see them. */
package io.fastload.rules.condition.internal;
