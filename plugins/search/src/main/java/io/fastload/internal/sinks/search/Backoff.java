package io.fastload.internal.sinks.search;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;

/** Pauses that double, until a server has been busy for too long. */
final class Backoff {
    private static final long LONGEST_MILLIS = 5000;

    private final Stopwatch waited = Stopwatch.createStarted();
    private long millis = 50;

    void pause(String problem, Duration patience) throws IOException {
        if (waited.elapsed().compareTo(patience) > 0) {
            throw new IOException(problem);
        }
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        millis = Math.min(2 * millis, LONGEST_MILLIS);
    }
}
