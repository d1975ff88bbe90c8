/** What the command tells the intake. */
package io.fastload.collect.intake.internal;
