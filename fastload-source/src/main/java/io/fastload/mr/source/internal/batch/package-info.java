/** Some hundred rows of a columnar file, as an array for each column. */
package io.fastload.mr.source.internal.batch;
