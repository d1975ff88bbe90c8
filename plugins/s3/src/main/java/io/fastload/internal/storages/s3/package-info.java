/** A repository in a bucket of S3, or of a server like it. */
package io.fastload.internal.storages.s3;
