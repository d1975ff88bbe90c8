/** Teams, and secrets and certificates that change while a server runs. */
package io.fastload.ingest.access.internal;
