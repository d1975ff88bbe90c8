package io.fastload.cli.internal.site;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A site that versions are copied to.
 *
 * @param file its site file
 * @param home null unless it has an embedded part
 * @param rate of a copy, in bytes a second
 */
public record OtherSite(String name, Path file, @Nullable Path home, long rate) {
    public static final long USUAL_RATE = 100_000_000;
}
