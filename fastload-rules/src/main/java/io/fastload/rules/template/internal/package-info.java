/** What templates, conditions and fields are made of. */
package io.fastload.rules.template.internal;
