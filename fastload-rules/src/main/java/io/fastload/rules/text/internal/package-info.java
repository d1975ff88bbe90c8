/** Reading back the JSON in which a cell holds an array, a map or a struct. */
package io.fastload.rules.text.internal;
